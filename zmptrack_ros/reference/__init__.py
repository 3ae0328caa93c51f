"""From a clip to the canonical reference."""
