"""Benchmarks of time and memory. Each yields rows: a name, and figures whose keys end in their unit."""

from collections.abc import Iterator

Rows = Iterator[tuple[str, dict[str, float]]]
