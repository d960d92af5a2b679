"""The Moodle quiz, marked by a model of Moodle."""

import base64
import re
from dataclasses import replace
from fractions import Fraction

import pytest
from lxml import etree, html

from generator.exact.interval import contains
from generator.exact.surd import sqrt
from generator.render.writer import Writer
from generator.variants import open_exercise, to_json
from graders.reading import rounding
from graders.reading.values import Number
from kktsheets.course.style import Style
from kktsheets.lms.cloze import NotPosable, pose
from kktsheets.lms.quiz import gap_codes, question_of
from kktsheets.lms.spellings import WIDTH
from kktsheets.lms.weights import SAMPLE, weights
from kktsheets.output.html import fragment
from kktsheets.output.mathjax import with_latex
from tests.support.app import run
from tests.support.examples import SAMPLED, SQUARE, USUAL, A, B, F, exercise, request
from tests.support.moodle_marking import GAP, gaps_in, guessing, score


def part_of(ex, name):
    return next(part for part in ex.parts if part.name == name)


def gaps(ex, part):
    posed = pose(Writer("en").about(ex), ex, part_of(ex, part) if isinstance(part, str) else part)
    return gaps_in("".join(gap.code(1) for gap in posed.gaps()))


def gap_for(key, **changes):
    ex = exercise("compute-b", A)
    (gap,) = gaps(ex, replace(part_of(ex, "b"), key=lambda _: key, mistakes=(), **changes))
    return gap


def all_posed(ex):
    writer = Writer("en").about(ex)
    return {part.name: pose(writer, ex, part) for part in ex.parts if part.is_unique(ex.instance)}


def keys_of(posed):
    return {name: each.keys() for name, each in posed.items()}


def question(ex, language="en", **options):
    style = Style("ML", "Sheet", "sheet", language, USUAL, None)
    return question_of((style, request(ex.kind.name, **options), to_json(ex), [keys_of(all_posed(ex))]))


@pytest.mark.parametrize(
    ("key", "right", "wrong"),
    [
        (F("5/18"), "5/18|5 / 18|+5/18| 0.28 |0,27|.278|0,2777777778", "5|0.3|0.29|-5/18|5/180|0.277/3|0.277e2|"),
        (F("-2/3"), "-2/3|−2/3|–2/3|- 2/3|−2 / 3|-0.67|−0,66|-0.6667", "2/3|-2|-0.7|-0.6|0.67"),
        (F("1/2"), "1/2|0.5|0,5|.5|0,50|0.50000", "1|5|0.51|0.55|0.500*2"),
        (F("2"), "2|+2|2.0|2,00|2.0000", "20|2/3|2.1|2.00/3|2,05|-2"),
        (F("0"), "0|-0|0.0|0,00", "|0.01|0.001|1"),
        (F("2/61"), "2/61|0.033|0,032|0.0328", "0.03|0"),
        (F("100/3"), "100/3|33.3|33,33", "33|34.0"),
        (sqrt(F("18")), "4.24|4,243|4.25|4.2426407|3√2|3*sqrt(2)|sqrt(18)", "18|4|4.3|3+sqrt(2)"),
    ],
)
def test_a_number_is_typed_as_on_the_sheet(key, right, wrong):
    gap = gap_for(key)
    assert [text for text in right.split("|") if gap.share(text) != 1] == []
    assert [text for text in wrong.split("|") if gap.share(text)] == []


@pytest.mark.parametrize("key", [*F("1/3 7/8 1 199/20 13/450 289"), sqrt(F("2")), sqrt(F("99/100"))])
def test_decimals_follow_the_sheets_rule(key):
    gap = gap_for(key)
    for places in range(1, 7):
        cut = int(float(key) * 10**places)
        for digits in range(max(0, cut - 30), cut + 30):
            typed = Number(Fraction(digits, 10**places), Fraction(1, 10**places))
            is_right, share = contains(rounding.fine(typed), key), gap.share(f"{float(typed.value):.{places}f}")
            assert share == is_right if digits in (cut, round(float(key) * 10**places)) else share <= is_right


def test_a_mistake_is_named_only_by_the_whole_answer():
    (width,) = gaps(exercise("margin-width", A), "width")
    assert width.marked("2.68") == (1, "")
    share, why = width.marked("1,34")
    assert (share, "A likely cause" in why) == (0.5, True)
    ex = exercise("find-alpha", B)
    assert [gap.right for gap in gaps(ex, "alpha")] == ["1/4", "1/4", "0"]
    assert not any(why for gap in gaps(ex, "alpha") for _, _, why in gap.choices)
    assert (
        r"\(\alpha \) doubled: \(\left(\frac{1}{2},\frac{1}{2},0\right)\)" in question(ex).fields["generalfeedback"][0]
    )


def test_sets_are_boxes_to_tick():
    (gap,) = gaps(exercise("find-alpha", B), "margin_points")
    ticks = ("x₁ x₂", "x₁", "x₁ x₂ x₃", "none")
    assert [gap.share(frozenset(each.split())) for each in ticks] == [1, 0.5, 0, 0]
    assert gap.marked(frozenset({"x₃"}))[1].startswith("x₃ does not lie on the margin")


def test_yes_or_no_is_a_single_choice():
    gap = gap_for(False, form="yes-no")
    assert (gap.style, gap.right, len(gap.choices)) == ("MULTICHOICE_H", "no", 2)


def test_a_part_with_many_answers_is_left_out():
    ex = exercise("find-alpha", SQUARE)
    with pytest.raises(NotPosable, match="many answers"):
        gaps(ex, "alpha")
    assert [gap.weight for gap in gaps_in(question(ex).fields["questiontext"][0])] == [4000]


def test_a_formula_has_gaps_for_the_terms_that_vanish():
    ex = exercise("lagrangian", A)  # its first point is the origin
    assert [gap.right for gap in gaps(ex, "stationarity_w")] == ["0", "2", "3", "0", "2", "0"]
    shown = GAP.sub("□", html.fromstring(question(ex).fields["questiontext"][0]).text_content())
    terms = re.findall(r"□ \\\((.*?)\\\)", shown.replace("\\alpha ", "α"))
    typed = dict(zip(terms, (gap.right for gap in gaps(ex, "lagrangian")), strict=False))
    assert [typed[term] for term in ("w_{1}^{2}", "w_{1}α_{1}", "w_{1}α_{3}", "α_{1}b")] == ["1/2", "0", "-3", "1"]


def test_vectors_and_matrices_are_grids():
    page = html.fromstring(question(exercise("dual-problem", A)).fields["questiontext"][0])
    matrix, _, alpha = page.findall(".//table[@class='grid']")
    rights = [[gaps_in(cell.text)[0].right for cell in row] for row in matrix.iter("tr")]
    assert rights == [["0", "0", "0"], ["0", "8", "6"], ["0", "6", "9"]]
    assert [len(row) for row in alpha.iter("tr")] == [1, 1, 1]


@pytest.mark.parametrize("language", ["en", "de"])
def test_the_wording_fits_a_quiz(language):
    for kind in ("lagrangian", "check-kkt", "kkt-solve"):
        made = question(open_exercise(request(kind), USUAL, b"", ()), language)
        assert not re.search(
            r"to expand|Ausmultiplizieren|“none”|„keine“|its number\.|Nummer|sheet|Blatt",
            made.fields["questiontext"][0] + made.fields["generalfeedback"][0],
        )


def test_what_can_be_guessed_weighs_little():
    sample = [{"v": [frozenset({Fraction(x)}) for x in (n + 2, 1, n)]} for n in range(SAMPLE)]
    own, constant, zero = weights(sample[0], {"v": Fraction(2)}, sample)["v"]
    assert own + constant + zero == 2000
    assert 0 < constant <= zero < own / 50


def test_the_weights_add_up_to_the_sheets_marks():
    assert (
        sum(gap.weight for gap in gaps_in(question(exercise("compute-b", A), marks=2.5).fields["questiontext"][0]))
        == 2500
    )


@pytest.mark.parametrize("kind", SAMPLED)
def test_guessing_earns_at_most_15_percent_and_the_shape_tells_nothing(kind):
    """Easy variants have the fewest different answers."""
    exercises = [open_exercise(request(kind, "easy"), USUAL, b"quiz %d." % n, ()) for n in range(SAMPLE)]
    posed = list(map(all_posed, exercises))
    sample, marks = list(map(keys_of, posed)), exercises[0].marks
    questions = [gaps_in("".join(gap_codes(each, marks, sample))) for each in posed]
    assert max(guessing(questions, known=questions).values()) <= 0.15
    assert {score(each, [gap.right for gap in each]) for each in questions} == {1}
    assert {sum(gap.weight for gap in each) for each in questions} == {1000 * sum(marks.values())}
    assert len(set(map(len, questions))) == 1
    typed = (gap for each in questions for gap in each if gap.style == "SHORTANSWER")
    assert {max(len(answer) for _, answer, _ in gap.choices) for gap in typed} == {WIDTH}


@pytest.mark.parametrize(
    ("typst", "latex"),
    [
        ("$0 < α_i <= C$", r"\(0&lt;\alpha _{i}\le C\)"),
        ("$ norm(w)^2, quad λ' $", r"\[\| w\| ^{2},\quad \lambda ^{\prime }\]"),
        ("$display(1/2)$", r"\(\displaystyle \frac{1}{2}\)"),
        ("$a + b + c + d + e + f - g$", r"\(a+b+c+d+e+f\)\({}-g\)"),
        ("$root(3, x)$", "<mroot>"),
    ],
)
def test_formulas_become_latex(typst, latex):
    assert latex in with_latex(fragment(Writer("en", target="html").given(title=""), typst))


def test_quiz_of_every_kind(course, monkeypatch):
    monkeypatch.setattr("kktsheets.services.exporting.SAMPLE", 2)
    square = "- kind: find-alpha\n  data: {points: [[0, 0], [0, 2], [2, 0], [2, 2]], labels: [-1, -1, 1, 1]}"
    sheet = course.put(
        "sheets/all.yaml",
        "title: A/B ]]> <i>\nexercises:\n" + "".join(f"- kind: {kind}\n" for kind in SAMPLED) + square,
    )
    said = run("export", sheet, "--to", "moodle-quiz", "--variants", "2")
    assert f"Exercise {len(SAMPLED) + 1} has sampled data" in said
    quiz = etree.parse(course.root / "out" / "all" / "export" / "moodle-quiz" / "all.xml")
    assert [each.get("type") for each in quiz.getroot()] == ["category", "cloze", "cloze"] * (len(SAMPLED) + 1)
    for each in quiz.iterfind("question[@type='cloze']"):
        found = gaps_in(each.findtext("questiontext/text"))
        assert score(found, [gap.right for gap in found]) == 1
        for field in (each.find("questiontext"), each.find("generalfeedback")):
            text = field.findtext("text")
            assert re.findall('@@PLUGINFILE@@/(.*?)"', text) == [file.get("name") for file in field.iter("file")]
            assert not re.search("<math|&#", text)  # an editor would change them
            assert all(formula.isascii() for formula in re.findall(r"\\[(\[].*?\\[)\]]", text))
        assert all(base64.b64decode(file.text).startswith(b"\x89PNG") for file in each.iter("file"))
    assert len(quiz.findall("question/generalfeedback/file")) > len(SAMPLED)
