"""A marking scheme: what the known mistakes give on one exercise, and what the grader makes of that."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice

from markupsafe import Markup

from generator.exercise import AnyExercise
from generator.marks import hundredths
from generator.part import AnyPart
from generator.render.writer import Writer
from generator.values import Value, entries
from graders.following import following
from graders.forms import form_of
from graders.judge import judge
from graders.verdict import Verdict

_MOST_VALUES = 2  # of one mistake
_MOST_NUMBERS = 12  # in the values that follow from it in one part


@dataclass(frozen=True)
class Outcome:
    part: AnyPart
    values: tuple[Markup, ...]  # of which any will do
    marks: Fraction
    has_more: bool  # values than are shown


@dataclass(frozen=True)
class Slip:
    mistakes: Sequence[str]  # that give this value
    outcome: Outcome
    then: Sequence[Outcome]  # in later parts, for one who goes on correctly


def _judged(writer: Writer, exercise: AnyExercise, values: Mapping[str, Value]) -> dict[str, Verdict]:
    """The other parts have their keys."""
    answers = {p.name: form_of(p).spelled(writer, values.get(p.name, exercise.key(p))) for p in exercise.parts}
    return {verdict.part.name: verdict for verdict in judge(exercise, answers)}


def _carried_on(
    exercise: AnyExercise, own: Mapping[str, Value], rest: Sequence[AnyPart]
) -> Iterator[Mapping[str, Value]]:
    """Each way of going on correctly. A wrong w, for one, gives another b at each support vector."""
    if not rest:
        yield own
        return
    later, values = rest[0], list[Value]()
    if later.name not in own and own.keys() & set(later.needs):
        earlier = {p.name: own.get(p.name, exercise.key(p)) for p in exercise.parts if p.name in later.needs}
        values = [each for each in following(exercise, later, [earlier]) if each != exercise.key(later)]
    for way in [{**own, later.name: value} for value in dict.fromkeys(values)] or [{**own}]:
        yield from _carried_on(exercise, way, rest[1:])


def _outcomes(writer: Writer, exercise: AnyExercise, ways: Iterable[Mapping[str, Value]]) -> list[Outcome]:
    """In the order of the parts."""
    found: dict[str, dict[Fraction, list[Value]]] = {part.name: defaultdict(list) for part in exercise.parts}
    for own in ways:
        for name, verdict in _judged(writer, exercise, own).items():
            if name in own and verdict.status != "review":
                found[name][hundredths(verdict.share * exercise.marks[name])].append(own[name])
    return [
        _outcome(writer, part, list(dict.fromkeys(values)), marks)
        for part in exercise.parts
        for marks, values in found[part.name].items()
    ]


def _outcome(writer: Writer, part: AnyPart, values: Sequence[Value], marks: Fraction) -> Outcome:
    most = max(1, _MOST_NUMBERS // (len(entries(values[0])) or _MOST_NUMBERS))
    shown = tuple(form_of(part).shown(writer, each, letter=part.letter) for each in values[:most])
    return Outcome(part, shown, marks, len(values) > most)


def slips(writer: Writer, exercise: AnyExercise, part: AnyPart) -> Iterator[Slip]:
    said = list[Value]()
    for value in (each for m in part.mistakes for each in islice(m.yields(exercise.instance), _MOST_VALUES)):
        if value in said or not (verdict := _judged(writer, exercise, {part.name: value})[part.name]).mistakes:
            continue
        said.append(value)
        first, *then = _outcomes(writer, exercise, _carried_on(exercise, {part.name: value}, exercise.parts))
        yield Slip(verdict.mistakes, first, then)
