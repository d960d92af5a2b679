"""Marking rule 4: whether a wrong answer is an attempt that one can go on from, or an invention that saves the work."""

import re
from fractions import Fraction

from generator.exact.rational import HALF, ONE, ZERO
from generator.exact.surd import Surd
from graders.compare import Comparison
from graders.forms.effort import is_unit
from graders.verdict import Verdict

_WORKING = re.compile(r"[\d)] ?[-+−*·:/] ?\(?[-−]?\d[^=,;]{0,80}=")
_WORD, _FEW_WORDS = re.compile(r"[^\W\d_]{3,}"), 3


def footing(typed: Comparison, verdict: Verdict) -> Fraction:
    """The share that a part earns by following from this answer. The verdict's own is that of the answers before it."""
    if verdict.status == "correct":
        return ONE
    is_attempt = bool(verdict.follows) or verdict.basis in ("coarse", "carried") or _is_attempt(typed, verdict)
    if not is_attempt or typed.form.is_trivial(typed.value):
        return ZERO
    return min(verdict.footing, HALF if typed.part.forbidden(typed.exercise.instance, typed.value) else ONE)


def _is_attempt(typed: Comparison, verdict: Verdict) -> bool:
    if is_unit(typed.value) and not is_unit(typed.key):
        return False
    if verdict.share and (verdict.mistakes or verdict.basis == "one-slip"):
        return True
    if isinstance(typed.key, Surd) and isinstance(typed.value, Fraction) and typed.value.denominator <= 2:
        return False  # a round number in place of a root
    eases = typed.part.eases(typed.exercise.instance, typed.value)
    if eases is None:
        return bool(verdict.mistakes) or typed.form.is_attempt(typed)
    return not eases


def shows_working(typed: str) -> bool:
    """`(5 - 2)/(3 - 1) = 3/2` is no invention, however round its result; nor is one that is reasoned in words."""
    return bool(_WORKING.search(typed)) or len(set(_WORD.findall(typed))) > _FEW_WORDS
