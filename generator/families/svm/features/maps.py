"""A feature map is a few polynomials in the coordinates u, v and t."""

import re
from collections.abc import Sequence
from fractions import Fraction
from math import prod
from typing import TypeAlias

from generator.errors import InputError
from generator.exact.polynomial import Monomial, Poly
from generator.exact.vectors import Vector
from generator.families.svm.letters import COORDINATES
from generator.render import formula

FeatureMap: TypeAlias = tuple[Poly, ...]
MAX_DEGREE = 4
_NAMES = dict(zip(("u", "v", "t", "x1", "x2", "x3", "x"), (*COORDINATES, *COORDINATES, COORDINATES[0]), strict=True))
_POWER = r"\*? ?([uvt]|x[123]?)(?:\^(\d))? ?"
_TERM = re.compile(rf"([-+]) ?(\d{{1,6}}(?:/[1-9]\d{{0,5}}|\.\d{{1,6}})?)? ?((?:{_POWER})*)")


def feature_from(text: str) -> Poly:
    """A sum of terms such as `u^2 - 2 u v + 1/2`, with x1 for u and x2 for v as well."""
    tidy = " ".join(text.lower().replace("**", "^").replace("²", "^2").replace("−", "-").replace("_", "").split())
    terms: list[tuple[Monomial, Fraction]] = []
    for term in re.split(r"(?=[-+])", tidy if tidy.startswith(("+", "-")) else f"+{tidy}")[1:]:
        if len(text) > 200 or not (found := _TERM.fullmatch(term)) or not (found[2] or found[3]):
            raise InputError(f"`{text[:40]}` is not a sum of terms in u, v and t; write it like `u^2 - 2 u v + 1`")
        factors = [_NAMES[name] for name, power in re.findall(_POWER, found[3]) for _ in range(int(power or 1))]
        terms.append((tuple(sorted(factors)), Fraction(found[1] + (found[2] or "1"))))
    if not 1 <= (feature := Poly.of(terms)).degree <= MAX_DEGREE:
        raise InputError(f"`{text[:40]}` must have a degree from 1 to {MAX_DEGREE}")
    return feature


def map_from(texts: Sequence[str]) -> FeatureMap:
    return tuple(map(feature_from, texts))


def as_text(phi: FeatureMap) -> list[str]:
    return list(map(formula.polynomial, phi))


def image(phi: FeatureMap, x: Sequence[Fraction]) -> Vector:
    at = dict(zip(COORDINATES, x, strict=False))
    return tuple(sum((c * prod(at[v] for v in m) for m, c in each.terms.items()), Fraction()) for each in phi)


def _maps(*texts: str) -> tuple[FeatureMap, ...]:
    return tuple(map_from(text.split(",")) for text in texts)


ON_A_LINE = _maps("u, u^2", *(f"{k} u, u^2 {slope:+d} u" for k in (1, 2, 3) for slope in range(-6, 7) if slope))
SIMPLE = _maps("u, v^2", "v, u^2", "u, u v", "v, u v", "u^2, v^2", "u^2, u v", "v^2, u v")
MIXED = _maps(
    *(f"{first}, {second}" for first in ("u + v", "u - v") for second in ("u v", "u^2 + v^2", "u^2 - v^2")),
    "u v, u^2 - v",
    "u v, v^2 + u",
)
