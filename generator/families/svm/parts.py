"""The parts that several kinds ask for, and how each follows from a student's earlier answers."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from generator.exact.surd import sqrt
from generator.exact.vectors import HALF, Real, Vector, dot, replaced, total
from generator.exercise import Exercise, Own, Part, Round, mistake
from generator.families.svm.conditions import HARD_MARGIN, QUANTITIES, Candidate
from generator.families.svm.mistakes import alpha, plane


def own_alpha(ex: Exercise, own: Own) -> Vector:
    alpha = tuple(own.get("alpha", ex.alpha))
    return (
        replaced(alpha, ex.hidden, own["missing_alpha"]) if "missing_alpha" in own and ex.hidden is not None else alpha
    )


def own_multipliers(ex: Exercise, own: Collection[str]) -> frozenset[int]:
    """The points whose αᵢ these parts give."""
    if "missing_alpha" in own and ex.hidden is not None:
        return frozenset({ex.hidden + 1})
    return frozenset(range(1, ex.problem.size + 1) if "alpha" in own else ())


def stand_ins(ex: Exercise, condition: str, own: Own, given: Collection[str]) -> tuple[str, ...]:
    """The quantities of a condition for which the optimal values must stand in."""
    needed = ["alpha" if name == "w" and ex.problem.kernel else name for name in QUANTITIES[condition]]
    known = {*own, *given, *(["alpha"] if "missing_alpha" in own else [])}
    return tuple(dict.fromkeys(name for name in needed if name not in known))


def rounded_inputs(ex: Exercise, own: Own, rounded: Round) -> Iterator[Own]:
    """α, w, b and ‖w‖² as a student with a calculator has them: each rounded, or worked out from a rounded α."""
    alpha = rounded(own_alpha(ex, own))
    for b in dict.fromkeys(f(own.get("b", ex.solution.b)) for f in (rounded, lambda b: b)):
        rest = {"alpha": alpha, "b": b} | ({"missing_alpha": alpha[ex.hidden]} if "missing_alpha" in own else {})
        if ex.problem.kernel:
            yield rest
            continue
        from_alpha = ex.problem.weights(alpha)
        for w in dict.fromkeys((rounded(own.get("w", ex.w)), from_alpha, rounded(from_alpha))):
            yield rest | {"w": w}


def rounded_norms(ex: Exercise, own: Own, rounded: Round) -> Iterator[Own]:
    for inputs in rounded_inputs(ex, own, rounded):
        yield inputs
        for norm in (own.get("norm_w_squared", ex.solution.norm_squared), dot(inputs["w"], inputs["w"])):
            if norm > 0:
                yield from ({"norm_w_squared": each} for each in (rounded(norm), rounded(sqrt(norm)) ** 2))


def is_infeasible(ex: Exercise, alpha: Vector) -> bool:
    return any(a < 0 or (ex.problem.C is not None and a > ex.problem.C) for a in alpha)


def claimed(ex: Exercise, own: Own) -> Candidate:
    """The student's own numbers, with optimal ones where they gave none."""
    w, b = own.get("w", ex.solution.w), own.get("b", ex.solution.b)
    return Candidate(ex.problem, w, b, own_alpha(ex, own), own.get("slacks"))


def alpha_from_active_points(ex: Exercise, own: Own) -> Iterator[Vector]:
    positions = tuple(sorted(i - 1 for i in own.get("margin_points", ex.on_margin)))
    found = alpha.stationary_alpha(ex, own.get("w", ex.w), positions)
    # After a guess of the points, a negative value is a second slip: it shows that the guess was wrong.
    if found and (min(found) >= 0 or own.get("margin_points", ex.on_margin) == ex.on_margin):
        yield found


def w_from_alpha(ex: Exercise, own: Own) -> Iterator[Vector]:
    yield ex.problem.weights(own_alpha(ex, own))


def b_from_projections(ex: Exercise, own: Own, projections: list[Real]) -> Iterator[Real]:
    """b from any one support vector, or as a mean over them."""
    offsets = plane.offsets(ex, projections)
    usable = own.get("margin_points") or own.get("free") or (ex.on_margin if ex.problem.C is None else ex.free)
    yield from (offsets[s - 1] for s in sorted(usable | ex.free))
    for group in (usable, ex.free):
        if group:
            yield total([offsets[s - 1] for s in group]) / len(group)
    positive, negative = ([offsets[s - 1] for s in ex.free if ex.problem.labels[s - 1] == y] for y in (1, -1))
    yield from ((p + n) / 2 for p in positive for n in negative)


def b_from_w(ex: Exercise, own: Own) -> Iterator[Real]:
    w = own.get("w", ex.w)
    yield from b_from_projections(ex, own, [dot(w, x) for x in ex.problem.points])
    if plane.is_rescaled(ex, w) or plane.is_rescaled(ex, [-entry for entry in w]):
        yield ex.solution.b * dot(w, ex.w) / ex.solution.norm_squared


def width_from_own(ex: Exercise, own: Own) -> Iterator[Real]:
    norms = [own.get("norm_w_squared", 0)]
    if "w" in own:
        norms.append(dot(own["w"], own["w"]))
    if "alpha" in own and ex.problem.C is None:
        norms.append(ex.problem.conventions.scale * total(own["alpha"]))
    return (plane.width_of(ex, norm) for norm in norms if norm > 0)


def primal_value_from_own(ex: Exercise, own: Own) -> Iterator[Real]:
    for w in (own.get("w", ex.w), *w_from_alpha(ex, own)):
        yield ex.problem.conventions.objective * dot(w, w)
    if "dual_value" in own:  # by strong duality
        yield own["dual_value"]
    if "alpha" in own:
        yield total(own["alpha"]) / 2


@mistake(HALF)
def idle_margin_point_missed(ex: Exercise) -> Iterator[frozenset[int]]:
    if ex.support != ex.on_margin:
        yield ex.support


@mistake(HALF)
def value_other_objective(ex: Exercise) -> Iterator[Real]:
    yield ex.solution.norm_squared * (1 if ex.problem.conventions.half else HALF)


MARGIN_POINTS = Part("margin_points", "indices", 1, lambda ex: ex.on_margin, (idle_margin_point_missed,))

_SLIPS = (alpha.alpha_doubled, alpha.alpha_halved, alpha.alpha_signed, alpha.alpha_misplaced)
ALPHA = Part(
    "alpha",
    "vector",
    3,
    lambda ex: ex.alpha,
    (*_SLIPS, alpha.sum_constraint_ignored, alpha.weight_off_margin, alpha.negative_alpha_kept),
    needs=("margin_points",),
    follow=alpha_from_active_points,
    inputs=lambda ex, own, rounded: [{"w": rounded(own.get("w", ex.w))}],
    forbidden=is_infeasible,
    conditions=HARD_MARGIN,
)
DUAL_ALPHA = replace(
    ALPHA,
    inputs=lambda ex, own, rounded: (),
    mistakes=(*_SLIPS, alpha.equality_constraint_dropped, alpha.negative_alpha_kept),
)

W = Part(
    "w",
    "vector",
    2,
    lambda ex: ex.w,
    (plane.w_labels_dropped, plane.w_sign_reversed, plane.w_wrong_scale),
    needs=("alpha", "missing_alpha"),
    follow=w_from_alpha,
    inputs=rounded_inputs,
    conditions=("stationarity-w",),
)

B = Part(
    "b",
    "scalar",
    2,
    lambda ex: ex.solution.b,
    (plane.b_sign_reversed, plane.b_label_ignored, plane.b_from_point_off_margin, plane.b_averaged_over_all),
    needs=("w",),
    follow=b_from_w,
    inputs=rounded_inputs,
    conditions=("primal-feasibility", "complementary-slackness", "slack-complementarity"),
    sees=("w",),
)

WIDTH = Part(
    "width",
    "scalar",
    1,
    lambda ex: plane.width_of(ex, ex.solution.norm_squared),
    (plane.width_other_margin, plane.width_root_forgotten, plane.width_is_norm),
    needs=("norm_w_squared", "w", "alpha"),
    follow=width_from_own,
    inputs=rounded_norms,
)

PRIMAL_VALUE = Part(
    "primal_value",
    "scalar",
    1,
    lambda ex: ex.problem.conventions.objective * ex.solution.norm_squared,
    (value_other_objective,),
    needs=("alpha", "w"),
    follow=primal_value_from_own,
    inputs=rounded_inputs,
)
