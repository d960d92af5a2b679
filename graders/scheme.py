"""A marking scheme: what the known mistakes give on one exercise, and what the grader makes of that."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice

from markupsafe import Markup

from generator.exercise import AnyExercise
from generator.marks import hundredths
from generator.part import AnyPart
from generator.render.writer import Writer
from generator.values import Value
from graders.following import following
from graders.forms import form_of
from graders.judge import judge
from graders.verdict import Verdict

_MOST_VALUES = 2  # of one mistake


@dataclass(frozen=True)
class Outcome:
    part: AnyPart
    value: Markup
    marks: Fraction


@dataclass(frozen=True)
class Slip:
    mistakes: Sequence[str]  # that give this value
    outcome: Outcome
    then: Sequence[Outcome]  # in later parts, for one who goes on correctly


def _judged(writer: Writer, exercise: AnyExercise, values: Mapping[str, Value]) -> dict[str, Verdict]:
    """The other parts have their keys."""
    answers = {p.name: form_of(p).spelled(writer, values.get(p.name, exercise.key(p))) for p in exercise.parts}
    return {verdict.part.name: verdict for verdict in judge(exercise, answers)}


def _carried_on(exercise: AnyExercise, part: AnyPart, value: Value) -> dict[str, Value]:
    own = {part.name: value}
    for later in exercise.parts:
        if later.name not in own and own.keys() & set(later.needs):
            earlier = {p.name: own.get(p.name, exercise.key(p)) for p in exercise.parts if p.name in later.needs}
            own.update((later.name, v) for v in following(exercise, later, [earlier])[:1] if v != exercise.key(later))
    return own


def slips(writer: Writer, exercise: AnyExercise, part: AnyPart) -> Iterator[Slip]:
    said = list[Value]()
    for value in (each for m in part.mistakes for each in islice(m.yields(exercise.instance), _MOST_VALUES)):
        if value in said or not (verdict := _judged(writer, exercise, {part.name: value})[part.name]).mistakes:
            continue
        said.append(value)
        own = _carried_on(exercise, part, value)
        verdicts = _judged(writer, exercise, own)
        first, *then = (
            Outcome(
                p, form_of(p).shown(writer, own[p.name], letter=p.letter), hundredths(v.share * exercise.marks[p.name])
            )
            for p, v in ((each, verdicts[each.name]) for each in exercise.parts)
            if p is part or (p.name in own and v.status != "review")
        )
        yield Slip(verdict.mistakes, first, then)
