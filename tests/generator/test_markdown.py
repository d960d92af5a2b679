"""An instructor's Markdown and LaTeX."""

import unicodedata

import pytest

from generator.errors import InputError
from generator.render.markdown import from_markdown
from generator.render.plain import plain
from generator.render.typeset import typeset
from tests.support.app import pdf_text


def shown(text):
    """With plain letters, and no spaces."""
    return "".join(unicodedata.normalize("NFKC", pdf_text(typeset(from_markdown(text, "de")))).split())


FORMULAS = {
    r"\frac{1}{2} ||w||^2 + \frac12": "12‖w‖2+12",
    r"\begin{alignat}{2} a &= b && \text{für $i$ fest} \end{alignat}": "a=bfürifest",
    r"{\bf w}\T x \xrightarrow{n} \sqrt{\hat b}": "w⊤xn⟶√b̂",
    r"\lVert w \rVert^2 \gt 0": "‖w‖2>0",
    r"\norm{w}_2 \lt \abs{b}": "‖w‖2<|b|",
    r"x \in \R^d, \bm{w}^\top x": "x∈Rd,w⊤x",
    r"\argmin_w \max_\alpha \operatorname{sign}(b)": "argminwmaxαsign(b)",
    r"\big\langle w, x_i \big\rangle \stackrel{!}{=} 1": "⟨w,xi⟩!=1",
    r"\sum\limits_{\substack{i \\ j}} a/b": "∑ija/b",
    r"0{,}5 + 0.5 \coloneqq 1 \label{one}": "0,5+0.5≔1",
    r"\text{für } \xi \ge 0": "fürξ≥0",
    r"\{1, \dots, n\} \setminus [0, 1)": "{1,...,n}∖[0,1)",
}


@pytest.mark.parametrize("tex", FORMULAS)
def test_formulas_as_lecture_notes_have_them(tex):
    assert sorted(shown(f"${tex}$").replace("≔", ":=")) == sorted(FORMULAS[tex].replace("≔", ":="))


@pytest.mark.parametrize(
    "text",
    [
        "$$a = b$$",
        r"\[a = b\]",
        r"\(a = b\)",
        "\\begin{align*}\na &= b\n\\end{align*}",
        "$$\na\n= b\n$$",
        "\\begin{equation} a = b \\end{equation}",
    ],
)
def test_each_way_to_open_a_formula(text):
    assert shown(text) == "a=b"


def test_text_stays_text():
    assert shown(r'#read("x") <b> @a \$5 `$x$` "so" [a](answer:1.b)') == "#read(„x“)<b>@a$5$x$„so“a"


def test_prose_as_tex_users_type_it():
    assert shown(r"z.\,B. 2*3*4") == "z.B.2*3*4"


@pytest.mark.parametrize("text", ["a <!-- $x\ny --> b", "a\n  % x\nb", "<!-- x -->\na b\n%x", "$$a\n% x\nb$$"])
def test_comments_are_left_out(text):
    assert (shown(text), "x" in plain(from_markdown(text, "en"))) == ("ab", False)


def test_a_per_cent_sign_is_no_comment():
    assert shown(r"5 % 6% $7$ % \% (in %) `a % b`") == "5%6%7%%(in%)a%b"


def test_lists_tables_and_emphasis():
    text = "**A** \\emph{b}\n\n1. c\n2. d\n\n| e | f |\n|---|---|\n| $g_1$ | $h_2$ |"
    assert shown(text) == "Ab1.c2.defg1h2"


def test_in_plain_text_a_formula_stays_latex():
    assert plain(from_markdown(r"*Find* $\alpha_1$.", "en", inline=True)) == r"Find $\alpha_1$."


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (r"$\foo{x}$", "foo"),
        (r"$\E x$", "E"),
        (r"$\frac{1}{2$", "Unmatched"),
        ("$a = b", "no partner"),
        (r"\alpha", "outside"),
        ("Find $b$ % it is 3", "may be a comment"),
        ("Find b. <!-- it is 3", "may be a comment"),
    ],
)
def test_what_cannot_be_set_is_never_set_as_something_else(text, why):
    with pytest.raises(InputError, match=why):
        shown(text)
