"""Where the soft-margin optimum lies, in floats. It only tells the exact solver where to begin."""

import numpy as np
from numpy.typing import NDArray

from generator.exact.quadratic import Start
from generator.families.svm.problem import Polynomial, Problem

_ROUNDS = 60
_NEAR = 1e-4  # to a bound, as a share of C


def start_for(problem: Problem) -> Start | None:
    """Equally many of each class start at C, so that the sum is 0; those that are in doubt are tried first."""
    if not problem.C:
        return None
    y = np.array(problem.labels, dtype=float)
    with np.errstate(all="ignore"):
        try:
            shares = _shares(problem, y)
        except (np.linalg.LinAlgError, OverflowError):
            return None
    full = [[int(i) for i in np.argsort(-shares) if y[i] == label and shares[i] > 1 - _NEAR] for label in (1, -1)]
    count = min(map(len, full))
    at_bound = {i: problem.labels[i] * problem.C for each in full for i in each[:count]}
    doubtful = [int(i) for i in np.flatnonzero(shares > _NEAR) if i not in at_bound]
    return Start(at_bound, doubtful)


def _shares(problem: Problem, y: NDArray[np.float64]) -> NDArray[np.float64]:
    """α/C, by a primal-dual interior-point method."""
    kernel, x, n = problem.kernel or Polynomial(1, 0, 1), np.array(problem.points, dtype=float), problem.size
    gram = (float(kernel.gamma) * x @ x.T + float(kernel.coef0)) ** kernel.degree
    hessian = float((problem.C or 1) * problem.conventions.scale) * np.outer(y, y) * gram
    a, below, above, b = np.full(n, 0.5), np.ones(n), np.ones(n), 0.0
    for _ in range(_ROUNDS):
        if (gap := (a @ below + (1 - a) @ above) / (2 * n)) < 1e-11:
            break
        aim = gap / 5
        slope = hessian @ a - 1 + b * y - aim / a + aim / (1 - a)
        u, v = np.linalg.solve(hessian + np.diag(below / a + above / (1 - a)), np.column_stack([slope, y])).T
        db = (y @ a - y @ u) / (y @ v)
        da = -u - db * v
        moves = [
            (a, da),
            (1 - a, -da),
            (below, (aim - below * da) / a - below),
            (above, (aim + above * da) / (1 - a) - above),
        ]
        step = 1 / max(1, *(1.01 * np.max(-change / value) for value, change in moves))
        if not np.isfinite(step * db):
            break
        a, below, above, b = a + step * da, below + step * moves[2][1], above + step * moves[3][1], b + step * db
    return a
