"""Small linear least-squares problems, written term by term."""

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from zmptrack_ros.arrays import Floats

MAX_ITERATIONS = 12


class LeastSquares:
    """Minimises Σ ((a·x − b) / σ)², where a one-sided term counts only while it is violated."""

    def __init__(self, size: int) -> None:
        self._terms = [np.empty((0, size + 1))]
        self._bounds = [np.empty((0, size + 1))]

    def near(self, rows: Floats, target: Floats | float, tolerance: Floats | float) -> None:
        self._terms.append(_weighted(rows, target, tolerance))

    def at_most(self, rows: Floats, limit: Floats | float, tolerance: float) -> None:
        self._bounds.append(_weighted(rows, limit, tolerance))

    def at_least(self, rows: Floats, limit: Floats | float, tolerance: float) -> None:
        self.at_most(-rows, -limit, tolerance)

    def solve(self) -> tuple[Floats, float]:
        """The minimiser and its cost, by Newton steps on the set of violated bounds."""
        terms, bounds = np.vstack(self._terms), np.vstack(self._bounds)
        base = terms.T @ terms
        active = np.zeros(len(bounds), dtype=bool)
        for _ in range(MAX_ITERATIONS):
            normal = base + bounds[active].T @ bounds[active]
            factor = cho_factor(normal[:-1, :-1], check_finite=False)
            x = np.append(cho_solve(factor, normal[:-1, -1], check_finite=False), -1.0)
            violated = bounds @ x > 0
            if np.array_equal(violated, active):
                break
            active = violated
        return x[:-1], float(np.sum((terms @ x) ** 2) + np.sum((bounds[violated] @ x) ** 2))


def _weighted(rows: Floats, target: Floats | float, tolerance: Floats | float) -> Floats:
    rows = np.atleast_2d(rows)
    term = np.empty((len(rows), rows.shape[1] + 1))
    term[:, :-1], term[:, -1] = rows, target
    return term / np.reshape(tolerance, (-1, 1))
