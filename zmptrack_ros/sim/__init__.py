"""The plant and its sensors."""
