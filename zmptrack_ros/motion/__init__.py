"""Source clips: readers, skeleton naming and cleaning."""
