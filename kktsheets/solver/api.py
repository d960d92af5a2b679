"""The public functions. Numbers go in as ints, Fractions, strings or arrays, and come out exact."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

from generator.conditions import Violation
from generator.errors import InputError
from generator.exact.rational import rational
from generator.exact.surd import Real, Surd, sqrt
from generator.exact.vectors import N
from generator.families.svm import solver
from generator.families.svm.conditions import Candidate, violations
from generator.families.svm.kind import SvmKind
from generator.families.svm.problem import Polynomial, Problem, make_problem
from generator.families.svm.solver import NotSeparable
from generator.families.svm.vocabulary import VOCABULARY
from generator.render.writer import Writer
from graders.explain import worded
from graders.forms import FORMS
from graders.reading import Question, UnreadableAnswer, read
from graders.reading.values import Reading
from kktsheets.solver.deadline import solve_in_time
from kktsheets.solver.programs import solve_program

__all__ = [
    "InputError",
    "NotSeparable",
    "Polynomial",
    "UnreadableAnswer",
    "check",
    "read_answer",
    "solve",
    "solve_program",
]


@dataclass(frozen=True)
class Solution(solver.Solution):
    @property
    def width(self) -> Any:
        """2/‖w‖ as a SymPy number; infinite where a soft margin has w = 0."""
        import sympy

        return _public(sqrt(4 / self.norm_squared), always_sympy=True) if self.norm_squared else sympy.oo


@dataclass(frozen=True)
class Answer:
    value: Any
    rounded: bool  # it was typed with decimals


def solve(points: Iterable[Any], labels: Iterable[Any], C: object = None, kernel: Polynomial | None = None) -> Solution:
    """The exact optimum, certified by the KKT conditions. Raises NotSeparable with the proof."""
    return Solution(**asdict(solve_in_time(make_problem(points, labels, C, kernel))))


def check(
    points: Iterable[Any],
    labels: Iterable[Any],
    *,
    w: Any = None,
    b: object,
    alpha: Iterable[Any],
    C: object = None,
    kernel: Polynomial | None = None,
) -> list[Violation]:
    """The KKT conditions that (w, b, α) breaks, exactly. Without `w`, it is taken from α."""
    problem = make_problem(points, labels, C, kernel)
    normal = None if w is None else tuple(map(_exact, w if isinstance(w, Iterable) and not isinstance(w, str) else [w]))
    return list(violations(candidate_for(problem, normal, _exact(b), tuple(map(_exact, alpha)))))


def candidate_for(problem: Problem, w: tuple[N, ...] | None, b: N, alpha: tuple[N, ...]) -> Candidate[N]:
    if len(alpha) != problem.size:
        raise InputError(f"alpha has {len(alpha)} entries, but there are {problem.size} points")
    if w is not None and problem.kernel:
        raise InputError("with a kernel there is no w in the input space: leave it out")
    if w is not None and len(w) != problem.dimension:
        raise InputError(f"w has {len(w)} entries, but the points have {problem.dimension} coordinates")
    return Candidate(problem, w, b, alpha)


def read_answer(text: str, kind: str, size: int | None = None) -> Answer:
    """How the grader reads `text`. Raises UnreadableAnswer if there is no reading, or more than one."""
    if kind not in FORMS:
        raise InputError(f"{kind!r} is not a kind of answer; the kinds are {', '.join(FORMS)}")
    reading = read_typed(text, kind, size)
    return Answer(_public(reading.value), reading.rounded)


def read_typed(text: str, kind: str, size: int | None) -> Reading:
    form = FORMS[kind]
    try:
        return read(text, Question(form.sort, VOCABULARY, size))
    except UnreadableAnswer as unreadable:
        raise worded(Writer("en").within(SvmKind.family), form, unreadable) from None


def _exact(number: object) -> Real:
    return read_typed(str(number), "scalar", None).numbers[0].value if "sqrt" in str(number) else rational(number)


def _public(value: Any, always_sympy: bool = False) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_public, value))
    if not (always_sympy or isinstance(value, Surd)):
        return value
    import sympy

    terms = value.terms if isinstance(value, Surd) else [(1, value)]
    return sympy.Add(*(sympy.Rational(c.numerator, c.denominator) * sympy.sqrt(n) for n, c in terms))
