"""Where the soft-margin optimum lies, in floats. It only tells the exact solver where to begin."""

from collections import Counter
from itertools import combinations_with_replacement
from math import factorial, prod

import numpy as np
from numpy.typing import NDArray

from generator.exact.quadratic import Start
from generator.families.svm.problem import MAX_RANK, Polynomial, Problem, feature_count

_ROUNDS = 300
_NEAR = 1e-4  # to a bound, as a share of C


def start_for(problem: Problem) -> Start | None:
    """Equally many of each class start at C, so that the sum is 0; those that are in doubt are tried first."""
    if not problem.C or feature_count(problem.dimension, problem.kernel) > MAX_RANK:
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


def _features(problem: Problem) -> NDArray[np.float64]:
    """The points in the kernel's feature space, without the constant, whose part b takes."""
    kernel, x = problem.kernel or Polynomial(1, 0, 1), np.array(problem.points, dtype=float)
    x = np.column_stack([np.sqrt(float(kernel.gamma)) * x, np.full(problem.size, np.sqrt(float(kernel.coef0)))])
    *monomials, _ = combinations_with_replacement(range(x.shape[1]), kernel.degree)
    weights = [factorial(kernel.degree) / prod(map(factorial, Counter(each).values())) for each in monomials]
    return np.column_stack([np.sqrt(k) * x[:, each].prod(axis=1) for k, each in zip(weights, monomials, strict=True)])


def _shares(problem: Problem, y: NDArray[np.float64]) -> NDArray[np.float64]:
    """α/C, by a primal-dual interior-point method for v = (w, b), with margins `rows`·v and ‖w‖²/C = v·`norm`·v."""
    features, n = _features(problem), problem.size
    rank, cost = features.shape[1], float((problem.C or 1) * problem.conventions.scale)
    # In an orthonormal basis, floats cope with features of any size. They would not with the Gram matrix.
    stacked = np.vstack([y[:, None] * np.column_stack([features, np.ones(n)]), np.eye(rank, rank + 1) / np.sqrt(cost)])
    rows, root = np.split(np.linalg.qr(stacked)[0], [n])
    norm = root.T @ root
    a, below, above, v = np.full(n, 0.5), np.ones(n), np.ones(n), np.zeros(rank + 1)
    for _ in range(_ROUNDS):
        if (gap := (a @ below + (1 - a) @ above) / (2 * n)) < 1e-12:
            break
        aim, ease = gap / 5, 1 / (below / a + above / (1 - a))
        want = 1 - rows @ v + aim / a - aim / (1 - a)
        dv = np.linalg.lstsq(norm + (rows.T * ease) @ rows, rows.T @ (a + ease * want) - norm @ v)[0]
        da = ease * (want - rows @ dv)
        moves = [
            (a, da),
            (1 - a, -da),
            (below, (aim - below * da) / a - below),
            (above, (aim + above * da) / (1 - a) - above),
        ]
        step = 1 / max(1, *(1.01 * np.max(-change / value) for value, change in moves))
        if not np.isfinite(step * da).all():
            break
        a, below, above, v = a + step * da, below + step * moves[2][1], above + step * moves[3][1], v + step * dv
    return a
