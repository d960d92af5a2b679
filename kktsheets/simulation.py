"""A made-up student: mostly right, sometimes making a known mistake or a slip, and carrying it on."""

from dataclasses import dataclass
from fractions import Fraction
from random import Random

from generator.exact.polynomial import Poly
from generator.exact.vectors import denominator, replaced
from generator.exercise import Exercise, Part, Value
from generator.families.svm.conditions import HARD_MARGIN
from generator.families.svm.kinds import parts_of
from generator.render.writer import Writer
from kktsheets.notations import in_any_notation


@dataclass(frozen=True)
class Attempt:
    text: str
    planted: str  # "right", "blank", "slip", "follow-through", or a mistake's name


def attempts(exercise: Exercise, writer: Writer, rng: Random, error_rate: float) -> dict[str, Attempt]:
    own: dict[str, Value] = {}
    found = {}
    for part in parts_of(exercise):
        value, planted = _answer(exercise, part, own, rng, error_rate)
        found[part.name] = Attempt("" if planted == "blank" else in_any_notation(value, part, writer, rng), planted)
        if value != part.key(exercise):
            own[part.name] = value
    return found


def _answer(exercise: Exercise, part: Part, own: dict[str, Value], rng: Random, error_rate: float) -> tuple[Value, str]:
    key = part.key(exercise)
    if earlier := {name: own[name] for name in part.needs if name in own}:
        try:
            followed = next(iter(part.follow(exercise, earlier)), key)
        except (ArithmeticError, AttributeError, TypeError):  # a root where the step needs a rational
            followed = key
        return followed, "right" if followed == key else "follow-through"
    if rng.random() >= error_rate:
        return key, "right"
    if rng.random() < 0.1:
        return key, "blank"
    if part.mistakes and rng.random() < 0.8:
        mistake = rng.choice(part.mistakes)
        if wrong := [value for value in mistake.yields(exercise) if value != key]:
            return rng.choice(wrong), mistake.name
    return _slipped(exercise, part, key, rng), "slip"


def _slipped(exercise: Exercise, part: Part, value: Value, rng: Random) -> Value:
    if isinstance(value, frozenset):
        members: list[Value] = list(
            HARD_MARGIN if part.form == "conditions" else range(1, len(part.among(exercise)) + 1)
        )
        return value ^ {rng.choice(members)}
    if isinstance(value, tuple):
        i = rng.randrange(len(value))
        return replaced(value, i, _slipped(exercise, part, value[i], rng))
    if isinstance(value, Poly):
        return value + Poly({rng.choice(list(value.terms)): Fraction(rng.choice((2, -3)))})
    if isinstance(value, Fraction):
        return value + Fraction(rng.choice((1, -1, 2, -2)), min(6, denominator([value])))
    return 3 * value
