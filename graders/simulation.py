"""A made-up student: mostly right, sometimes making a known mistake or a slip, and carrying it on."""

from collections.abc import Mapping
from dataclasses import dataclass
from random import Random

from generator.exercise import AnyExercise
from generator.part import AnyPart
from generator.render.writer import Writer
from generator.values import Value
from graders.following import following
from graders.forms import form_of


@dataclass(frozen=True)
class Attempt:
    text: str
    planted: str  # "right", "blank", "slip", "follow-through", or a mistake's name


def attempts(exercise: AnyExercise, writer: Writer, rng: Random, error_rate: float) -> dict[str, Attempt]:
    own: dict[str, Value] = {}
    found, writer = {}, writer.within(exercise.family)
    for part in exercise.parts:
        value, planted = _answer(exercise, part, own, rng, error_rate)
        text = "" if planted == "blank" else form_of(part).in_any_notation(writer, part, value, rng)
        found[part.name] = Attempt(text, planted)
        if value != exercise.key(part):
            own[part.name] = value
    return found


def _answer(
    exercise: AnyExercise, part: AnyPart, own: Mapping[str, Value], rng: Random, error_rate: float
) -> tuple[Value, str]:
    key = exercise.key(part)
    if earlier := {name: own[name] for name in part.needs if name in own}:
        followed = next(iter(following(exercise, part, [earlier])), key)
        return followed, "right" if followed == key else "follow-through"
    if rng.random() >= error_rate:
        return key, "right"
    if rng.random() < 0.1:
        return key, "blank"
    if part.mistakes and rng.random() < 0.8:
        mistake = rng.choice(part.mistakes)
        if wrong := [value for value in mistake.yields(exercise.instance) if value != key]:
            return rng.choice(wrong), mistake.name
    return form_of(part).slipped(exercise, part, key, rng), "slip"
