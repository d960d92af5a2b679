"""Marking rule 4: whether a wrong answer is an attempt that one can go on from, or an invention that saves the work."""

from fractions import Fraction

from generator.exact.rational import HALF, ONE, ZERO
from graders.compare import Comparison
from graders.forms.effort import is_unit
from graders.verdict import Verdict


def footing(typed: Comparison, verdict: Verdict) -> Fraction:
    """The share that a part earns by following from this answer. The verdict's own is that of the answers before it."""
    if verdict.status == "correct":
        return ONE
    is_attempt = bool(verdict.follows) or verdict.basis in ("coarse", "carried") or _is_attempt(typed, verdict)
    if not is_attempt or typed.form.is_trivial(typed.value):
        return ZERO
    return min(verdict.footing, HALF if typed.part.forbidden(typed.exercise.instance, typed.value) else ONE)


def _is_attempt(typed: Comparison, verdict: Verdict) -> bool:
    if is_unit(typed.value):
        return False
    if verdict.mistakes or verdict.basis == "one-slip":
        return True
    eases = typed.part.eases(typed.exercise.instance, typed.value)
    return typed.form.is_attempt(typed) if eases is None else not eases
