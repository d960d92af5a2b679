"""Parts as Moodle's cloze gaps, posed so that Moodle marks them faithfully.

Moodle's numerical gap reads 1/2 as 1, and 0,5 as 5. So every gap here is a text gap for a whole number,
the numerator over a stated denominator, or a list of boxes to tick.
"""

import html
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from markupsafe import Markup

from generator.exact.polynomial import Monomial, Poly, reduced
from generator.exact.surd import Surd
from generator.exact.vectors import denominator
from generator.exercise import SETS, Exercise, Mistake, Part, Value, entries
from generator.families.svm.conditions import HARD_MARGIN
from generator.render import formula
from generator.render.plain import plain
from generator.render.writer import Writer

_WEIGHT_PER_MARK = 24
_MAX_DENOMINATOR = 1000
_SYMBOLS = {
    "alpha": "α_{}",
    "w": "w_{}",
    "slacks": "ξ_{}",
    "margins": "y_{0} f(x_{0})",
    "f": "f(z_{})",
    "classes": "y(z_{})",
}


@dataclass(frozen=True)
class Gap:
    before: Markup  # Typst
    code: str  # Moodle's
    after: Markup = Markup()  # noqa: RUF009 - immutable


class NotPosable(Exception):
    """Moodle could not mark this part faithfully."""


def gaps(writer: Writer, exercise: Exercise, part: Part) -> list[Gap]:
    if part.name == "alpha" and not exercise.solution.alpha_unique:
        raise NotPosable("many α are optimal")
    if part.name in ("b", "slacks") and not exercise.solution.b_unique:
        raise NotPosable("many b are optimal")
    key = part.key(exercise)
    wrong = [
        (mistake, value) for mistake in part.mistakes for value in list(mistake.yields(exercise))[:3] if value != key
    ]
    writer = writer.given(part=part)
    if part.form in SETS:
        return [_boxes(writer, exercise, part, wrong)]
    labels, numbers = _pieces(writer, part, key, [value for _, value in wrong])
    right = numbers(key)
    assert right is not None
    known = [(mistake, value, found) for mistake, value in wrong if (found := numbers(value))]
    unit = denominator(right)
    if unit > 100 * _MAX_DENOMINATOR:
        raise NotPosable("its denominator is too large to work with")
    for _, _, found in known:  # a common denominator lets the known mistakes be typed, too
        if (common := denominator([Fraction(1, unit), *found])) <= min(_MAX_DENOMINATOR, 4 * denominator(right)):
            unit = common
    weight = max(1, round(part.marks * _WEIGHT_PER_MARK / len(right)))
    after = writer.math(f"slash {unit}") if unit > 1 else Markup()
    return [
        Gap(label, _whole_number(weight, right[i] * unit, _by_value(writer, known, i, unit)), after)
        for i, label in enumerate(labels)
    ]


Numbers = Callable[[Value], list[Fraction] | None]


def _pieces(writer: Writer, part: Part, key: Value, wrong: Sequence[Value]) -> tuple[list[Markup], Numbers]:
    """A label for each gap, and the function that gives a value's number in each."""
    if part.form == "polynomial":
        terms = _monomials([key, *wrong])
        return [writer.say("quiz.coefficient", term=term) for term in terms], lambda p: [
            p.coefficient(*m) for m in terms
        ]
    if part.form == "equations":
        pivots = [equation.variables[0] for equation in reduced(key)]
        terms = [m for m in _monomials([*key, *entries(tuple(wrong))]) if m and m[0] not in pivots]

        def solved(system: Value) -> list[Fraction] | None:
            rows = reduced(system)
            fitting = [row.variables[:1] for row in rows] == [[pivot] for pivot in pivots]
            return [-row.coefficient(*term) for row in rows for term in terms] if fitting else None

        return [writer.say("quiz.solved", pivot=(pivot,), term=term) for pivot in pivots for term in terms], solved
    if part.name == "width":
        return [writer.say("quiz.square")], lambda width: _rational([width * width])
    if part.form == "matrix":
        pairs = [(i, j) for i in range(len(key)) for j in range(i, len(key))]
        return [writer.say("quiz.entry", i=i + 1, j=j + 1) for i, j in pairs], lambda m: [m[i][j] for i, j in pairs]
    if part.form == "scalar":
        return [writer.say(f"label.{part.name}")], lambda value: _rational([value])
    symbol = _SYMBOLS.get(part.name)
    places = range(1, len(key) + 1)
    return [
        writer.math(symbol.format(i) + " =") if symbol else writer.say("quiz.component", i=i) for i in places
    ], _rational


def _rational(values: Sequence[Value]) -> list[Fraction] | None:
    return None if any(isinstance(value, Surd) for value in values) else list(values)


def _monomials(polynomials: Sequence[Poly]) -> list[Monomial]:
    return formula.in_order({monomial for polynomial in polynomials for monomial in polynomial.terms})


def _by_value(
    writer: Writer, known: Sequence[tuple[Mistake, Value, list[Fraction]]], i: int, unit: int
) -> dict[Fraction, tuple[Fraction, str]]:
    """For each wrong number in gap i, its share of the marks and its feedback."""
    causes: dict[Fraction, dict[str, tuple[Mistake, Value]]] = {}
    for mistake, value, numbers in known:
        causes.setdefault(numbers[i] * unit, {})[mistake.name] = mistake, value
    alone = all(len(numbers) == 1 for _, _, numbers in known)  # one entry of a vector does not prove a mistake
    return {
        number: (max(m.credit for m, _ in found.values()) * alone, _feedback(writer, list(found.values())))
        for number, found in causes.items()
        if number.denominator == 1 and number
    }


def _feedback(writer: Writer, causes: Sequence[tuple[Mistake, Value]]) -> str:
    lines = [writer.given(answer=value).lines(f"mistake.{mistake.name}") for mistake, value in causes]
    return plain(
        writer.say(
            "quiz.mistake", titles=[each[0] for each in lines], checks=list(dict.fromkeys(each[2] for each in lines))
        )
    )


def _spellings(number: Fraction) -> Iterator[str]:
    for sign in ("-", "−", "–", "- ") if number < 0 else ("", "+") if number else ("", "+", "-"):
        for ending in ("", ".0", ",0", ".00", ",00"):
            yield f"{sign}{abs(number)}{ending}"


def _whole_number(weight: int, right: Fraction, wrong: Mapping[Fraction, tuple[Fraction, str]]) -> str:
    choices = [f"%100%{text}" for text in _spellings(right)]
    for number, (credit, feedback) in wrong.items():
        if number != right:
            choices += [
                f"%{credit * 100}%{text}#{_escaped(feedback)}"
                for text in (str(number), *[f"−{-number}"] * (number < 0))
            ]
    # A box is as wide as its longest choice, which would hint at the answer.
    return f"{{{weight}:SHORTANSWER:{'~'.join(choices)}~%0%{'?' * 10}}}"


def _boxes(writer: Writer, exercise: Exercise, part: Part, wrong: Sequence[tuple[Mistake, Value]]) -> Gap:
    key = part.key(exercise)
    members: Sequence[Value] = HARD_MARGIN if part.form == "conditions" else range(1, len(part.among(exercise)) + 1)
    choices = []
    for member in members:
        label = (
            writer.say(f"condition.{member}") if part.form == "conditions" else writer.math(f"{part.letter}_{member}")
        )
        feedback = ""
        if member not in key:
            causes = [(mistake, value) for mistake, value in wrong if member in value]
            feedback = (
                plain(writer.say(f"off.{part.name}", i=member, answer={member}))
                + " "
                + (_feedback(writer, causes) if causes else "")
            )
        # One wrong tick cancels all right ones, so that ticking everything does not pay.
        choices.append(
            f"%{f'{100 / len(key):.5f}' if member in key else -100}%{_escaped(plain(label))}"
            + f"#{_escaped(feedback)}" * bool(feedback)
        )
    missed = [(mistake, value) for mistake, value in wrong if not value]
    choices.append(
        f"%{-100 if key else 100}%{plain(writer.say('none'))}"
        + (f"#{_escaped(_feedback(writer, missed))}" if missed else "")
    )
    style = "MULTIRESPONSE" if part.form == "conditions" else "MULTIRESPONSE_H"
    return Gap(Markup(), f"{{{round(part.marks * _WEIGHT_PER_MARK)}:{style}:{'~'.join(choices)}}}")


def _escaped(text: str) -> str:
    """Text as HTML inside a gap. Moodle decodes entities once before it stores it."""
    replacements = {"&": "&#38;", "}": "\\}", "#": "\\#", "~": "&#126;"}
    stored = html.escape(text.strip(), quote=False).replace("\\", "&#92;")
    return "".join(replacements.get(character, character) for character in stored)
