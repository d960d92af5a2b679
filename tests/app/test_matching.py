"""Which exercise of an edited sheet continues which."""

import pytest

from generator.registry import request_from
from kktsheets.store.issued import Entry
from kktsheets.store.matching import matched

ALPHA, KKT, B = ({"kind": kind} for kind in ("find-alpha", "check-kkt", "compute-b"))
EASY, HARD = (ALPHA | {"difficulty": level} for level in ("easy", "hard"))
SETS = {"kind": "choice", "text": "Tick the convex sets", "right": ["balls", "boxes"], "wrong": ["stars", "rings"]}
KERNELS = {"kind": "choice", "text": "Tick the kernals", "right": ["RBF", "linear"], "wrong": ["distance", "minus one"]}
MENDED = KERNELS | {"text": "Tick the kernels"}
WEAK, STRONG, MERCER = (
    {"kind": "text", "marks": 3, "text": text}
    for text in ("Prove weak duality for the SVM.", "Prove strong duality for the SVM.", "What is Mercer's theorem?")
)


def continued(before, after):
    """For each exercise after the edit, its number before it, or 0."""
    issued = enumerate(map(request_from, before), 1)
    entries = [Entry(str(n), each.kind, 1, each.as_set, each.as_issued, n, {}, {}) for n, each in issued]
    return [int(entry.id) if entry else 0 for entry in matched(entries, list(map(request_from, after)))]


@pytest.mark.parametrize(
    ("before", "after", "numbers"),
    [
        ([SETS, KERNELS], [MENDED], [2]),
        ([KERNELS], [SETS, MENDED], [0, 1]),
        ([SETS, KERNELS], [MENDED, SETS | {"text": "Tick all convex sets"}], [2, 1]),
        ([WEAK, STRONG], [STRONG | {"text": "Prove strong duality for an SVM."}], [2]),
        ([EASY, HARD], [HARD | {"size": 6}], [2]),
        ([ALPHA, KKT], [KKT, HARD], [2, 1]),
    ],
)
def test_a_changed_exercise_continues_the_one_it_resembles(before, after, numbers):
    assert continued(before, after) == numbers


@pytest.mark.parametrize(
    ("before", "after", "numbers"),
    [
        ([ALPHA, KKT, ALPHA], [KKT, ALPHA], [2, 3]),
        ([ALPHA, KKT, ALPHA], [ALPHA, KKT], [1, 2]),
        ([ALPHA, ALPHA], [HARD, ALPHA], [1, 2]),
        ([ALPHA, ALPHA], [KKT, ALPHA, ALPHA], [0, 1, 2]),
        ([KKT, ALPHA], [ALPHA, KKT, ALPHA], [0, 1, 2]),
    ],
)
def test_equal_exercises_are_told_apart_by_their_neighbours(before, after, numbers):
    assert continued(before, after) == numbers


@pytest.mark.parametrize(
    ("before", "after", "numbers"),
    [
        ([ALPHA, KKT], [ALPHA, B], [1, 2]),
        ([ALPHA, KKT], [SETS, ALPHA, B], [0, 1, 2]),
        ([WEAK], [MERCER], [1]),
        ([ALPHA, ALPHA], [HARD, HARD], [1, 2]),
        ([ALPHA | {"id": "a"}], [ALPHA | {"id": "b"}], [0]),
    ],
)
def test_another_exercise_takes_the_place_in_which_it_stands(before, after, numbers):
    assert continued(before, after) == numbers


@pytest.mark.parametrize(
    ("before", "after", "numbers"),
    [
        ([ALPHA, KKT], [B], [0]),
        ([EASY, HARD], [ALPHA], [0]),
        ([WEAK, STRONG], [WEAK | {"text": "Prove duality for the SVM."}], [0]),
        ([WEAK, KKT], [KKT, MERCER], [2, 0]),
    ],
)
def test_an_exercise_in_doubt_is_new(before, after, numbers):
    assert continued(before, after) == numbers
