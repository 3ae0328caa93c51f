"""Products of small matrices, in register tiles. Widths are padded to a multiple of LANES."""

from zmptrack_ros.arrays import Floats
from zmptrack_ros.numerics.jit import inline, kernel
from zmptrack_ros.numerics.simd import LANES, lanes, store


@inline
def _add_tile(out: Floats, left: Floats, right: Floats, depth: int, i: int, j: int) -> None:
    # Eight named sums, because that is what keeps them in registers.
    s0, s1, s2, s3 = lanes(out, (i, j)), lanes(out, (i + 1, j)), lanes(out, (i + 2, j)), lanes(out, (i + 3, j))
    s4, s5, s6, s7 = lanes(out, (i + 4, j)), lanes(out, (i + 5, j)), lanes(out, (i + 6, j)), lanes(out, (i + 7, j))
    for k in range(depth):
        a, b = lanes(left, (k, i)), lanes(right, (k, j))
        s0, s1, s2, s3 = s0 + a[0] * b, s1 + a[1] * b, s2 + a[2] * b, s3 + a[3] * b
        s4, s5, s6, s7 = s4 + a[4] * b, s5 + a[5] * b, s6 + a[6] * b, s7 + a[7] * b
    store(out, (i, j), s0)
    store(out, (i + 1, j), s1)
    store(out, (i + 2, j), s2)
    store(out, (i + 3, j), s3)
    store(out, (i + 4, j), s4)
    store(out, (i + 5, j), s5)
    store(out, (i + 6, j), s6)
    store(out, (i + 7, j), s7)


@kernel
def add_product(out: Floats, left: Floats, right: Floats, depth: int, rows: int, columns: int) -> None:
    """out += leftᵀ right, over the first `depth` rows of both."""
    for i in range(0, rows, LANES):
        for j in range(0, columns, LANES):
            _add_tile(out, left, right, depth, i, j)


@kernel
def add_lower_product(out: Floats, left: Floats, right: Floats, depth: int, size: int) -> None:
    """As `add_product`, for the lower triangle. What lies above the diagonal is left undefined."""
    for i in range(0, size, LANES):
        for j in range(0, i + 1, LANES):
            _add_tile(out, left, right, depth, i, j)


@inline
def clear_row(matrix: Floats, row: int, width: int) -> None:
    for j in range(width):
        matrix[row, j] = 0.0


@inline
def scale_row(matrix: Floats, row: int, factor: float, width: int) -> None:
    for j in range(0, width, LANES):
        store(matrix, (row, j), factor * lanes(matrix, (row, j)))


@inline
def add_row(out: Floats, row: int, factor: float, matrix: Floats, source: int, width: int) -> None:
    for j in range(0, width, LANES):
        store(out, (row, j), lanes(out, (row, j)) + factor * lanes(matrix, (source, j)))


@inline
def copy_row(out: Floats, row: int, matrix: Floats, source: int, width: int) -> None:
    for j in range(0, width, LANES):
        store(out, (row, j), lanes(matrix, (source, j)))
