"""From the typed answers of one exercise to a verdict on each part."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from generator.exact.surd import Surd
from generator.exact.vectors import HALF, ONE
from generator.exercise import SETS, Exercise, Part, Value
from generator.kinds import parts_of
from graders.compare import Comparison
from graders.credit import is_trivial, without_luck, wrong_answer
from graders.diagnosis import diagnosed
from graders.keys import read_part
from graders.reading import Reading, is_blank, rounding
from graders.verdict import Verdict


def judge(exercise: Exercise, answers: Mapping[str, str]) -> tuple[Verdict, ...]:
    """`answers` maps part names to what was typed."""
    verdicts: dict[str, Verdict] = {}
    for part in parts_of(exercise):
        typed = answers.get(part.name, "")
        earlier = {name: verdicts[name] for name in part.needs if name in verdicts}
        try:
            verdict = _judge_text(exercise, part, typed, earlier)
        except Exception as fault:  # Marking rule 6: never the student's loss
            verdict = Verdict(part, "review", "fault", remark=repr(fault))
        verdicts[part.name] = replace(verdict, typed=typed)
    return without_luck([diagnosed(exercise, verdict, verdicts) for verdict in verdicts.values()])


def _judge_text(exercise: Exercise, part: Part, typed: str, earlier: Mapping[str, Verdict]) -> Verdict:
    if is_blank(typed, part.form):
        return Verdict(part, "blank", "blank")
    read = read_part(exercise, part, typed)
    if isinstance(read, Reading):
        return _judge_reading(Comparison(exercise, part, read), earlier)
    found = [_judge_reading(Comparison(exercise, part, reading), earlier) for reading in read.readings]
    if len({verdict.share for verdict in found}) != 1 or any(verdict.status == "review" for verdict in found):
        return Verdict(part, "review", "unreadable", unreadable=read)
    # Every reading earns the same, so no tutor is needed; but say nothing that holds for only one.
    return Verdict(part, found[0].status, "any-reading", found[0].share, unreadable=read)


def _judge_reading(typed: Comparison, earlier: Mapping[str, Verdict]) -> Verdict:
    """The table of docs/marking.md, from the top: optimal, follows, coarsely rounded, wrong."""
    exercise, part, reading = typed.exercise, typed.part, typed.reading
    if typed.is_optimal():
        rounded = reading.rounded and reading.value != typed.key
        return Verdict(part, "correct", "rounded" if rounded else "exact", ONE, reading=reading)

    # Rounding can move a number, but is no ground for naming other points or conditions.
    own = {name: v.reading for name, v in earlier.items() if v.reading and not (part.form in SETS and v.only_rounded)}
    causes = tuple(name for name in own if own[name].value != earlier[name].part.key(exercise))
    followed = list(_following(exercise, part, own)) if causes else []
    if any(map(typed.equals, followed)):
        if all(earlier[name].basis == "exact" for name in causes):  # from another optimal answer
            return Verdict(part, "correct", "exact", ONE, reading=reading)
        return Verdict(part, "follow-through", "follows", ONE, reading=reading, follows=causes)
    for name, verdict in earlier.items():
        for other in verdict.unreadable.readings if verdict.unreadable else ():
            if any(map(typed.equals, _following(exercise, part, own | {name: other}))):
                return Verdict(part, "review", "depends", reading=reading, follows=(name,))

    if reading.rounded and reading.value != 0 and not is_trivial(reading.value):
        if typed.is_optimal(rounding.coarse):
            return Verdict(part, "partial", "coarse", HALF, reading=reading)
        if any(typed.equals(value, rounding.coarse) for value in followed):
            return Verdict(part, "partial", "coarse", HALF, reading=reading, follows=causes)
    return wrong_answer(typed)


def _following(exercise: Exercise, part: Part, own: Mapping[str, Reading]) -> Iterator[Value]:
    """Marking rule 4: what follows from the student's earlier answers, as typed or before rounding."""
    if any(is_trivial(reading.value) for reading in own.values()):
        return
    versions = [{name: reading.value for name, reading in own.items()}]
    if any(reading.rounded for reading in own.values()):
        versions.append({name: r.with_entries(tuple(map(rounding.unrounded, r.numbers))) for name, r in own.items()})
    for version in versions:
        try:
            yield from part.follow(exercise, version)
        except (ArithmeticError, AttributeError, TypeError):
            # Some steps are defined for rationals only. Anything else is a fault of ours.
            if not any(isinstance(n.value, Surd) for reading in own.values() for n in reading.numbers):
                raise
