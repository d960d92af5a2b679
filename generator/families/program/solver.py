"""The exact optimum of a convex program of any size, or the proof that it has none."""

from collections.abc import Callable, Sequence
from fractions import Fraction

from generator.errors import InputError
from generator.exact.complementarity import complementary
from generator.exact.rational import ONE, ZERO
from generator.exact.vectors import Matrix, Vector, dot, total, whole
from generator.families.program.conditions import Candidate, violations
from generator.families.program.problem import Affine, Program
from generator.render.formula import number

Step = Callable[[], None]
_MOST_NAMED = 12


class NoOptimum(InputError):
    """The program is not convex, is infeasible or is unbounded."""


def solve(program: Program, on_step: Step = lambda: None) -> Candidate[Fraction]:
    if direction := curving_down(program.hessian, on_step):
        what = "concave, so its negative is not convex" if program.is_negated else "convex"
        raise NoOptimum(
            f"the objective is not {what}: it curves {'upwards' if program.is_negated else 'downwards'} "
            f"in the direction {_named(program, whole(direction))}"
        )
    found = _kkt_point(program.gradient, program.g, program.h, on_step)
    if found is None:
        raise NoOptimum(_why_none(program, on_step))
    optimum = Candidate(program, *found)
    if broken := violations(optimum):
        raise AssertionError(f"the solution fails its own certificate: {broken[0]}")
    return optimum


def feasible_point(size: int, g: Sequence[Affine], h: Sequence[Affine], on_step: Step = lambda: None) -> Vector | None:
    """Some x of that size with all g ≤ 0 and all h = 0."""
    found = _kkt_point([Affine((ZERO,) * size, ZERO)] * size, g, h, on_step)
    return None if found is None else found[0]


def _kkt_point(
    gradient: Sequence[Affine], g: Sequence[Affine], h: Sequence[Affine], on_step: Step
) -> tuple[Vector, Vector, Vector] | None:
    """Lemke's unknowns are ≥ 0. So x = u − t·(1, …, 1), and the equations become h ≤ 0 and −Σh ≤ 0."""
    size, rows = len(gradient), [*g, *h, *([_minus_sum(h)] if h else [])]
    slopes = [*gradient, _minus_sum(gradient)]
    hessian, normals = ([(*each.normal, -total(each.normal)) for each in some] for some in (slopes, rows))
    matrix = [[*row, *(normal[k] for normal in normals)] for k, row in enumerate(hessian)]
    matrix += [[*(-entry for entry in normal), *(ZERO for _ in rows)] for normal in normals]
    z = complementary(matrix, [*(each.constant for each in slopes), *(-each.constant for each in rows)], on_step)
    if z is None:
        return None
    lambdas, rest = z[size + 1 :][: len(g)], z[size + 1 + len(g) :]
    return tuple(u - z[size] for u in z[:size]), lambdas, tuple(each - rest[-1] for each in rest[:-1])


def _minus_sum(functions: Sequence[Affine]) -> Affine:
    normal = tuple(-total(column) for column in zip(*(each.normal for each in functions), strict=True))
    return Affine(normal, -total([each.constant for each in functions]))


def curving_down(hessian: Matrix, on_step: Step = lambda: None) -> Vector | None:
    """Some d with dᵀQd < 0, by completing one square after another."""
    if not hessian:
        return None
    (pivot, *top), *below = hessian
    if pivot < 0:
        return ONE, *(ZERO for _ in top)
    if not pivot and any(top):
        j = next(j for j, entry in enumerate(top) if entry)
        return -(abs(below[j][j + 1]) + 1) / top[j], *(Fraction(k == j) for k in range(len(top)))
    on_step()
    factors = [entry / pivot if entry else ZERO for entry in top]
    rest = tuple(
        tuple(a - factor * b for a, b in zip(row[1:], top, strict=True)) if factor else row[1:]
        for row, factor in zip(below, factors, strict=True)
    )
    direction = curving_down(rest, on_step)
    return direction and (-dot(direction, factors), *direction)


def _why_none(program: Program, on_step: Step) -> str:
    size = len(program.variables)
    start = feasible_point(size, program.g, program.h, on_step)
    if start is None:
        numbers = _contradicting(program, on_step)
        listed = ", ".join(f"{n} ({program.constraints[n - 1].text:.60})" for n in numbers[:_MOST_NAMED])
        more = f" and {len(numbers) - _MOST_NAMED} more" if numbers[_MOST_NAMED:] else ""
        what = f"all of the constraints {listed}{more}" if numbers[1:] else f"constraint {listed}"
        return f"the program is infeasible: no point meets {what}"
    downhill = Affine(tuple(each.constant for each in program.gradient), ONE)
    flat = [each.linear_part for each in (*program.gradient, *program.h)]
    ray = feasible_point(size, [*(each.linear_part for each in program.g), downhill], flat, on_step)
    assert ray is not None
    return (
        f"the program is unbounded: from the point {_named(program, start)}, the objective "
        f"{'rises' if program.is_negated else 'falls'} for ever in the direction {_named(program, whole(ray))}"
    )


def _contradicting(program: Program, on_step: Step) -> list[int]:
    """By Farkas' lemma, some Σλᵢgᵢ + Σμⱼhⱼ with λ ≥ 0 is the constant 1. These are the constraints in it."""
    functions = (*program.g, *program.h)
    balanced = [Affine(column, ZERO) for column in zip(*(each.normal for each in functions), strict=True)]
    is_one = Affine(tuple(each.constant for each in functions), -ONE)
    signs = [-Affine.coordinate(i, len(functions)) for i in range(len(program.g))]
    weights = feasible_point(len(functions), signs, [*balanced, is_one], on_step)
    assert weights is not None
    return [n for n, weight in enumerate(program.as_written(weights), 1) if weight]


def _named(program: Program, values: Vector) -> str:
    """In a large program, without the zeros."""
    pairs = list(zip(program.names, values, strict=True))
    if len(pairs) <= _MOST_NAMED:
        return f"({', '.join(program.names)}) = ({', '.join(map(number, values))})"
    listed = [f"{name} = {number(value)}" for name, value in pairs if value]
    return f"({', '.join([*listed, 'all others 0'])})" if listed else "0"
