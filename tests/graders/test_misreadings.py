"""Answers that lie close to another value: each is read as meant, or goes to a person."""

import pytest

from graders.keys import read_part
from graders.reading import Reading
from tests.support.examples import F, drawn

B, W, ALPHA, POINTS = "compute-b.b", "compute-b.w", "find-alpha.alpha", "find-alpha.margin_points"
LINE, CHOICE, BOUNDS = "draw.boundary", "concepts.duality", "smo-step.bounds"
VIOLATED = "check-kkt.violated"


def reading(key, text):
    kind, name = key.split(".")
    (ex,) = drawn(kind, 1)
    return read_part(ex, next(part for part in ex.parts if part.name == name), text)


@pytest.mark.parametrize(
    ("key", "text", "value"),
    [
        (B, "0.5 dp", F("1/2")),
        ("primal.functional", "The values are 9, 8, 6, 31, 7, so the minimum is 6 (at x3).", 6),
        ("primal.distance", "|f(x2)|/||w|| = |2 - 10|/4 = 2", 2),
        (B, "– .25 :)", F("-1/4")),
        (B, "- 1 − 2", -3),
        (B, "[1] -3", -3),
        (POINTS, "[1] 2 4", {2, 4}),
        (W, "[1]  3 -2", (3, -2)),
        (W, "1.0e-03 *\n\n 1\n 2", F("1/1000 2/1000")),
        (W, "(0,1½)", F("0 3/2")),
        (BOUNDS, "0-1,5", F("0 3/2")),
        (BOUNDS, "0,5 – 2", F("1/2 2")),
        (CHOICE, "A and E are true, the others are false.", {1, 5}),
        (CHOICE, "A, C und D stimmen, B und E nicht.", {1, 3, 4}),
        (CHOICE, "A and C are correct. B is wrong because a margin point can have alpha = 0.", {1, 3}),
        (CHOICE, "B and D. A is false since the gap is 0.", {2, 4}),
        (POINTS, "die ersten 3", {1, 2, 3}),
        (VIOLATED, "alle i.O.", set()),
        (CHOICE, "a) c)", {1, 3}),
        (CHOICE, "(A, C)", {1, 3}),
        (VIOLATED, "(b) stationarity in w", {"stationarity-w"}),
        (VIOLATED, "stationarity w/ b", {"stationarity-b"}),
    ],
)
def test_read_as_meant(key, text, value):
    assert reading(key, text).value == value


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("- u − v = 3", "-u - v = 3"),
        ("v = 0.5u + 1 (goes through x2)", "v = 0.5u + 1"),
        ("Parallel dazu durch x4: v = 5/3 u + 11/3", "v = 5/3 u + 11/3"),
        ("It passes through x1 and x5, so v = u/2 + 3/2", "v = u/2 + 3/2"),
        ("5u - 3v = 7 bzw. v = 5/3 u - 7/3", "v = 5/3 u - 7/3"),
    ],
)
def test_a_line_with_a_remark(text, plain):
    assert reading(LINE, text).value == reading(LINE, plain).value


@pytest.mark.parametrize(
    ("key", "text"),
    [
        *((B, text) for text in ("- knapp 3", "neg 3", "3 neg", ",5", "b = +-3", "|-3|", "- approx. 0.5")),
        *((ALPHA, text) for text in ("x1 bis x3: 1", "a1-a3 = 1/2, a4 = 1", "a1-3 = 1/2, a4 = 1")),
        *((POINTS, text) for text in ("2 (x1, x3)", "3 (1, 2, 4)", "1) x2 2) x4", "(1) x2, (2) x4")),
        *((LINE, text) for text in ("P(1|2), r = (3|4)", "w = (1,2), x = (3,4)", "parallel to v = 2u + 1")),
        *((VIOLATED, text) for text in ("primal zulässig, Schlupf verletzt", "primal feasible, dual infeasible")),
        (POINTS, "beide"),
        (POINTS, "1..5 \\ 3"),
        (W, "(– 3/2 – 0,25)"),
        (LINE, "v = u + 1 bzw. v = u - 1"),
        *((CHOICE, text) for text in ("A...C", "b) A, C", "A, C, (D)", "**A** B **C** D E", "A, C, B false")),
        *((CHOICE, text) for text in ("A because it is convex, and C", "A and B are true. B is false")),
        (CHOICE, "A, because it is convex, and the others too"),
        *((POINTS, text) for text in ("es sind 3", "There are only 2.", "es gibt genau 3")),
    ],
)
def test_refused(key, text):
    assert not isinstance(reading(key, text), Reading)


@pytest.mark.parametrize(
    ("key", "text"),
    [
        *((B, text) for text in ("0.4-0.5", "1/2 - 0.5", "(1) -3", "um 3 größer", "Wurzel aus 4+1")),
        *((W, text) for text in ("1 - 3, 2 - 4", "1/3 * 1, 2", "1, 2 / 3", "(1,2) mit 1/3 davor")),
        (ALPHA, "x1 und x3 zusammen 1"),
        *((POINTS, text) for text in ("x2, x1 and x3 are large", "x2, x1 und x3 passen")),
        ("kkt-solve.active", "Only the second one, g1 and g3 hold strictly."),
        (VIOLATED, "[x] slackness\n[ ] primal feasibility"),
        (VIOLATED, "primal +, dual -"),
        ("primal.constraints", "- w1 − b ≥ 1\n- w2 − b ≥ 1"),
    ],
)
def test_what_may_be_meant_otherwise_cannot_lose_marks_unseen(key, text):
    assert reading(key, text).is_loose
