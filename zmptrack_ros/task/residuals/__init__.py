"""One residual in each file."""
