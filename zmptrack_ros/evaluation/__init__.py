"""Trials, metrics, recordings and benchmarks."""
