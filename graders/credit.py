"""What a wrong answer still earns: for a known mistake or a single slip, but never for a guess."""

from dataclasses import replace
from fractions import Fraction

from generator.exact.interval import nominal
from generator.exact.polynomial import Poly
from generator.exact.vectors import HALF, ZERO
from generator.exercise import NUMERIC, Mistake, Value, entries
from graders.compare import Comparison
from graders.reading import rounding
from graders.verdict import Basis, Verdict, status_for


def without_luck(verdicts: list[Verdict]) -> tuple[Verdict, ...]:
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


def wrong_answer(typed: Comparison) -> Verdict:
    part, reading = typed.part, typed.reading
    mistakes = [] if part.form in NUMERIC and is_trivial(reading.value) else _recognised(typed)
    off = typed.off()
    basis: Basis
    if mistakes:
        share, basis = max(mistake.credit for mistake in mistakes), "mistake"
    else:
        share, basis = (HALF, "one-slip") if _is_one_slip(typed, off) else (ZERO, "wrong")
    if _is_constant(reading.value) or is_trivial(reading.value):
        share = ZERO
    names = tuple(mistake.name for mistake in mistakes)
    return Verdict(
        part, status_for(share), basis if share else "wrong", share, reading=reading, mistakes=names, off=off
    )


def _recognised(typed: Comparison) -> list[Mistake]:
    exercise, mistakes = typed.exercise, typed.part.mistakes
    found = [m for m in mistakes if not m.fits and any(map(typed.equals, m.yields(exercise)))]
    if families := [m for m in mistakes if m.fits]:
        spans = typed.reading.with_entries(typed.spans(rounding.fine))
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


def is_trivial(value: Value) -> bool:
    """Zero throughout, or an empty set. A single number 0 is an ordinary answer."""
    if isinstance(value, Poly):
        return not value.degree
    if isinstance(value, frozenset):
        return not value
    return isinstance(value, tuple) and all(not nominal(entry) for entry in entries(value))


def _is_constant(value: Value) -> bool:
    numbers = [entry for entry in entries(value) if isinstance(entry, Fraction)]
    return len(numbers) > 2 and len(set(numbers)) == 1
