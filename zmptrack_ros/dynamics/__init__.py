"""The planning model's step and its derivatives."""
