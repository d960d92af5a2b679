import doctest
import json
import re

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import kktsheets
from generator.exact.polynomial import reduced
from generator.families.svm.vocabulary import VOCABULARY
from graders.forms import FORMS
from graders.reading import Question, UnreadableAnswer, expressions
from graders.reading.clauses import clauses
from graders.reading.question import Sort
from graders.reading.rewrites import respelled
from graders.reading.short_cut import as_recommended
from tests.support.app import CASES
from tests.support.examples import F
from tests.support.reading import a1, a2, a3, b, half, read, u, v, w1, w2

ROWS = json.loads((CASES / "answers.json").read_bytes())


def expected(row):
    value = row["value"]
    if row["kind"] in ("scalar", "vector"):
        return tuple(map(sympy.sympify, value)) if row["kind"] == "vector" else sympy.sympify(value)
    return value if row["kind"] == "yes-no" else frozenset(value)


@pytest.mark.parametrize("row", ROWS, ids=lambda row: ascii(row["text"][:30]))
def test_cases(row):
    try:
        value = kktsheets.read_answer(row["text"], row["kind"], size=row["size"]).value
    except kktsheets.UnreadableAnswer as refusal:
        assert row["expect"] != "value" or not row["required"]
        assert "A form that works" in str(refusal)
    else:
        assert row["expect"] == "value"
        assert value == expected(row)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("α = 1/18·(5; 3; 2)", "5/18 1/6 1/9"),
        ("$\\lambda^* = \\frac{1}{4}\\left(1,\\,1,\\,0\\right)^\\top$", "1/4 1/4 0"),
        ("α₃ = 0,25; α₁ = ¼, alle anderen 0", "1/4 0 1/4"),
        ("alpha[1] = 1/2\nalpha[2] = 1/3\nalpha[3] = 0", "1/2 1/3 0"),
        ("array([ 2.5e-01, -1.0e+00,  0.0e+00])", "1/4 -1 0"),
        ("[0.   0.25 1.  ]", "0 1/4 1"),
        ("(0,25,0,25,0)", None),
        ("(0,25, 0,5, 1,5)", "1/4 1/2 3/2"),
        ("0,5·(1,3,5)", "1/2 3/2 5/2"),
        ("y1 f(x1) = 1, y2 f(x2) = 3, y3 f(x3) = -½", "1 3 -1/2"),
        ("(1, 2,\n3)", "1 2 3"),
        ("(0,25, 1)", None),
        ("(0,5; 1)", None),
        ("(1, 2, 3) oder (3, 2, 1)", None),
    ],
)
def test_notations_combine(text, value):
    if value:
        assert read(text, "vector", 3).value == F(value)
    else:
        with pytest.raises(UnreadableAnswer):
            read(text, "vector", 3)


@pytest.mark.parametrize(
    "text",
    [
        "2b = -2",
        "b = -1 oder b = 1",
        "b = -1, w = 2",
        "x1 + x2 - 3 = 0",
        "5/18/2026",
        "0.1(6)",
        "\\sqrt[3]{8}",
        "b > 1",
    ],
)
def test_what_could_be_misread_is_refused(text):
    with pytest.raises(UnreadableAnswer):
        read(text, "scalar")


@pytest.mark.parametrize(
    "text",
    [
        "((1, -2), (-2, 5))",
        "[[1,-2],[-2,5]]",
        "1 -2; -2 5",
        "(1,-2;-2,5)",
        "[[ 1 -2]\n [-2  5]]",
        "Q = 1/2 (2, -4; -4, 10)",
        "\\begin{pmatrix}1 & -2 \\\\ -2 & 5\\end{pmatrix}",
        "1 -2\n-2 5",
    ],
)
def test_matrices(text):
    assert read(text, "matrix", 2).value == ((1, -2), (-2, 5))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("W(α) = α₁ + α₂ − ½(8α₂² − 2α₁α₂)", a1 + a2 - 4 * a2 * a2 + a1 * a2),
        ("a1 + 0,5a2^2", a1 + half * a2 * a2),
        ("L = 1/2 ||w||^2 - λ1(2w1 + w_0 - 1)", half * (w1 * w1 + w2 * w2) - a1 * (2 * w1 + b - 1)),
        (
            "\\frac12 w^T w - \\alpha_1 (\\langle w, (1,2) \\rangle + b)",
            half * (w1 * w1 + w2 * w2) - a1 * (w1 + 2 * w2 + b),
        ),
        ("f(x) = -x1*x2 + (x1 + 1)^2", -u * v + (u + 1) ** 2),
        ("f(u, v) = 2uv - v²/2", 2 * u * v - half * v * v),
    ],
)
def test_polynomials(text, value):
    assert read(text, "polynomial", 2).value == value


@pytest.mark.parametrize(
    "text",
    [
        "w1 = 2a2 + 3a3; w2 = 2a2",
        "w = α2(2,2) + α3(3,0)",
        "∂L/∂w1 = w1 - 2α2 - 3α3 = 0, ∂L/∂w2 = w2 - 2α2 = 0",
        "a2 = 0,5 w2\nw1 - w2 = 3 a3",
        "w - (2a2 + 3a3, 2a2) = 0",
    ],
)
def test_equations_in_any_equal_form(text):
    assert reduced(read(text, "equations", 2).value) == reduced([w1 - 2 * a2 - 3 * a3, w2 - 2 * a2])


POINTS = (F("0 0"), F("2 1"), F("-1 3"), F("1 3"))


@pytest.mark.parametrize(
    "text", ["(2, 1), (-1, 3)", "{(2|1); (−1|3)}", "x2 = (2,1) und x3 = (-1,3)", "(2/1), (-1/3)", "[(2,1),(-1,3)]"]
)
def test_points_by_their_coordinates(text):
    assert read(text, "indices", 4, POINTS).value == {2, 3}


def test_a_pair_may_be_two_numbers_or_one_point():
    with pytest.raises(UnreadableAnswer) as refusal:
        read("(1, 3)", "indices", 4, POINTS)
    assert {reading.value for reading in refusal.value.readings} == {frozenset({1, 3}), frozenset({4})}
    assert read("(2, 3)", "indices", 4, POINTS).value == {2, 3}


def test_the_message_points_at_the_place_as_typed():
    with pytest.raises(UnreadableAnswer, match="character 18: “alpha = sqrt 2 \\+ ▸\\* 3”"):
        read("alpha = sqrt 2 + * 3", "scalar")


@pytest.mark.parametrize(
    ("text", "form"),
    [
        ("√" * 900 + "2", "scalar"),
        ("sqrt(" * 30 + "2" + ")" * 30, "scalar"),
        ("-" * 900 + "1", "scalar"),
        ("(9^400)^400", "scalar"),
        ("(√2+√3+√5+√7+√11)^300", "scalar"),
        ("(a1+a2+a3+w1+w2+b)^99", "polynomial"),
    ],
    ids=range(6),
)
def test_limits(text, form):
    with pytest.raises(UnreadableAnswer) as refusal:
        read(text, form, 2)
    assert refusal.value.reason == "limit"


PIECES = [*"0123456789,;.()[]{}+-*/^=√½² \nαw_|<>", "sqrt", "\\frac", "a1", "x2", "b", "sonst 0", "e", "primal"]


@given(
    st.lists(st.sampled_from(PIECES), max_size=14).map("".join),
    st.sampled_from(["scalar", "vector", "matrix", "indices", "polynomial", "equations"]),
)
def test_any_text_is_read_or_refused(text, form):
    try:
        assert read(text, form, 2).value is not None
    except UnreadableAnswer as refusal:
        assert str(refusal)


@pytest.mark.parametrize(
    ("text", "form"), [("5/9 => ||w|| = sqrt(5)/3", "scalar"), ("1,5 -2", "vector"), ("(1,8/-2)", "vector")]
)
def test_each_plausible_reading_is_kept(text, form):
    with pytest.raises(UnreadableAnswer) as refusal:
        read(text, form, 2)
    assert len(refusal.value.readings) == 2


def test_the_examples_in_the_docs():
    docs = CASES.parents[1] / "docs"
    assert doctest.testfile(str(docs / "api.md"), module_relative=False, encoding="utf-8") == (0, 11)
    rows = [
        line for line in (docs / "students.md").read_text(encoding="utf-8").splitlines() if re.match(r"\|.*`", line)
    ]
    forms = ["scalar", "vector", "indices", "conditions", "choice", "matrix", "polynomial", "equations", "line"] * 2
    for row, form in zip(rows, forms, strict=True):
        for example in re.findall("`(.*?)`", row.replace("\\|", "|")):
            assert read(example, form, {"vector": None, "matrix": 2}.get(form, 3)).value is not None


PLAIN_ENTRY = st.builds(
    str.format,
    st.sampled_from(
        [
            *("{0}", "-{0}", "{0}/{1}", "-{0}/{1}", "0{0}/{1}", "sqrt({0})", "-{1}*sqrt({0})/{1}", "sqrt({0})/{1}"),
            *("\\frac{{{0}}}{{{1}}}", "-\\frac{{{1}\\sqrt{{{0}}}}}{{7}}", "\\frac{{\\sqrt{{{0}}}}}{{{1}}}"),
        ]
    ),
    st.integers(0, 120),
    st.integers(1, 120),
)


@given(st.lists(PLAIN_ENTRY, min_size=1, max_size=6), st.sampled_from([", ", "; "]))
def test_the_short_cut_reads_as_the_grammar_does(items, separator):
    for asked in ((items[0], "scalar", None), (f"({separator.join(items)})", "vector", len(items))):
        text, question = asked[0], Question(FORMS[asked[1]].sort, VOCABULARY, asked[2])
        slowly = expressions.read_expression(clauses(respelled(text), question), question)
        assert {as_recommended(text, question)} == set(slowly)


@pytest.mark.parametrize(
    "text", ["(1, 2)", "(1, 2; 3)", "(1,2, 3)", "(1, 2, 3/0)", "(1, 2, 0.5)", "1, 2, 3", "(1/2/3)"]
)
def test_the_short_cut_leaves_all_else_to_the_grammar(text):
    assert not any(
        as_recommended(text, asked)
        for asked in (Question(Sort.VECTOR, VOCABULARY, 3), Question(Sort.SCALAR, VOCABULARY))
    )


def test_only_the_zeros_of_a_sparse_vector_may_be_left_out():
    assert read("a1=6/17; a2=10/17; a5=4/17", "vector", 6).value == F("6/17 10/17 0 0 4/17 0")
    with pytest.raises(UnreadableAnswer, match="Not every entry"):
        read("w1=6/17", "vector", 2)
