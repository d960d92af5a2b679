"""The examples of the chapter, and exercises on them or on sampled data."""

from collections import defaultdict
from dataclasses import replace
from fractions import Fraction
from itertools import product

from generator.exercise import Exercise
from generator.families.svm.conditions import Candidate
from generator.families.svm.instance import Hidden, NewPoints, Svm
from generator.families.svm.kind import SvmKind
from generator.families.svm.problem import Conventions, make_problem
from generator.families.svm.solver import solve
from generator.marks import split
from generator.registry import KINDS, notation_from, request_from
from generator.render.writer import Writer
from generator.variants import make_exercise, to_json
from graders.forms import form_of

LABELS = [-1, 1, 1]
A = [(0, 0), (2, 2), (3, 0)], LABELS
B = [(0, 0), (2, 2), (4, 4)], LABELS
DEGENERATE = [(0, 0), (2, 2), (4, 0)], LABELS
OBTUSE = [(0, 0), (2, 2), (4, 1)], LABELS
SQUARE = [(0, 0), (0, 2), (2, 0), (2, 2)], [-1, -1, 1, 1]
XOR = [(1, 1), (-1, -1), (1, -1), (-1, 1)], [-1, -1, 1, 1]
DIFFICULTIES = ("easy", "medium", "hard")
NOTATIONS = [
    notation_from({"objective": objective, "margin": margin, "offset": offset})
    for objective, margin, offset in product(("half", "plain"), ("full", "half"), ("plus", "minus"))
]
USUAL, UNUSUAL = NOTATIONS[0], NOTATIONS[-1]
SAMPLED = [name for name, kind in KINDS.items() if kind.is_sampled]
SVM_KINDS = [name for name, kind in KINDS.items() if isinstance(kind, SvmKind)]
WRITER = Writer("en")


def F(text):
    """F("1/2") is a Fraction, F("1/2 3") a tuple of them."""
    values = tuple(map(Fraction, text.split()))
    return values if len(values) > 1 else values[0]


def exercise(kind, data, candidate=None, C=None, kernel=None, hidden=None, new=None, notation=USUAL):
    """`new` are the arguments of NewPoints."""
    problem = replace(make_problem(*data, C, kernel), conventions=Conventions.of(notation))
    posed = (candidate and Candidate(problem, *candidate)) or (new and NewPoints(*new))
    return Exercise(
        KINDS[kind], "medium", Svm(problem, solve(problem), "medium", posed if hidden is None else Hidden(hidden))
    )


def worth(ex, total):
    return replace(ex, issued=split(Fraction(total), ex.marks))


def request(kind, difficulty="medium", data=None, **options):
    own = {"data": {"points": [list(x) for x in data[0]], "labels": list(map(str, data[1]))}} if data else {}
    return request_from({"kind": kind, "difficulty": difficulty, **own, **options})


_DRAWN = defaultdict(list)


def drawn(kind, count=100, difficulty="medium", notation=USUAL, pool="issued", **options):
    """Tests share their draws, however many each takes."""
    wanted, found = request(kind, difficulty, **options), _DRAWN[kind, difficulty, notation, pool, repr(options)]
    found += [make_exercise(wanted, notation, f"{kind} {n}".encode(), pool) for n in range(len(found), count)]
    return found[:count]


def dataset(ex):
    return ex.family.dataset(to_json(ex))


def spelled(ex, part, value):
    return form_of(part).spelled(WRITER.within(ex.family), value)


def in_any_notation(ex, part, value, rng):
    return form_of(part).in_any_notation(WRITER.within(ex.family), part, value, rng)


def keys(ex):
    return {part.name: spelled(ex, part, ex.key(part)) for part in ex.parts}
