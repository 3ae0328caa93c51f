"""The compiled arithmetic that the kernels are written in. It knows nothing of robots."""
