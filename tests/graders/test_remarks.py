"""Words around a value, and words in place of one."""

import pytest

from generator.exact.polynomial import reduced
from graders.reading import UnreadableAnswer, is_blank
from graders.reading.question import Sort
from tests.support.examples import F
from tests.support.reading import a2, a3, read, u, v, w1, w2


@pytest.mark.parametrize(
    "text",
    [
        "dL/dw1 = 0 => w1 = 2a2 + 3a3; dL/dw2 = 0 => w2 = 2a2",
        "w1 = 2a2 + 3a3 sowie w2 = 2a2",
        "(1) w1 = 2a2 + 3a3; (2) w2 = 2a2",
        "w1: w1 - 2a2 - 3a3 = 0; w2: w2 - 2a2 = 0",
        "es gilt w1 - 2a2 = 3a3, also w1 = 2a2 + 3a3\nw2 = 2a2",
        "s.t. w1 = 2a2 + 3a3, w2 = 2a2, a_i >= 0",
    ],
)
def test_words_and_labels_around_equations_swallow_no_term(text):
    assert reduced(read(text, "equations", 2).value) == reduced([w1 - 2 * a2 - 3 * a3, w2 - 2 * a2])


@pytest.mark.parametrize("text", ["keineswegs a1 + a2 = a3", "sum a_i y_i = 0", "q3 = a1 + a2", "w1 = a1 (2)"])
def test_equations_with_unknown_words_are_refused(text):
    with pytest.raises(UnreadableAnswer):
        read(text, "equations", 2)


@pytest.mark.parametrize(
    ("text", "form", "value"),
    [
        ("(0,2/0,6)", "vector", F("1/5 3/5")),
        ("(-0,8/-2)", "vector", F("-4/5 -2")),
        ("-0,8 -2", "vector", F("-4/5 -2")),
        ("(0,1/2)", "vector", F("0 1/2")),
        ("+, -", "vector", (1, -1)),
        ("(-0.8, -2) ✓", "vector", F("-4/5 -2")),
        ("-4/25 ≠ 0", "scalar", F("-4/25")),
        ("0,4 (mit x5)", "scalar", F("2/5")),
        ("51/7 (a5 = 17/14)", "scalar", F("51/7")),
        ("2 (sqrt 4)", "scalar", 4),
        ("#SV/n = 2/19 ≈ 10,5 %", "scalar", F("2/19")),
        ("2 + b = 1 => b = -1", "scalar", -1),
        ("2/sqrt(6.25) = 0.8", "scalar", F("4/5")),
        ("Punkt 1 liegt auf dem Rand", "indices", {1}),
        ("alle außer x1", "indices", {2}),
        ("dual feasibility (alpha2 < 0)", "conditions", {"dual-feasibility"}),
        ("|3·(-1) - 8|/sqrt(16)", "scalar", F("11/4")),
        ("\\frac{|-20|}{8}", "scalar", F("5/2")),
        ("min{24; 11; 13} = 11", "scalar", 11),
        ("\\eta = \\num{0,025}", "scalar", F("1/40")),
        ("(-0{,}1\\overline{6}; 1.\\overline{18})", "vector", F("-1/6 13/11")),
        ("(2|-3)/4", "vector", F("1/2 -3/4")),
        ("A is false, while B is true.", "choice", {2}),
        ("Wahr ist meiner Meinung nach B.", "choice", {2}),
        ("\\textbf{A} u. \\textbf{B} (geraten)", "choice", {1, 2}),
        ('prim. Zul., Stationarit\\"at in $w$', "conditions", {"primal-feasibility", "stationarity-w"}),
        ("I think A and B are both true", "choice", {1, 2}),
        ("max x^2 - xy", "polynomial", u * u - u * v),
    ],
)
def test_remarks_and_school_notation(text, form, value):
    assert read(text, form, 2).value == value


@pytest.mark.parametrize(
    ("form", "size", "text", "same_as"),
    [
        ("indices", 5, "x2, x3 u. x4", "2, 3, 4"),
        ("indices", 5, "x_2,x_3,x_4 (da y*f(x)=1)", "2, 3, 4"),
        ("conditions", None, "Stationarität bzgl. b (Summe ist nicht 0)", "stationarity in b"),
        ("conditions", None, "Stationarität (w und b)", "stationarity in w, stationarity in b"),
        ("conditions", None, "Stationarität in b, alle anderen sind erfüllt", "stationarity in b"),
        ("conditions", None, "dual feasibility; the others hold", "dual feasibility"),
        ("scalar", None, "1/6 > 0", "1/6"),
        ("scalar", None, "ebenfalls 53/32", "53/32"),
        ("vector", 3, "i=1: 1, i=3: 4/3, i=2: 2", "(1, 2, 4/3)"),
        ("vector", 3, "(1,1,4/3) alle >= 1", "(1, 1, 4/3)"),
        ("vector", 2, "<1, 0>", "(1, 0)"),
        ("matrix", 3, "9 -9 -3 / -9 25 -9 / -3 -9 10", "(9, -9, -3; -9, 25, -9; -3, -9, 10)"),
        ("equations", 2, "a1 = a2 + a3 (und alle a ≥ 0)", "a1 = a2 + a3"),
        ("equations", 2, "a1 = a2 + a3 mit a_i >= 0", "a1 = a2 + a3"),
        ("equations", 2, "a1 - a2 - a3 = 0 => 2a2 + 2a3 = 2a1", "a1 = a2 + a3"),
    ],
)
def test_remarks_that_change_nothing(form, size, text, same_as):
    assert read(text, form, size).value == read(same_as, form, size).value


@pytest.mark.parametrize(
    ("form", "text"),
    [
        ("conditions", "duale Zulässigkeit und alle anderen sind erfüllt"),
        ("conditions", "Zulässigkeit erfüllt, alle anderen verletzt"),
        ("conditions", "duale Zulässigkeit (und primal, da 1/2 < 1)"),
        ("indices", "x1, x2 (auch x3, da yf = 1)"),
        ("choice", "A but C"),
        ("choice", "A and B are both false"),
        ("scalar", "min{24; 11; 13}"),
        ("scalar", "b > 0"),
        ("scalar", "1 > 0.5"),
    ],
)
def test_remarks_that_could_change_the_meaning_are_refused(form, text):
    with pytest.raises(UnreadableAnswer):
        read(text, form)


@pytest.mark.parametrize(
    "text",
    [
        *("", " ?? ", "Keine Ahnung!", "no idea", "dunno", "b = ?", "-", "weiß nicht"),
        *("hab ich nicht hinbekommen", "Sorry keine Zeit mehr", "Didn’t get this one", "no time, sorry"),
        *("I did not manage this part, sorry.", "didnt get this far", "hab ich nicht rausbekommen"),
    ],
)
def test_blanks(text):
    assert is_blank(text, Sort.SCALAR)


@pytest.mark.parametrize("text", ["keine", "-", "0", "sorry, none", "did not get 0"])
def test_what_may_be_an_answer_is_not_blank(text):
    assert not is_blank(text, Sort.CONDITIONS)


@pytest.mark.parametrize("dash", ["-", "–", "−"])
@pytest.mark.parametrize(
    "text",
    [
        "1:48",
        "1 : 48",
        "8:√58",
        "sqrt(5)/2",
        "Wurzel 5",
        "Wurzel aus 5",
        "etwa 0,5",
        "Rational(1, 2)",
        "drei",
        " 1:48",
        "ca. 0,5",
        "(1+2):4",
    ],
)
def test_a_dash_before_a_value_is_never_a_bullet(dash, text):
    assert read(f"{dash} {text}", "scalar").value == -read(text, "scalar").value
