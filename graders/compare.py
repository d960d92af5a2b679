"""Whether a reading is a given value, or any right one, and where it differs."""

from collections.abc import Iterator
from functools import cached_property

from generator.exact.interval import contains, nominal
from generator.values import Value, entries
from graders.forms import form_of
from graders.forms.form import Answer, Form, Tolerance
from graders.reading import rounding


class Comparison(Answer[Value]):
    """One reading of one part, to be compared with the key, with mistakes and with what follows."""

    @cached_property
    def form(self) -> Form[Value]:
        return form_of(self.part)

    def equals(self, value: Value, tolerance: Tolerance = rounding.fine) -> bool:
        return self.value == value or self.form.is_near(self, value, tolerance)

    def optimum(self, tolerance: Tolerance = rounding.fine) -> Value | None:
        """Marking rule 1: the key, or any other value that meets the conditions, if the reading stands for one."""
        return self.key if self.equals(self.key, tolerance) else next(self._others(tolerance), None)

    def off(self) -> tuple[object, ...]:
        """Where many answers are right, only a single entry can be said to be off."""
        if self._is_unique:
            return self.form.off(self)
        positions = range(1, len(self.reading.numbers) + 1)
        return tuple(i for i in positions if next(self._others(rounding.coarse, i), None) is not None)[:1]

    def with_right_entries_exact(self, tolerance: Tolerance = rounding.coarse) -> Value:
        """Marking rule 2: an entry that is right up to rounding counts as the exact value, any other as typed."""
        if not (self.reading.numbers and self.reading.rounded and entries(self.key)):
            return self.value
        nearly = (value for i in range(len(self.reading.numbers)) for value in self._others(tolerance, i + 1))
        pairs = zip(self.spans(tolerance), entries(next(nearly, self.key)), strict=True)
        return self.reading.with_entries(tuple(x if contains(span, x) else nominal(span) for span, x in pairs))

    @cached_property
    def _is_unique(self) -> bool:
        return self.part.is_unique(self.exercise.instance)

    def _others(self, tolerance: Tolerance, but_for: int = 0) -> Iterator[Value]:
        """The other right answers that agree with the typed one, leaving out the entry `but_for`."""
        if self._is_unique:
            return
        spans = [None if i == but_for else span for i, span in enumerate(self.spans(tolerance), 1)]
        for value in self.part.others(self.exercise.instance, spans):
            pairs = zip(spans, entries(value), strict=True)
            if all(span is None or contains(span, entry) for span, entry in pairs) if spans else self.equals(value):
                yield value
