"""Whether a reading is a given value, and where it differs."""

from collections import Counter
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from generator.exact.interval import ends, nominal
from generator.exact.polynomial import Monomial, Poly, reduced
from generator.exact.surd import Surd
from generator.exact.vectors import ONE, ZERO, Real, Vector
from generator.exercise import FORMULAS, NUMERIC, Exercise, Part, Value, entries
from generator.families.svm.conditions import holds
from generator.families.svm.mistakes.plane import offsets
from generator.families.svm.parts import claimed
from generator.families.svm.solver import optimal_alpha_within
from graders.reading import Reading, rounding
from graders.reading.values import Number

Tolerance = Callable[[Number], Real]


class Term(NamedTuple):
    """A coefficient that is off. With both 0, the whole equation for that unknown is missing."""

    monomial: Monomial
    typed: Fraction
    right: Fraction
    equation: Poly | None = None  # as typed, at the first term that is off in it


class Comparison:
    """One reading of one part, to be compared with the key, with mistakes and with what follows."""

    def __init__(self, exercise: Exercise, part: Part, reading: Reading) -> None:
        self.exercise, self.part, self.reading = exercise, part, reading
        self._spans: dict[Tolerance, tuple[Real, ...]] = {}

    @cached_property
    def key(self) -> Value:
        return self.part.key(self.exercise)

    def spans(self, tolerance: Tolerance) -> tuple[Real, ...]:
        if tolerance not in self._spans:
            self._spans[tolerance] = tuple(map(tolerance, self.reading.numbers))
        return self._spans[tolerance]

    def equals(self, value: Value, tolerance: Tolerance = rounding.fine) -> bool:
        if self.reading.value == value:
            return True
        if self.part.form in NUMERIC:
            return self.reading.rounded and all(map(rounding.contains, self.spans(tolerance), entries(value)))
        if self.part.form not in FORMULAS:
            return False
        # With every unknown still there, nothing was substituted, and two roundings could cancel two slips.
        if self.part.form == "polynomial" and self.reading.rounded and self.reading.value.variables == value.variables:
            return not any(self._terms_off(self.reading.value, value, tolerance))
        typed, wanted = self._canonical(self.reading.value), self._canonical(value)
        pairs = zip(typed, wanted, strict=False)
        return len(typed) == len(wanted) and not any(any(self._terms_off(p, q, tolerance)) for p, q in pairs)

    def optimum(self, tolerance: Tolerance = rounding.fine) -> Value | None:
        """Marking rule 1: the key, or any other value that meets the conditions, if the reading stands for one."""
        exercise, name = self.exercise, self.part.name
        if self.equals(self.key, tolerance):
            return self.key
        if name == "b" and not exercise.solution.b_unique:
            least, most = exercise.solution.b_interval
            nearest = min(most, max(least, self.reading.value))
            return nearest if self.equals(nearest, tolerance) else None
        if name == "slacks" and not exercise.solution.b_unique:
            slacks = (tuple(claimed(exercise, {"b": b}).xi) for b in self._optimal_offsets())
            return next((xi for xi in slacks if self.equals(xi, tolerance)), None)
        if name != "alpha" or exercise.solution.alpha_unique:
            return None
        if holds(claimed(exercise, {name: self.reading.value})):
            return self.reading.value
        return self._optimal_alpha(tolerance) if self.reading.rounded else None

    def with_right_entries_exact(self) -> Value:
        """Marking rule 2: an entry that is right up to rounding counts as the exact value, any other as typed."""
        if self.part.form not in NUMERIC or not self.reading.rounded:
            return self.reading.value
        off = self.off()
        right = entries((self._has_many_alphas and off and self._optimal_alpha(rounding.coarse, off[0])) or self.key)
        pairs = zip(self.spans(rounding.coarse), right, strict=True)
        return self.reading.with_entries(tuple(x if rounding.contains(span, x) else nominal(span) for span, x in pairs))

    @property
    def _has_many_alphas(self) -> bool:
        return self.part.name == "alpha" and not self.exercise.solution.alpha_unique

    def _optimal_offsets(self) -> list[Real]:
        """Each b that one of the typed slacks stands for, brought into the optimal interval."""
        problem, (least, most) = self.exercise.problem, self.exercise.solution.b_interval
        shifts = problem.signed(problem.conventions.sign * xi for xi in self.reading.value)
        return [min(most, max(least, b - shift)) for b, shift in zip(offsets(self.exercise), shifts, strict=True)]

    def _optimal_alpha(self, tolerance: Tolerance, but_for: int = 0) -> Vector | None:
        """Some optimal α that agrees with the typed one, leaving out the entry `but_for`."""
        spans = [
            (ZERO, None) if i == but_for else map(_rational, ends(s)) for i, s in enumerate(self.spans(tolerance), 1)
        ]
        lows, highs = zip(*spans, strict=True)
        return optimal_alpha_within(self.exercise.optimum, lows, highs)

    def off(self) -> tuple[Value, ...]:
        """What differs from the key: positions from 1, members of a set, or terms."""
        if self._has_many_alphas:
            return tuple(i for i in range(1, len(self.key) + 1) if self._optimal_alpha(rounding.coarse, i))[:1]
        value, form = self.reading.value, self.part.form
        if form in NUMERIC:
            pairs = zip(self.spans(rounding.coarse), entries(self.key), strict=True)
            return tuple(i for i, (span, right) in enumerate(pairs, 1) if not rounding.contains(span, right))
        if form == "polynomial":
            return tuple(self._terms_off(value, self.key, rounding.coarse))
        if form == "equations":
            return tuple(term for equation in self.key for term in self._nearest(equation))
        return tuple(sorted(value ^ self.key)) if isinstance(value, frozenset) else ()

    def _canonical(self, value: Value) -> tuple[Poly, ...]:
        polynomials = (value,) if isinstance(value, Poly) else value
        if self.part.modulo:
            equation = self.part.modulo(self.exercise)
            first = equation.variables[0]
            polynomials = tuple(p.substitute({first: equation.solved_for(first)}) for p in polynomials)
        return polynomials if isinstance(value, Poly) else reduced(polynomials)

    def _terms_off(self, typed: Poly, right: Poly, tolerance: Tolerance) -> Iterator[Term]:
        for monomial in {**right.terms, **typed.terms}:
            mine, theirs = typed.coefficient(*monomial), right.coefficient(*monomial)
            step = _last_place(mine) if self.reading.rounded else None
            if mine != theirs and not rounding.contains(tolerance(Number(mine, step)), theirs):
                yield Term(monomial, mine, theirs)

    def _nearest(self, equation: Poly) -> list[Term]:
        """The differences to whichever typed equation comes closest, at that equation's own scale."""
        attempts = []
        for typed in self.reading.value:
            if len(self.key) == 1 or equation.variables[0] in typed.variables:
                ratios = Counter(typed.terms[m] / c for m, c in equation.terms.items() if m in typed.terms)
                scale = ratios.most_common(1)[0][0] if ratios else ONE
                terms = self._terms_off(typed, equation * scale, rounding.coarse)
                attempts.append([term if i else term._replace(equation=typed) for i, term in enumerate(terms)])
        return min(attempts, key=len, default=[Term((equation.variables[0],), ZERO, ZERO)])


def _rational(number: Real) -> Real:
    return number.approximation() if isinstance(number, Surd) else number


def _last_place(coefficient: Fraction) -> Fraction:
    places = next((k for k in range(9) if 10**k % coefficient.denominator == 0), 0)
    return Fraction(1, 10**places) if places else ZERO
