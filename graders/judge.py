"""From the typed answers of one exercise to a verdict on each part."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction

from generator.exact.interval import nominal
from generator.exact.polynomial import Poly
from generator.exact.surd import Surd
from generator.exact.vectors import HALF, ONE, ZERO
from generator.exercise import Exercise, Mistake, Part, Value, entries
from generator.kinds import parts_of
from generator.parts import claimed
from generator.svm.conditions import violations
from graders.compare import NUMERIC, Comparison
from graders.reading import Reading, UnreadableAnswer, is_blank, read, rounding
from graders.verdict import Basis, Verdict, status_for


def size_of(exercise: Exercise, part: Part) -> int | None:
    """What the reader may know of the expected answer."""
    if part.form in ("vector", "matrix"):
        return len(part.key(exercise))
    if part.form == "indices":
        return len(part.among(exercise))
    return exercise.problem.dimension if part.form in ("polynomial", "equations") else None


def read_part(exercise: Exercise, part: Part, typed: str) -> Reading | UnreadableAnswer:
    try:
        return read(typed, part.form, size_of(exercise, part), part.among(exercise))
    except UnreadableAnswer as unreadable:
        return unreadable.with_traceback(None)


def judge(exercise: Exercise, answers: Mapping[str, str]) -> tuple[Verdict, ...]:
    """`answers` maps part names to what was typed."""
    parts = parts_of(exercise)
    work = _Work(exercise)
    for part in parts:
        typed = answers.get(part.name, "")
        if is_blank(typed, part.form):
            work.verdicts[part.name] = Verdict(part, "blank", "blank", typed=typed)
            continue
        try:
            work.verdicts[part.name] = replace(work.answer(part, read_part(exercise, part, typed)), typed=typed)
        except Exception as fault:  # Marking rule 6: never the student's loss
            work.verdicts[part.name] = Verdict(part, "review", "fault", typed=typed, remark=repr(fault))
    return _without_luck([work.diagnosed(verdict) for verdict in work.verdicts.values()])


def _without_luck(verdicts: list[Verdict]) -> tuple[Verdict, ...]:
    """Marking rule 5: one number written into every box earns only where it is right."""
    readings = [verdict.reading for verdict in verdicts if verdict.reading and verdict.reading.numbers]
    if len(readings) < 2 or any(n.value != readings[0].numbers[0].value for r in readings for n in r.numbers):
        return tuple(verdicts)
    return tuple(
        replace(verdict, status="wrong", basis="wrong", share=ZERO, mistakes=(), follows=())
        if verdict.reading and verdict.reading.numbers and verdict.status in ("partial", "follow-through")
        else verdict
        for verdict in verdicts
    )


@dataclass
class _Work:
    """A student's way through one exercise."""

    exercise: Exercise
    verdicts: dict[str, Verdict] = field(default_factory=dict)

    def answer(self, part: Part, read: Reading | UnreadableAnswer) -> Verdict:
        if isinstance(read, Reading):
            return self._reading(part, read)
        found = [self._reading(part, reading) for reading in read.readings]
        if len({verdict.share for verdict in found}) != 1 or any(v.status == "review" for v in found):
            return Verdict(part, "review", "unreadable", unreadable=read)
        # Every reading earns the same, so no tutor is needed; but say nothing that holds for only one.
        first = found[0]
        return Verdict(part, first.status, "any-reading", first.share, unreadable=read)

    def _reading(self, part: Part, reading: Reading) -> Verdict:
        typed = Comparison(self.exercise, part, reading)
        if typed.is_optimal():
            rounded = reading.rounded and reading.value != typed.key
            return Verdict(part, "correct", "rounded" if rounded else "exact", ONE, reading=reading)
        earlier = {name: self.verdicts[name] for name in part.needs if name in self.verdicts}
        own = {name: verdict.reading for name, verdict in earlier.items() if verdict.reading}
        if part.form in ("indices", "conditions"):  # rounding can move a number, but is no ground for a verdict
            own = {name: each for name, each in own.items() if not _only_rounded(earlier[name])}
        causes = tuple(name for name in own if own[name].value != earlier[name].part.key(self.exercise))
        followed = list(self._following(part, own)) if causes else []
        if any(map(typed.equals, followed)):
            if all(earlier[name].basis == "exact" for name in causes):  # from another optimal answer
                return Verdict(part, "correct", "exact", ONE, reading=reading)
            return Verdict(part, "follow-through", "follows", ONE, reading=reading, follows=causes)
        for name, verdict in earlier.items():
            for other in verdict.unreadable.readings if verdict.unreadable else ():
                if any(map(typed.equals, self._following(part, own | {name: other}))):
                    return Verdict(part, "review", "depends", reading=reading, follows=(name,))
        if reading.rounded and reading.value != 0 and not _is_trivial(reading.value):
            if typed.is_optimal(rounding.coarse):
                return Verdict(part, "partial", "coarse", HALF, reading=reading)
            if any(typed.equals(value, rounding.coarse) for value in followed):
                return Verdict(part, "partial", "coarse", HALF, reading=reading, follows=causes)
        return _wrong(typed)

    def _following(self, part: Part, own: Mapping[str, Reading]) -> Iterator[Value]:
        """Marking rule 4: what follows from the student's earlier answers, as typed or before rounding."""
        if any(_is_trivial(reading.value) for reading in own.values()):
            return
        versions = [{name: reading.value for name, reading in own.items()}]
        if any(reading.rounded for reading in own.values()):
            versions.append({name: _shaped(r, tuple(map(rounding.unrounded, r.numbers))) for name, r in own.items()})
        for version in versions:
            try:
                yield from part.follow(self.exercise, version)
            except (ArithmeticError, AttributeError, TypeError):
                # Some steps are defined for rationals only. Anything else is a fault of ours.
                if not any(isinstance(n.value, Surd) for reading in own.values() for n in reading.numbers):
                    raise

    def diagnosed(self, verdict: Verdict) -> Verdict:
        """Marking rule 2: add the conditions that the student's own numbers break."""
        part = verdict.part
        if not (part.conditions and verdict.reading) or verdict.status == "correct" or verdict.basis == "coarse":
            return verdict
        if verdict.follows and all(_only_rounded(self.verdicts[name]) for name in verdict.follows):
            return verdict
        seen = [v for name in {*part.sees, part.name} if (v := self.verdicts.get(name)) and v.reading]
        try:
            spans = {v.part.name: as_claimed(self.exercise, v) for v in seen}
            broken = violations(claimed(self.exercise, spans), part.conditions)
        except Exception as fault:
            return Verdict(part, "review", "fault", typed=verdict.typed, remark=repr(fault))
        own = {v.part.name: v.reading for v in seen if v.reading}
        claim = claimed(self.exercise, {name: reading.value for name, reading in own.items()})
        return replace(verdict, violations=broken, claim=claim, decimals=any(r.rounded for r in own.values()))


def _only_rounded(verdict: Verdict) -> bool:
    return verdict.basis in ("rounded", "coarse") and not verdict.follows


def as_claimed(exercise: Exercise, verdict: Verdict) -> Value:
    """Decimals as intervals, unless they are exactly the key or exactly what a mistake gives."""
    reading, part = verdict.reading, verdict.part
    assert reading
    if not reading.rounded or reading.value == part.key(exercise):
        return reading.value
    if any(reading.value in m.yields(exercise) for m in part.mistakes if m.name in verdict.mistakes):
        return reading.value
    return _shaped(reading, tuple(map(rounding.widest, reading.numbers)))


def _wrong(typed: Comparison) -> Verdict:
    part, reading = typed.part, typed.reading
    mistakes = [] if part.form in NUMERIC and _is_trivial(reading.value) else _recognised(typed)
    off = typed.off()
    basis: Basis
    if mistakes:
        share, basis = max(mistake.credit for mistake in mistakes), "mistake"
    else:
        share, basis = (HALF, "one-slip") if _is_one_slip(typed, off) else (ZERO, "wrong")
    if _is_constant(reading.value) or _is_trivial(reading.value):
        share = ZERO
    names = tuple(mistake.name for mistake in mistakes)
    return Verdict(
        part, status_for(share), basis if share else "wrong", share, reading=reading, mistakes=names, off=off
    )


def _recognised(typed: Comparison) -> list[Mistake]:
    exercise, mistakes = typed.exercise, typed.part.mistakes
    found = [m for m in mistakes if not m.fits and any(map(typed.equals, m.yields(exercise)))]
    if families := [m for m in mistakes if m.fits]:
        spans = _shaped(typed.reading, typed.spans(rounding.fine))
        found += [m for m in families if m.fits and m.fits(exercise, spans)]
    return found


def _is_one_slip(typed: Comparison, off: tuple[Value, ...]) -> bool:
    """Whether all but one piece is right, and enough is right to rule out a guess."""
    part, value, key = typed.part, typed.reading.value, typed.key
    if part.form == "matrix" and len(off) == 2:  # one slip shows twice in a symmetric matrix
        (i, j), (k, m) = (divmod(position - 1, len(key)) for position in off)
        return (i, j) == (m, k)
    if len(off) != 1 or part.all_or_nothing:
        return False
    if part.form in NUMERIC:
        return any(entry != 0 for i, entry in enumerate(entries(key), 1) if i not in off)
    if part.form == "indices":
        return len(value & key) >= 2 and len(value) < len(part.among(typed.exercise))
    if part.form == "conditions":
        return bool(value & key)
    return sum(len(polynomial.terms) for polynomial in entries(key)) >= 4


def _is_trivial(value: Value) -> bool:
    """Zero throughout, or an empty set. A single number 0 is an ordinary answer."""
    if isinstance(value, Poly):
        return not value.degree
    if isinstance(value, frozenset):
        return not value
    return isinstance(value, tuple) and all(not nominal(entry) for entry in entries(value))


def _is_constant(value: Value) -> bool:
    numbers = [entry for entry in entries(value) if isinstance(entry, Fraction)]
    return len(numbers) > 2 and len(set(numbers)) == 1


def _shaped(reading: Reading, numbers: tuple[Value, ...]) -> Value:
    """Other numbers in the shape of a scalar or vector reading."""
    if not numbers or (isinstance(reading.value, tuple) and isinstance(reading.value[0], tuple)):
        return reading.value
    return numbers if isinstance(reading.value, tuple) else numbers[0]
