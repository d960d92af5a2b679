"""Marking rules 4 and 5, kind by kind: other routes after one slip, and what copying earns.

The students' values are worked out here, not by the parts' `follow`.
"""

from dataclasses import replace
from itertools import combinations

import pytest

from generator.exact.linear import solve_linear
from generator.exact.polynomial import Poly, linear, unknown
from generator.exact.surd import sqrt
from generator.exact.vectors import dot, replaced, times
from generator.families.svm.kinds.draw import AXES
from generator.families.svm.solver import stationary_on
from generator.values import Own
from graders.judge import judge
from tests.support.examples import OBTUSE, UNUSUAL, USUAL, F, drawn, exercise, spelled
from tests.support.marking import FAR, FOLLOWS, WRONG, outcome

SLIP = F("3/47")


@pytest.fixture(params=[USUAL, UNUSUAL], ids=["usual", "unusual"])
def some(request):
    return lambda kind, difficulty="medium", count=3, **options: drawn(
        kind, count, difficulty, request.param, **options
    )


def key(ex, name):
    return ex.key(next(part for part in ex.parts if part.name == name))


def share(ex, **values):
    """Of the last of these answers."""
    answers = {part.name: spelled(ex, part, values[part.name]) for part in ex.parts if part.name in values}
    return next(v.share for v in judge(ex, answers) if v.part.name == list(values)[-1])


def slipped(vector):
    k = next(k for k, entry in enumerate(vector) if entry)
    return replaced(tuple(vector), k, vector[k] + SLIP)


def test_a_term_lost_from_w_costs_once_in_the_two_errors(some):
    for ex in some("smo-step"):
        step = ex.instance
        k = next(k for k, a in enumerate(step.alpha) if a and dot(step.problem.points[k], step.x(step.i)))
        w = step.problem.weights(replaced(step.alpha, k, step.alpha[k] + SLIP))
        first, second = (
            dot(w, step.x(n)) + step.problem.conventions.sign * step.b - step.y(n) for n in (step.i, step.j)
        )
        assert share(ex, error_i=first, error_j=second) == 1


def test_the_offset_follows_from_ones_own_error_by_platts_formula(some):
    for ex in some("smo-step", "hard"):
        step, k = ex.instance, ex.instance.anchor
        error, conventions = step.errors[k] + SLIP, step.problem.conventions
        moved = sum(step.y(n) * (step.new_alpha[n - 1] - step.old(n)) * step.inner(n, k) for n in (step.i, step.j))
        b = step.b - conventions.sign * (error + conventions.scale * moved)
        assert share(ex, **{"error_i" if k == step.i else "error_j": error}, b=b) == 1


def test_a_step_the_wrong_way_after_a_slip_keeps_its_share(some):
    for ex in some("smo-step"):
        step, eta = ex.instance, ex.instance.eta + 7
        moved = step.y(step.j) * (step.errors[step.i] - step.errors[step.j]) / eta / step.problem.conventions.scale
        assert share(ex, eta=eta, unclipped=step.old(step.j) - moved) == F("1/2")


def test_no_step_is_copied_from_the_sheet(some):
    for ex in some("smo-step", count=6):
        step, old = ex.instance, ex.instance.old(ex.instance.j)
        assert share(ex, error_i=F("17/4"), error_j=F("17/4"), unclipped=old) == 0
        assert share(ex, unclipped=old, alpha_j=old) == 0
        for end in {F("0"), step.C} - {step.new_j}:
            assert share(ex, bounds=(F("0"), step.C), alpha_j=end) == 0


def test_the_old_plane_is_copied(some):
    for ex in some("what-if", "hard"):
        before = ex.instance.posed.before
        assert share(ex, w=before.w, b=before.solution.b) == (before.solution.b == ex.instance.solution.b)


def test_alpha_follows_from_a_wrong_guess_of_the_points_after_a_move(some):
    shares = []
    for ex in some("what-if", "hard"):
        for points in combinations(range(ex.instance.problem.size), 3):
            guess = stationary_on(ex.instance.problem, points)
            is_new = guess and guess.w not in (ex.instance.w, ex.instance.posed.before.w)
            if is_new and min(guess.alpha[i] for i in points) > 0 and guess.w[0].denominator > 5:
                shares.append(share(ex, w=guess.w, b=guess.b, alpha=guess.alpha))
    assert set(shares) == {1}


def test_alpha_follows_from_a_slip_in_w_after_a_change_of_c():
    for ex in drawn("what-if", 1, "easy", UNUSUAL, change="C"):
        svm = ex.instance
        i, j = sorted(s - 1 for s in svm.free)[:2]
        alpha = replaced(svm.alpha, i, svm.alpha[i] + SLIP / 3)
        alpha = replaced(alpha, j, alpha[j] - svm.problem.labels[i] * svm.problem.labels[j] * SLIP / 3)
        assert share(ex, w=svm.problem.weights(alpha), alpha=alpha) == 1


def test_b_lies_midway_between_the_foremost_points():
    ex = exercise("compute-b", FAR)  # under this w they are (-3, 1) and (4, 0), of which one is no support vector
    assert outcome(ex, w="(1/7, 5/7)", b="-3/7") == FOLLOWS
    assert outcome(ex, w="(5/3, 1/3)", b="-2/3") == ("partial", F("1/4"))  # the label of (1, 0) is ignored


def test_with_a_point_too_many_any_multiplier_may_be_taken_as_nought():
    ex = exercise("find-alpha", FAR)  # w = (2/3, 1/3)
    assert outcome(ex, margin_points="1, 2, 3, 4", alpha="(1/5, 0, 2/15, 1/15, 0)") == FOLLOWS
    assert outcome(ex, margin_points="1, 2, 3, 4", alpha="(1/5, 0, 1/15, 2/15, 0)") == WRONG


def test_a_slip_in_the_norm_costs_once_in_width_and_value(some):
    for ex in some("convention"):
        norm, conventions = ex.instance.solution.norm_squared + 3 * SLIP, ex.instance.problem.conventions
        assert share(ex, width=sqrt(conventions.span**2 / norm), primal_value=conventions.objective * norm) == 1
        assert share(ex, primal_value=conventions.objective * norm) == 0


def test_a_slip_in_w_costs_once_in_b_and_f(some):
    for ex in some("classify", "hard"):
        svm, w = ex.instance, slipped(ex.instance.w)
        s = next(
            s - 1
            for s in svm.support
            if dot(w, svm.problem.points[s - 1]) != svm.problem.projections(svm.alpha, svm.problem.points)[s - 1]
        )
        offset = svm.problem.labels[s] - dot(w, svm.problem.points[s])
        f = tuple(dot(w, z) + offset for z in svm.new_points)
        assert share(ex, b=svm.problem.conventions.sign * offset, f=f) == 1


def test_both_margins_follow_from_a_plane_with_a_slip(some):
    for ex in some("draw"):
        svm, w = ex.instance, slipped(ex.instance.w)
        s = min(svm.support) - 1
        f = linear(AXES, w) + svm.problem.labels[s] - dot(w, svm.problem.points[s])
        assert share(ex, boundary=(f,), margin_plus=(f - 1,)) == share(ex, boundary=(f,), margin_minus=(f + 1,)) == 1


def test_a_mistake_in_the_dual_after_a_slip_in_the_matrix_keeps_its_share(some):
    for ex in some("dual-problem"):
        matrix = key(ex, "matrix")
        matrix = replaced(matrix, 0, replaced(matrix[0], 0, matrix[0][0] + 3))
        names, factor = key(ex, "dual").variables, ex.instance.problem.conventions.scale / 2
        form = sum((unknown(*name) * linear(names, row) for name, row in zip(names, matrix, strict=True)), Poly({}))
        assert share(ex, matrix=matrix, dual=form * factor - linear(names, F("1 1 1"))) == F("1/2")


def test_the_whole_width_for_ones_own_margin_keeps_its_share(some):
    for ex in some("primal"):
        own, w = key(ex, "functional") + 1, ex.instance.posed.w
        assert share(ex, functional=own, geometric=2 * own * sqrt(1 / dot(w, w))) == F("1/2")


def test_a_round_number_for_a_root_leads_to_nothing(some):
    for ex in some("primal"):
        square = dot(ex.instance.posed.w, ex.instance.posed.w)
        assert share(ex, distance=key(ex, "distance") * sqrt(square), geometric=key(ex, "functional")) == 0
    for ex in some("convention"):
        conventions = ex.instance.problem.conventions
        assert share(ex, width=F("11"), primal_value=conventions.objective * conventions.span**2 / 121) == 0


def test_a_negative_alpha_does_not_follow_from_a_right_constraint_with_its_sides_exchanged():
    ex = exercise("dual-problem", OBTUSE)
    alpha = stationary_on(ex.instance.problem, (0, 1, 2)).alpha
    assert min(alpha) < 0
    for sign in (1, -1):
        assert share(ex, constraint=(key(ex, "constraint")[0] * sign,), alpha=alpha) == F("1/4")


def test_no_verdict_follows_from_the_candidates_own_w(some):
    shares = []
    for ex in some("check-kkt", count=12):
        copied, rest = times(1 / ex.instance.problem.conventions.scale, ex.instance.posed.w), key(ex, "violated")
        if "stationarity-w" in rest and not share(ex, sum_alpha_y_x=copied):
            shares.append(share(ex, sum_alpha_y_x=copied, violated=rest - {"stationarity-w"}))
    assert max(shares) < 1


def test_mu_follows_from_ones_own_lambda():
    for ex in drawn("kkt-solve", 3, "hard"):
        program, x, lambdas = ex.instance.program, ex.instance.x, slipped(key(ex, "lambda"))
        for k, entry in enumerate(program.h[0].normal):
            rest = program.gradient[k](x) + dot(lambdas, [g.normal[k] for g in program.g])
            if entry and rest:
                assert share(ex, x=x, **{"lambda": lambdas}, mu=(-rest / entry,)) == 1
    for ex in drawn("lagrange-dual", 3, "hard"):
        *names, mu = ex.instance.program.multipliers
        lambdas = slipped(key(ex, "lambda"))
        slope = key(ex, "dual").derivative(mu).substitute(dict(zip(names, lambdas, strict=True)))
        assert share(ex, **{"lambda": lambdas}, mu=(-slope.coefficient() / slope.coefficient(mu),)) == 1


def test_a_dual_with_a_slip_is_made_stationary_without_a_look_at_its_curvature():
    for ex in drawn("lagrange-dual", 3, "easy"):
        (name,), q = ex.instance.program.multipliers, key(ex, "dual")
        q = replace(q, terms={**q.terms, (name, name): -3 * q.coefficient(name, name)})
        stationary = solve_linear([[2 * q.coefficient(name, name)]], [-q.coefficient(name)])
        assert share(ex, dual=q, **{"lambda": stationary}) == F("1/2")  # it is negative


def test_the_dual_value_follows_by_way_of_x_but_is_not_the_bound_again():
    for ex in drawn("lagrange-dual", 3):
        program, lambdas = ex.instance.program, slipped(key(ex, "lambda"))
        pulls = [dot(lambdas, [g.normal[k] for g in program.g]) for k in range(2)]
        x = solve_linear(program.hessian, [-g.constant - pull for g, pull in zip(program.gradient, pulls, strict=True)])
        assert share(ex, **{"lambda": lambdas}, dual_value=program.f(x)) == 1
        assert share(ex, **{"lambda": tuple(ex.instance.given.lambdas)}, dual_value=key(ex, "bound")) == 0


def test_a_value_that_the_sheet_gives_is_clipped_to_ones_own_bounds():
    asked = ["bounds", "alpha_j"]
    ex = next(
        ex for ex in drawn("smo-step", 30, parts=",".join(asked)) if ex.instance.unclipped < 0 < ex.instance.bounds[0]
    )
    assert outcome(ex, bounds=f"(0; {ex.instance.C})", alpha_j="0") == FOLLOWS


def test_the_support_vectors_of_a_regression_follow_from_ones_own_tube_alone():
    for ex in drawn("regression", 4):
        fit, problem = ex.instance, ex.instance.problem
        b = fit.b + 2 * problem.epsilon
        residuals = [y - fit.w[0] * x - b for (x,), y in zip(problem.points, problem.targets, strict=True)]
        outside = ", ".join(str(i) for i, r in enumerate(residuals, 1) if abs(r) >= problem.epsilon)
        assert outcome(ex, b=str(b), support=outside)[1] == 1


def test_b_earns_half_after_a_partner_that_left_the_box():
    ex = next(ex for ex in drawn("smo-step", 60, "hard") if ex.instance.partner(ex.instance.C * F("6/7")) < 0)
    step, new_j = ex.instance, ex.instance.C * F("6/7")
    b = step.offset(step.j, step.with_pair(step.partner(new_j), new_j))
    assert outcome(ex, alpha_j=str(new_j), alpha_i=str(step.partner(new_j)), b=str(b)) == ("follow-through", F("1/2"))


def test_a_slip_in_one_feature_costs_once_whatever_becomes_of_the_true_image():
    shares = set()
    for ex in drawn("feature-map", 12):
        features, points = ex.parts[:2]
        for i, entry in enumerate(ex.key(features)):
            own = replaced(ex.key(features), i, entry + 2)
            for found in points.follow(ex.instance, Own({"features": own})):
                answers = {"features": spelled(ex, features, own), "margin_points": spelled(ex, points, found)}
                shares.add(outcome(ex, **answers)[1])
    assert shares == {1}
