"""From the Lagrangian to the dual function, a bound, and the dual optimum."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import chain
from random import Random

from generator.errors import InputError
from generator.exact.polynomial import Poly, lift, reduced, unknown, weighted
from generator.exact.rational import HALF, ONE, QUARTER, ZERO
from generator.exact.surd import Real
from generator.families.program.candidates import broken_by, is_simple, nearby
from generator.families.program.conditions import DUAL, PRIMAL, Candidate
from generator.families.program.following import (
    from_own_lagrangian,
    own_function,
    own_mu,
    own_multipliers,
    own_value,
    rounded_multipliers,
    value_at,
)
from generator.families.program.instance import Solved
from generator.families.program.kind import ProgramKind
from generator.families.program.multipliers import (
    LAMBDAS,
    MUS,
    constraint_not_turned_round,
    lambda_sign_reversed,
    mu_sign_reversed,
    negative_lambda_kept,
)
from generator.families.program.problem import Program
from generator.families.program.sampler import Shape
from generator.families.program.vocabulary import variables_of
from generator.part import Part, last_step, mistake
from generator.values import Equations
from generator.vocabulary import Naming


def _bound(ex: Solved) -> Fraction:
    return value_at(ex, ex.dual.function, ex.given.multipliers)


def _upper(ex: Solved) -> Fraction:
    return ex.program.f(ex.given.x)


def _gap(ex: Solved) -> Fraction:
    return _upper(ex) - _bound(ex)


def _pose(ex: Solved, rng: Random, plan: float) -> Solved | None:
    """A feasible point and feasible multipliers, neither of them optimal where that can be."""
    program, count, best = ex.program, len(ex.program.g), ex.optimum
    # A sampled program can be passed over, but the instructor's must do.
    tries, cases = (200, [c for _, c in ex.cases]) if ex.is_own else (8, [])
    points = nearby([each.function for each in program.equalities], program.variables, ex.x, rng, tries)
    points = chain((x for x in points if is_simple(x, ex.x)), (tuple(c.x) for c in cases))
    x = next((x for x in points if all(g(x) <= 0 for g in program.g) and program.f(x) != ex.value), None)
    trials = nearby(ex.dual.domain, program.multipliers, tuple(max(ONE, y) for y in best.multipliers), rng, tries)
    trials = chain((y for y in trials if any(y) and is_simple(y, best.multipliers)), (c.multipliers for c in cases))
    y = next(
        (y for y in trials if min(y[:count], default=0) >= 0 and value_at(ex, ex.dual.function, y) != ex.value), None
    )
    if not ((x and y) or ex.is_own):
        return None
    y = y or best.multipliers
    return replace(ex, trial=Candidate(program, x or ex.x, y[:count], y[count:]))


def _with_candidate(ex: Solved, own: Candidate[Fraction]) -> Solved:
    if faults := sorted(broken_by(own) & {PRIMAL, DUAL}):
        raise InputError(f"candidate: it must be feasible to give bounds, but breaks {' and '.join(faults)}")
    if any(value_at(ex, equation, own.multipliers) for equation in ex.dual.domain):
        raise InputError("candidate: at these multipliers the dual function is −∞, so they give no bound")
    return replace(ex, trial=own)


def _objection(program: Program) -> str | None:
    taken = [name for name in program.names if re.fullmatch(r"(?i)l_?\d+|m_?\d+", name)]
    return f"students type `{taken[0]}` for a multiplier, so the variable needs another name" if taken else None


def _lagrangian_with(program: Program, functions: Sequence[Poly]) -> Poly:
    return program.objective + weighted((unknown(*each) for each in program.multipliers), functions)


def _left_minus_right(program: Program) -> Poly:
    return _lagrangian_with(program, [c.left - c.right for c in (*program.inequalities, *program.equalities)])


@mistake(HALF)
def term_not_turned_round(ex: Solved) -> Iterator[Poly]:
    if (wrong := _left_minus_right(ex.program)) != ex.program.lagrangian:
        yield wrong


@mistake(HALF)
def terms_subtracted(ex: Solved) -> Iterator[Poly]:
    if (wrong := ex.program.objective * 2 - ex.program.lagrangian) != _left_minus_right(ex.program):
        yield wrong


@mistake(QUARTER)
def constants_left_out(ex: Solved) -> Iterator[Poly]:
    functions = [each.function for each in (*ex.program.inequalities, *ex.program.equalities)]
    if any(each.coefficient() for each in functions):
        yield _lagrangian_with(ex.program, [each - each.coefficient() for each in functions])


@mistake(HALF)
def objective_on_the_wrong_side(ex: Solved) -> Iterator[Equations]:
    if reduced(wrong := tuple(each - 2 * each.coefficient() for each in ex.dual.domain)) != reduced(ex.dual.domain):
        yield wrong


@mistake()
def free_minimum_put_in(ex: Solved) -> Iterator[Poly]:
    if not ex.dual.domain:
        yield Poly({monomial: c for monomial, c in ex.dual.function.terms.items() if len(monomial) < 2})


@mistake(QUARTER)
def objective_left_out(ex: Solved) -> Iterator[Poly]:
    if not ex.dual.domain:
        yield ex.dual.function - ex.program.objective.substitute(ex.dual.minimiser)


@last_step(HALF, lambda ex: ex.dual.function)
def dual_negated(ex: Solved, function: Poly) -> Poly:
    return -function if function.degree else function


@mistake()
def lagrangian_not_minimised(ex: Solved) -> Iterator[Real]:
    value = ex.program.lagrangian.at((*ex.program.variables, *ex.program.multipliers), ex.given.numbers)
    if value != _bound(ex):
        yield value


@last_step(HALF, _gap)
def gap_sign_reversed(ex: Solved, gap: Real) -> Real:
    return -gap


@mistake()
def gap_of_the_optimum(ex: Solved) -> Iterator[Real]:
    if _gap(ex):
        yield ZERO


def _multipliers_and_one(ex: Solved) -> Poly:
    return sum((unknown(*each) for each in ex.program.multipliers), lift(ONE))


def _terms_of_lagrangian(ex: Solved) -> Poly:
    variables = [unknown(*each) for each in ex.program.variables]
    squares = lift(0) if ex.program.is_linear else weighted(variables, variables)
    return squares + _multipliers_and_one(ex) * sum(variables, lift(ONE)) - 1


def _is_one_term_off(right: Poly, typed: Poly) -> bool:
    return len((right - typed).terms) == 1 and typed.degree == right.degree


# Where there is but one λ, an l stands for it, unless it is the L at the start.
_BARE_L = ((r"(?<![A-Za-z\\_'’])(?!^l ?(\([^()]*\))? ?=)l(?![A-Za-z_\d'’])", "λ"),)
PARTS = (
    Part[Solved, Poly](
        "lagrangian",
        "polynomial",
        1,
        Naming(("l",), "l lagrange lagrangefunktion", respellings=_BARE_L),
        lambda ex: ex.program.lagrangian,
        (term_not_turned_round, terms_subtracted, constants_left_out),
        ansatz=_terms_of_lagrangian,
        renamed=lambda ex: variables_of(ex.program),
    ),
    Part[Solved, Equations](
        "finite",
        "equations",
        1,
        Naming(("∂x",), "endlich domain", respellings=_BARE_L),
        lambda ex: ex.dual.domain,
        (objective_on_the_wrong_side,),
        needs=("lagrangian",),
        follow=lambda ex, own: (dual.domain for dual in from_own_lagrangian(ex, own)),
        ansatz=_multipliers_and_one,
    ),
    Part[Solved, Poly](
        "dual",
        "polynomial",
        2,
        Naming(("q", "q(λ)", "q(μ)", "dual"), "q", respellings=_BARE_L),
        lambda ex: ex.dual.function,
        (free_minimum_put_in, objective_left_out, dual_negated),
        needs=("lagrangian",),
        follow=lambda ex, own: (dual.function for dual in from_own_lagrangian(ex, own)),
        modulo=lambda ex: ex.dual.domain,
        ansatz=lambda ex: _multipliers_and_one(ex) ** (1 if ex.program.is_linear else 2),
        eases=lambda ex, typed: False if _is_one_term_off(ex.dual.function, typed) else None,
        renamed=lambda ex: variables_of(ex.program),
    ),
    Part[Solved, Real](
        "bound",
        "scalar",
        1,
        Naming(("bound", "q", "q(λ)"), "schranke"),
        _bound,
        (lagrangian_not_minimised,),
        needs=("dual",),
        follow=lambda ex, own: (value_at(ex, function, ex.given.multipliers) for function in own_function(ex, own)),
        eases=lambda ex, bound: True if bound == _upper(ex) else None,  # it leaves no gap to work out
    ),
    Part[Solved, Real](
        "gap",
        "scalar",
        1,
        Naming(("gap",), "lücke luecke"),
        _gap,
        (gap_sign_reversed, gap_of_the_optimum),
        needs=("bound",),
        follow=lambda ex, own: [_upper(ex) - own.number("bound", _bound(ex))],
        inputs=lambda ex, own, rounded: [{"bound": rounded(own.number("bound", _bound(ex)))}],
    ),
    replace(
        LAMBDAS,
        mistakes=(negative_lambda_kept, constraint_not_turned_round, lambda_sign_reversed),
        needs=("finite", "dual"),
        follow=lambda ex, own: (found[: len(ex.program.g)] for found in own_multipliers(ex, own)),
    ),
    replace(MUS, mistakes=(mu_sign_reversed,), needs=("finite", "dual"), akin=("lambda",), follow=own_mu),
    Part[Solved, Real](
        "dual_value",
        "scalar",
        1,
        Naming(("optimum", "q", "q(λ)", "d"), "value wert", tolerated=("f", "f(x)", "p")),
        lambda ex: ex.value,
        needs=("finite", "dual", "lambda", "mu"),
        follow=own_value,
        inputs=rounded_multipliers,
    ),
)

KIND = ProgramKind(
    "lagrange-dual",
    "derive the dual function of a small convex program, a bound and a gap from it, and its maximum",
    {
        "easy": Shape(2, 1, (1,), (2, 5)),
        "medium": Shape(2, 2, (1, 2), (2, 3, 5)),
        "hard": Shape(3, 2, (1,), (2, 3, 5), equalities=1),
    },
    PARTS,
    {"finite": "domain", "lambda": "inequalities", "mu": "equalities"},
    pose=_pose,
    with_candidate=_with_candidate,
    objection=_objection,
    facts=lambda ex: {"bound": _bound(ex), "upper": _upper(ex), "gap": _gap(ex)},
)
