"""The optimal multipliers as parts, with their mistakes. Each kind adds what they follow from."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, permutations

from generator.exact.rational import HALF, QUARTER, ZERO
from generator.exact.surd import Surd
from generator.exact.vectors import Reals, as_fractions, replaced, times
from generator.families.program.conditions import DUAL, SLACKNESS, STATIONARITY
from generator.families.program.instance import Solved
from generator.part import Part, last_step, mistake
from generator.values import Own
from generator.vocabulary import Naming

_MOST_PERMUTED = 4


@last_step(HALF, lambda ex: tuple(ex.optimum.lambdas))
def constraint_not_turned_round(ex: Solved, lambdas: Reals) -> Reals:
    pairs = zip(lambdas, ex.program.inequalities, strict=True)
    return tuple(-value if each.relation == ">=" else value for value, each in pairs)


@last_step(HALF, lambda ex: tuple(ex.optimum.lambdas))
def lambda_sign_reversed(ex: Solved, lambdas: Reals) -> Reals:
    pairs = zip(lambdas, ex.program.inequalities, strict=True)
    is_other = any(value and each.relation != ">=" for value, each in pairs)  # than the mistake above
    return times(-1, lambdas) if is_other else lambdas


@mistake(QUARTER)
def negative_lambda_kept(ex: Solved) -> Iterator[Reals]:
    return (tuple(c.lambdas) for _, c in ex.cases if min(c.lambdas, default=ZERO) < 0)


@mistake(HALF)
def lambda_at_the_wrong_place(ex: Solved) -> Iterator[Reals]:
    right = tuple(ex.optimum.lambdas)
    swaps = (replaced(replaced(right, i, right[j]), j, right[i]) for i, j in combinations(range(len(right)), 2))
    orders = permutations(right) if len(right) <= _MOST_PERMUTED else swaps
    return (order for order in dict.fromkeys(orders) if order != right)


@last_step(HALF, lambda ex: tuple(ex.optimum.mus))
def mu_sign_reversed(ex: Solved, mus: Reals) -> Reals:
    return times(-1, mus)


def _with_own_lambdas(ex: Solved, own: Own) -> Solved:
    """Where many multipliers are optimal, μ must go with the λ that was chosen."""
    lambdas = own.vector("lambda", ())
    if not lambdas or ex.has_one_multiplier or any(isinstance(each, Surd) for each in lambdas):
        return ex
    found = as_fractions(next(ex.all_multipliers.within([*lambdas, *(None for _ in ex.program.h)])))
    optimum = replace(ex.optimum, lambdas=found[: len(lambdas)], mus=found[len(lambdas) :])
    return replace(ex, optimum=optimum, keeps_lambdas=True)


LAMBDAS = Part[Solved, Reals](
    "lambda",
    "vector",
    2,
    Naming(("λ", "multiplier"), "λ multipliers multiplikatoren"),
    lambda ex: tuple(ex.optimum.lambdas),
    (constraint_not_turned_round, lambda_sign_reversed, negative_lambda_kept, lambda_at_the_wrong_place),
    is_unique=lambda ex: ex.has_one_multiplier,
    others=lambda ex, typed: (
        found[: len(typed)] for found in ex.all_multipliers.within([*typed, *(None for _ in ex.program.h)])
    ),
    forbidden=lambda ex, values: any(value < 0 for value in values),
    conditions=(STATIONARITY, DUAL, SLACKNESS),
    sees=("x", "lambda", "mu"),
    symbol="λ_{0}",
)
MUS = Part[Solved, Reals](
    "mu",
    "vector",
    1,
    Naming(("μ",), "μ", tolerated=("multiplier",)),
    lambda ex: tuple(ex.optimum.mus),
    (mu_sign_reversed,),
    is_unique=lambda ex: ex.has_one_multiplier,
    others=lambda ex, typed: (
        found[len(ex.program.g) :] for found in ex.all_multipliers.within([*(None for _ in ex.program.g), *typed])
    ),
    narrowed=_with_own_lambdas,
    conditions=(STATIONARITY,),
    sees=("x", "lambda", "mu"),
    symbol="μ_{0}",
)
