"""What a wrong answer still earns: for a known mistake or a single slip, but never for a guess."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from generator.exact.interval import Interval, nominal
from generator.exact.vectors import HALF, ZERO
from generator.exercise import NUMERIC, Mistake, Value, entries
from graders.attempt import is_constant, is_trivial, is_unit
from graders.compare import Comparison
from graders.reading import rounding
from graders.verdict import Basis, Verdict, status_for

_LARGEST_DENOMINATOR = 300


def without_luck(verdicts: list[Verdict]) -> tuple[Verdict, ...]:
    """Marking rule 5: one number written into every box earns only where it is right."""
    readings = [verdict.reading for verdict in verdicts if verdict.reading and verdict.reading.numbers]
    numbers = [number.value for reading in readings for number in reading.numbers]
    if len(readings) < 2 or any(number != numbers[0] for number in numbers) or numbers[0] not in range(-9, 10):
        return tuple(verdicts)
    return tuple(
        replace(verdict, status="wrong", basis="wrong", share=ZERO, mistakes=(), follows=())
        if verdict.reading and verdict.reading.numbers and verdict.status in ("partial", "follow-through")
        else verdict
        for verdict in verdicts
    )


def wrong_answer(typed: Comparison) -> Verdict:
    part, reading = typed.part, typed.reading
    mistakes = {} if part.form in NUMERIC and is_trivial(reading.value) else _recognised(typed)
    off = typed.off()
    basis: Basis
    if mistakes:
        share, basis = max(mistake.credit for mistake in mistakes), "mistake"
    else:
        share, basis = (HALF, "one-slip") if _is_one_slip(typed, off) else (ZERO, "wrong")
    if is_constant(reading.value) or is_trivial(reading.value):
        share = ZERO
    return Verdict(
        part,
        status_for(share),
        basis if share else "wrong",
        share,
        reading=reading,
        mistakes=tuple(mistake.name for mistake in mistakes),
        off=off,
        exact=next(iter(mistakes.values()), typed.with_right_entries_exact()),
    )


def _recognised(typed: Comparison) -> dict[Mistake, Value]:
    """The mistakes that yield the answer, each with the exact value that it yields."""
    found = ((mistake, next(_yielded(typed, mistake), None)) for mistake in typed.part.mistakes)
    return {mistake: value for mistake, value in found if value is not None}


def _yielded(typed: Comparison, mistake: Mistake) -> Iterator[Value]:
    exercise, reading = typed.exercise, typed.reading
    if not mistake.fits:
        yield from filter(typed.equals, mistake.yields(exercise))
        return
    spans = typed.spans(rounding.fine)
    if not mistake.fits(exercise, reading.with_entries(spans)):
        return
    if not reading.rounded:
        yield reading.value
    yield from filter(typed.equals, mistake.yields(exercise))
    # A family's member with an entry that is right up to rounding has that very entry.
    settled = zip(spans, entries(typed.with_right_entries_exact()), entries(typed.key), strict=True)
    spans = tuple(
        exact if exact == right and rounding.contains(span, right) else span for span, exact, right in settled
    )
    if mistake.fits(exercise, reading.with_entries(spans)):
        members = (reading.with_entries(numbers) for numbers in _simple_fractions(spans))
        yield from (value for value in members if typed.equals(value) and mistake.fits(exercise, value))


def _simple_fractions(spans: tuple[Value, ...]) -> Iterator[tuple[Value, ...]]:
    """The decimals as they are, and as fractions over one denominator after another."""
    yield tuple(map(nominal, spans))
    for q in range(1, _LARGEST_DENOMINATOR):
        yield tuple(
            Fraction(round(float(s.value) * q), q) if isinstance(s, Interval) and abs(s.value) < 10**9 else nominal(s)
            for s in spans
        )


def _is_one_slip(typed: Comparison, off: tuple[Value, ...]) -> bool:
    """Whether all but one piece is right, and enough is right to rule out a guess."""
    part, value, key = typed.part, typed.reading.value, typed.key
    if part.form == "matrix" and len(off) == 2:  # one slip shows twice in a symmetric matrix
        (i, j), (k, m) = (divmod(position - 1, len(key)) for position in off)
        return (i, j) == (m, k)
    if len(off) != 1 or part.all_or_nothing or is_unit(value):
        return False
    if part.form in NUMERIC:
        return any(entry != 0 for i, entry in enumerate(entries(key), 1) if i not in off)
    if part.form == "indices":
        return len(value & key) >= 2 and len(value) < len(part.among(typed.exercise))
    if part.form == "conditions":
        return bool(value & key)
    return sum(len(polynomial.terms) for polynomial in entries(key)) >= 4
