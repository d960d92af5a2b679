"""The particulars of one student's questions."""

from collections.abc import Sequence
from fractions import Fraction
from random import Random

from generator.exact.rational import HALF, ONE, ZERO
from generator.exact.vectors import Vector, dot, times
from generator.families.svm.concepts.questions import Asked, Growth, Plane, Questions, Scaling, Signs, quadratic_form
from generator.families.svm.concepts.statements import DUALITY, SPARSITY, group
from generator.families.svm.instance import Solved

_INFINITE = 0.4  # how often a supremum or an infimum is
_STRETCHES = tuple(Fraction(n, 2) for n in range(3, 9))
_FACTORS = tuple(map(Fraction, ("1/8", "1/4", "1/3", "3/2", "2", "5/2", "3", "4", "5")))
_TERMS = {"easy": 2, "medium": 3, "hard": 4}  # the entries of v that are not 0
_SMALL = 150  # a squared norm that one works out in one's head
_TRIES = 8


def pose(ex: Solved, rng: Random, plan: float) -> Asked | None:
    duality, sparsity = group(ex, DUALITY, rng), group(ex, SPARSITY, rng)
    if not (duality and sparsity):
        return None
    is_easy, is_hard = ex.difficulty == "easy", ex.difficulty == "hard"
    questions = Questions(
        plane=_plane(ex, rng.random() >= _INFINITE, rng),
        alpha=_multipliers(ex, rng.random() >= _INFINITE, rng),
        v=_shortest(ex, [_direction(ex, rng) for _ in range(_TRIES)]),
        growth=Growth(points=rng.randint(5, 60), coordinates=rng.randint(3, 25)),
        scaling=Scaling(factor=rng.choice(_FACTORS), level=rng.randint(3, 4) if is_hard else 1),
        signs=Signs(
            point=rng.choice(sorted(ex.support)),
            outer=rng.choice((1, -1)),
            slope=rng.choice((1, -1)) * rng.randint(2, 3 if is_easy else 5),
            has_label=not is_hard,
        ),
        duality=duality,
        sparsity=sparsity,
    )
    return ex.posing(questions)


def _plane(ex: Solved, is_feasible: bool, rng: Random) -> Plane:
    """In halves, where the data allows. Feasible or not, it has the same w and is at the edge of being the other."""
    rounded = (tuple(HALF * round(2 * t * x) for x in ex.w) for t in rng.sample(_STRETCHES, len(_STRETCHES)))
    for w in (*rounded, times(2, ex.w)):  # the last always leaves room
        needed = [(y, y - dot(w, x)) for x, y in zip(ex.problem.points, ex.problem.labels, strict=True)]
        low, high = max(b for y, b in needed if y > 0), min(b for y, b in needed if y < 0)
        if high - low >= HALF:
            break
    inward = rng.choice((ZERO, HALF) if is_feasible else (-HALF, -HALF, -ONE))
    return Plane(w=w, b=ex.problem.conventions.sign * rng.choice((low + inward, high - inward)))


def _multipliers(ex: Solved, is_balanced: bool, rng: Random) -> Vector:
    """The same few values, at points where Σαᵢyᵢ = 0 or where it is not."""
    values = (ONE, HALF, HALF) if ex.problem.size > 2 else (HALF, HALF if is_balanced else ONE)
    found: list[Vector] = []
    while len(found) < _TRIES:
        alpha = _scattered(values, ex.problem.size, rng)
        if (dot(alpha, ex.problem.labels) == 0) == is_balanced:
            found.append(alpha)
    return _shortest(ex, found)


def _direction(ex: Solved, rng: Random) -> Vector:
    """It has a negative entry, so that it is not taken for multipliers."""
    count = min(_TERMS[ex.difficulty], ex.problem.size)
    values = [rng.choice((-1, -2)), *rng.choices((1, 1, 2, -1), k=count - 1)]
    return _scattered(list(map(Fraction, values)), ex.problem.size, rng)


def _scattered(values: Sequence[Fraction], size: int, rng: Random) -> Vector:
    return tuple(rng.sample([*values, *[ZERO] * (size - len(values))], size))


def _shortest(ex: Solved, vectors: Sequence[Vector]) -> Vector:
    """The first that leads to small numbers, or else the one that comes nearest."""
    small = next((v for v in vectors if 0 < quadratic_form(ex, v) <= _SMALL), None)
    return small or min(vectors, key=lambda v: quadratic_form(ex, v))
