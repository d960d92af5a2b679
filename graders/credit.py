"""What a wrong answer still earns: for a known mistake or a single slip, but never for a guess."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import Any

from generator.exact.interval import Interval, contains, nominal
from generator.exact.rational import HALF, ZERO
from generator.exact.vectors import Reals, Spans
from generator.part import Mistake
from generator.values import Value, entries
from graders.compare import Comparison
from graders.forms.effort import is_constant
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
    if part.credit:
        share = part.credit(typed.exercise.instance, reading.value)
        return Verdict(part, status_for(share), "counted", share, reading=reading, off=typed.off())
    is_trivial = typed.form.is_trivial(reading.value)
    mistakes = {} if reading.numbers and is_trivial else _recognised(typed)
    off = typed.off()
    basis: Basis
    if mistakes:
        share, basis = max(mistake.credit for mistake in mistakes), "mistake"
    else:
        share, basis = (
            (HALF, "one-slip") if not part.all_or_nothing and typed.form.is_one_slip(typed, off) else (ZERO, "wrong")
        )
    if is_constant(reading.value) or is_trivial:
        share = ZERO
    # Where little else is right, a coarse decimal is not known to stand for anything.
    exact = typed.with_right_entries_exact(rounding.coarse if share else rounding.fine)
    return Verdict(
        part,
        status_for(share),
        basis if share else "wrong",
        share,
        reading=reading,
        mistakes=tuple(mistake.name for mistake in mistakes),
        off=off,
        exact=next(iter(mistakes.values()), exact),
    )


def _recognised(typed: Comparison) -> dict[Mistake[Any, Value], Value]:
    """The mistakes that yield the answer, each with the exact value that it yields."""
    found = ((mistake, next(_yielded(typed, mistake), None)) for mistake in typed.part.mistakes)
    return {mistake: value for mistake, value in found if value is not None}


def _yielded(typed: Comparison, mistake: Mistake[Any, Value]) -> Iterator[Value]:
    instance, reading = typed.exercise.instance, typed.reading
    if not mistake.fits:
        yield from filter(typed.equals, mistake.yields(instance))
        return
    spans = typed.spans(rounding.fine)
    if not mistake.fits(instance, spans):
        return
    if not reading.rounded:
        yield reading.value
    yield from filter(typed.equals, mistake.yields(instance))
    # A family's member with an entry that is right up to rounding has that very entry.
    settled = zip(spans, entries(typed.with_right_entries_exact()), entries(typed.key), strict=True)
    spans = tuple(exact if exact == right and contains(span, right) else span for span, exact, right in settled)
    if mistake.fits(instance, spans):
        yield from (
            value for value in _simple_fractions(spans) if typed.equals(value) and mistake.fits(instance, value)
        )


def _simple_fractions(spans: Spans) -> Iterator[Reals]:
    """The decimals as they are, and as fractions over one denominator after another."""
    yield tuple(map(nominal, spans))
    for q in range(1, _LARGEST_DENOMINATOR):
        yield tuple(
            Fraction(round(float(s.value) * q), q) if isinstance(s, Interval) and abs(s.value) < 10**9 else nominal(s)
            for s in spans
        )
