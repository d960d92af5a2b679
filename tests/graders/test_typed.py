"""Answers as people type them with no guide: what a tutor reads is read, and nothing typed is dropped."""

import json
import re
from random import Random

import pytest

from graders.answer_file import parse_answer_file
from graders.judge import judge
from graders.keys import Slots, read_part
from graders.marks import mark
from graders.reading import Reading, rewrites
from tests.support.examples import A, F, exercise, in_any_notation, keys, spelled
from tests.support.typed import FOLDER, exercise_of, is_as_meant, judged


@pytest.mark.parametrize(("name", "most"), [("parts.json", 0.03), ("more-parts.json", 0.04), ("prose.json", 0.13)])
def test_little_goes_to_review_and_nothing_is_misread(name, most):
    rows = judged(name)
    read = [(row, verdict) for row, _, verdict in rows if verdict.reading]
    assert [row["typed"] for row, v in read if not is_as_meant(v.reading, v.part.form, row["meant"])] == []
    assert sum(verdict.status == "review" for _, _, verdict in rows) <= most * len(rows)


@pytest.mark.parametrize("name", ["parts.json", "probes.json"])
def test_marks_are_those_that_a_tutor_gives(name):
    def is_deserved(row, verdict):
        if row["deserves"] in ("full", "follow-through"):
            return verdict.share == 1 or (row["deserves"], verdict.status) == ("follow-through", "follow-through")
        return verdict.share < 1 and not (row.get("group") == "invented" and verdict.share)

    assert [(row["key"], row["typed"]) for row, _, verdict in judged(name) if not is_deserved(row, verdict)] == []


@pytest.mark.parametrize(
    "rewrite",
    [
        rewrites.STRUCK,
        rewrites.UMLAUT,
        *rewrites.RAISED,
        *rewrites.LATEX,
        *rewrites.MARKUP,
        *rewrites.CODE,
        *rewrites.SYMBOLS,
    ],
    ids=lambda rewrite: rewrite.name,
)
def test_each_rewrite_does_what_its_example_shows(rewrite):
    before, after = rewrite.example
    assert rewrite(before) == after != before


def edits(text, rng):
    """One digit, sign or symbol changed, added or removed, where that makes it say something else."""
    places = [found.start() for found in re.finditer(r"(?<![\d.,])[1-9]\d*(?![\d.,]?\d)", text)]
    for at in rng.sample(places, min(3, len(places))):
        yield text[:at] + str(int(text[at]) % 9 + 1) + text[at + 1 :]
        yield text[:at] + "7" + text[at:]
        yield text[: at + 1] + rng.choice(["q", "§", "^2+1", "/3", "+9"]) + text[at + 1 :]
    for sign in list(re.finditer(r"[-−](?=[\d\\(½¼⅓])", text))[:2]:
        yield text[: sign.start()] + "+" + text[sign.end() :]


FRAMES = ["{}", "{} (checked)", "Ich erhalte {}, weil es so sein muss.", "So we get **{}**", "Answer: {} ✓", "${}$"]


@pytest.mark.parametrize("sheet", ["week01", "week02", "week03"])
def test_one_edit_within_a_value_changes_the_reading_or_has_it_refused(sheet):
    rng, tried = Random(sheet), 0
    for course, student in (("de", "1001"), ("de", "1004"), ("en", "2002"), ("en", "2005")):
        for ex in (exercise_of(course, sheet, student, number) for number in range(1, 5)):
            for part in ex.parts:
                for frame in FRAMES if part.form != "conditions" else FRAMES[:4]:  # where a tick says "holds"
                    value = in_any_notation(ex, part, ex.key(part), rng)
                    reading = read_part(ex, part, frame.format(value))
                    assert isinstance(reading, Reading), frame.format(value)
                    for edited in edits(value, rng) if "≈" not in value else ():
                        other, tried = read_part(ex, part, frame.format(edited)), tried + 1
                        assert not isinstance(other, Reading) or other.value != reading.value, frame.format(edited)
    assert tried > 1000


LINES = [
    *("5", "-1", "+ 2", "- 3", "= 7", "* 2", "/ 3", "1, 2", "(1, 2)", "x3", "und 4", "a2 = 5", "w1 = 0", "b = 9", ")"),
    *("Viele Grüße", "Gruppe 3", "Probe: 1 + 1 = 2", "duale Zulässigkeit", "none", "?", "keine Ahnung", "---", "# 7"),
    *("1a = 3", "Aufgabe 2", "(b) 5", "4.widht = 2", "=> 3", "also 4", "- a1 (w1 + 1)", "12.01.2027", "sonst 0", "²"),
    *("width = 1", "alpha_2 = 1/6", "| 1 | 2 |", "Name: Test Person", "", "3.b", "% 5", "so b = 4", "x", "^2", "1)"),
]


@pytest.mark.parametrize("sheet", ["week01", "week02", "week03"])
def test_no_further_line_makes_a_right_answer_wrong_or_blank(sheet):
    exercises, rng = [exercise_of("de", sheet, "1003", number) for number in range(1, 5)], Random(sheet)
    slots = Slots(exercises)
    key = [f"{n}.{p.name} = {spelled(ex, p, ex.key(p))}" for n, ex in enumerate(exercises, 1) for p in ex.parts]
    for line in LINES:
        for at in rng.sample(range(1, len(key) + 1), 6):
            file = parse_answer_file("\n".join([*key[:at], line, *key[at:]]), slots)
            marked = mark(exercises, file.answers, file.doubts, {})
            assert {each.verdict.status for row in marked for each in row} <= {"correct", "review"}, (key[at - 1], line)


@pytest.mark.parametrize("sheet", ["week01", "week02", "week03"])
def test_answers_that_were_written_to_mislead_get_their_marks_or_a_tutor(sheet):
    mismarked = []
    for row in (row for row in json.loads((FOLDER / "traps.json").read_bytes()) if row["sheet"] == sheet):
        exercises = [exercise_of(row["course"], sheet, "1001", number) for number in range(1, 5)]
        lines = {
            f"{n}.{p.name}": f"{n}.{p.name} = {spelled(ex, p, ex.key(p))}"
            for n, ex in enumerate(exercises, 1)
            for p in ex.parts
        } | {row["key"]: row["lines"]}
        file = parse_answer_file("\n".join(lines.values()), Slots(exercises))
        marked = mark(exercises, file.answers, file.doubts, {})
        verdict = dict(zip(lines, (each.verdict for parts in marked for each in parts), strict=True))[row["key"]]
        if verdict.status != "review" and (verdict.share == 1) != row["right"]:
            mismarked.append(row["lines"])
    assert mismarked == []


@pytest.mark.parametrize(
    ("text", "basis"),
    [("b ist 7", "wrong"), ("Ergebnis – 7", "prose"), ("7, jeweils durch 2", "prose"), ("-1, laut Buch", "exact")],
)
def test_only_a_plain_answer_loses_marks_unseen(text, basis):
    assert judge(exercise("compute-b", A), {"b": text})[1].basis == basis


def test_a_formula_goes_on_in_a_line_that_begins_with_a_sign():
    ex = exercise("dual-problem", A)
    whole = keys(ex)["dual"]
    assert judge(ex, {"dual": whole.replace(" - ", "\n- ").replace(" + ", "\n  + ")})[1].status == "correct"


@pytest.mark.parametrize(
    "line", ["- `1.width` = 6/√5", "(1.width) = 6/√5", "=> width = 6/√5", "2/‖w‖ = 6/√5", "| 1.width | 6/√5 |"]
)
def test_a_decorated_key_starts_its_own_answer(line):
    file = parse_answer_file(f"1.norm_w_squared = 5/9\n{line}", Slots([exercise("margin-width", A)]))
    assert (file.answers, file.doubts) == ({"1.norm_w_squared": "5/9", "1.width": "6/√5"}, {})


@pytest.mark.parametrize("line", ["γ = 6/√5", "# 1.width = 6/√5", "die Breite ist dann 2,68", "2/√(5/9) = 2.68"])
def test_a_line_that_may_be_another_answer_leaves_no_blank(line):
    file = parse_answer_file(f"1.norm_w_squared = 5/9\n{line}", Slots([exercise("margin-width", A)]))
    assert line in file.doubts["1.width"].texts


def test_an_answer_in_another_parts_box_leaves_no_blank():
    w, b = judge(exercise("compute-b", A), {"b": "w = (2/3, 1/3), b = -1"})
    assert (w.status, w.basis, b.status) == ("review", "elsewhere", "correct")


def reading(kind, name, text, **given):
    ex = exercise(kind, A, **given)
    found = read_part(ex, next(part for part in ex.parts if part.name == name), text)
    return found.value if isinstance(found, Reading) else found.reason


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("b", "also ist b = 1 - 2 = -1, weil x2 auf dem Rand liegt", F("-1")),
        ("b", "4, not 3", F("4")),
        ("b", "5/4 (1.25)", F("5/4")),
        ("b", "1/2 (4 + 9)", F("13/2")),
        ("b", "1/2 (4)", "ambiguous"),
        ("b", "3, also 4", "ambiguous"),
        ("b", "3 (eigentlich 4)", "ambiguous"),
        ("b", "3 oder 4", "hedge"),
        ("b", "3 (falsch)", "retracted"),
        ("b", "w1 = 3", "other"),
        ("b", "2b = -2", "unsolved"),
        ("b", "b ≤ 3", "no-value"),
        ("b", "half of 3", "operation"),
        ("b", "3, aber negativ", "operation"),
        ("b", "thrice 3", "word"),
        ("b", "5/2 = 2.5a", "symbol"),
        ("width", "roughly 1.37", F("1.37")),
        ("width", "‖w‖ = 2, so the width is 1", F("1")),
        ("width", "‖w‖ = 2", "other"),
        ("alpha", "a2=5/8 a3=29/16 rest 0", F("0 5/8 29/16")),
        ("alpha", "1/4 for x2 and 1/2 for x3", F("0 1/4 1/2")),
        ("alpha", "Punkt 1 und 3 bekommen je 0,5", F("1/2 0 1/2")),
        ("alpha", "the first two are 1, the last is 2", F("1 1 2")),
        ("alpha", "a1 = 1/4, s2 = 1/2", "incomplete"),
        ("alpha", "a1 = 1/4, a3", "symbol"),
        ("alpha", "x1 has 1/4 and x3 the same", "incomplete"),
        ("alpha", "(1, 2, 3), wobei a1 = 5", "twice"),
        ("margin_points", "x1 und x2 liegen auf dem Rand, x3 dagegen nicht", {1, 2}),
        ("margin_points", "x1 ✓, x2 ✗, x3 ✓", {1, 3}),
        ("margin_points", "x1 and x2 are not on the margin", "which-points"),
        ("margin_points", "α1 > 0, α9 > 0", "points"),
        ("margin_points", "all but 3", {1, 2}),
        ("margin_points", "1, 2 are on the margin and 3 is outside", {1, 2}),
        ("margin_points", "1, ~~2~~, 3", {1, 3}),
        ("margin_points", "1, 2 and the one at the top", "which-points"),
        ("alpha", "alle 0 bis auf a1 = 2 und a3 = 1", F("2 0 1")),
        ("alpha", "x1 (2/3) und x3 (7/3)", F("2/3 0 7/3")),
        ("b", "-5/2 statt 5/2", F("-5/2")),
        ("b", "5/2 oops, sign", "retracted"),
        ("b", "7/3 squared", "operation"),
        ("margin_points", "1, also 3", "which-points"),
    ],
)
def test_prose_is_read_or_refused_for_its_true_reason(name, text, expected):
    assert reading("solve-svm", name, text) == expected


def test_references_take_over_the_students_own_answer():
    ex = exercise("support-vectors", A, new=((F("9 9"),), (1,), 4))
    answers = {"margin_points": "1, 3", "support_vectors": "wie (a) ohne x3", "deletions": "same as before"}
    assert [v.reading.value for v in judge(ex, answers)[:3]] == [{1, 3}, {1}, {1}]
    assert judge(ex, {"support_vectors": "wie (a)"})[1].unreadable.reason == "reference"


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("A1 = a2 + a3", "correct"),
        ("lamda1 = μ2 + L3", "correct"),
        ("A1 = a1 - a2 - a3", "wrong"),
        ("q1 = a1 - a2 - a3", "review"),
        ("Σ a_i y_i = 0", "review"),
    ],
)
def test_an_unknown_name_is_never_zero(text, status):
    assert judge(exercise("lagrangian", A), {"stationarity_b": text})[2].status == status
