"""A formula in LaTeX, as instructors write it, as Typst's mathematics."""

import re
from functools import cache

from generator.errors import InputError

_GROUP = r"\s*(\{(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\})*\}|\\[A-Za-z]+|\w)"
_END = r"(?![A-Za-z])"
# What lecture notes define for themselves, as plain amsmath.
_CUSTOMARY = (
    (rf"\\([RNZQC])\1?{_END}", r"\\mathbb{\1}"),
    (rf"\\norm\*?{_END}{_GROUP}", r"\\left\\|\1\\right\\|"),
    (rf"\\abs\*?{_END}{_GROUP}", r"\\left|\1\\right|"),
    (rf"\\arg(min|max){_END}", r"\\operatorname*{arg\\,\1}"),
    (rf"\\(sign|sgn|diag|tr|rank|conv){_END}", r"\\operatorname{\1}"),
    (rf"\\bm{_END}", r"\\boldsymbol"),
    (rf"\\math(ds|bbm){_END}", r"\\mathbb"),
    (rf"(?:\^\{{\\T\}}|\^?\\T{_END})", r"^\\top "),
    (rf"\\gt{_END}", ">"),
    (rf"\\lt{_END}", "<"),
    (rf"\\coloneqq?{_END}", ":="),
    (rf"\\label{_GROUP}|\\(nonumber|notag){_END}|(?<!\\)%.*", ""),
    (rf"\\tag\*?{_GROUP}", r"\\qquad(\1)"),
    (r"\\(begin|end)\{(equation|displaymath)\*?\}", ""),
    (r"\\begin\{alignat\*?\}\{\d\}", r"\\begin{aligned}"),
    (r"\\(begin|end)\{(alignat|align|eqnarray|split|flalign)\*?\}", r"\\\1{aligned}"),
    (r"\\(begin|end)\{(gather|multline)\*?\}", r"\\\1{gathered}"),
)
# What amsmath knows, and tex2typst does not.
_EQUIVALENT = (
    (rf"\\(max|min|sup|inf|det|gcd|Pr|liminf|limsup){_END}", r"\\operatorname*{\1}"),
    (rf"\\(exp|dim|ker|arg|deg|lg|(?:sin|cos|tan)h|arc(?:sin|cos|tan)){_END}", r"\\operatorname{\1}"),
    (rf"\\dots[bc]{_END}", r"\\dots"),
    (rf"\\otimes{_END}", "⊗"),
    (rf"\\odot{_END}", "⊙"),
    (rf"\\(square|Box|qed){_END}", "□"),
    (rf"\\blacksquare{_END}", "■"),
    (rf"\\c?frac{_END}", r"\\tfrac"),
    (r"\{smallmatrix\}", "{matrix}"),
    (rf"\\xrightarrow{_END}{_GROUP}", r"\\overset\1{\\longrightarrow}"),
    (rf"\{{\\(bf|rm|cal){_END}", r"\\math\1{"),
    (r"\\text\{([^{}$]*)\$([^$]+)\$", r"\\text{\1}{\2}\\text{"),
    (r"\\text\{\}|\\!|\$", ""),
    (r"&&", r"&\\quad&"),
    (r"\\left\s*\](.*?)\\right\s*\[", r"]\1["),
    (rf"\\[lr]?Vert{_END}|(?<!\\)\|\|", r"\\|"),
    (rf"\\[lr]vert{_END}", "|"),
    (rf"\\stackrel{_END}", r"\\overset"),
    (rf"\\([Bb]igg?[lrm]?|middle|limits|nolimits|textstyle|scriptstyle|mathrel|mathbin|mathop){_END}", ""),
    (rf"\\(mbox|textrm|textit|textnormal|emph){_END}", r"\\text"),
    (rf"\\textbf{_END}{_GROUP}", r"\\boldsymbol{\\text\1}"),
    (rf"\\boxed{_END}", r"\\underline"),
    # Typst spaces a lone bar as a relation, so pairs are made fences.
    (
        r"(?<!\\left)(?<!\\right)\\\|((?:[^&{}|\\]|\\[^\\|]|\{[^{}|&]*\})+?)(?<!\\right)(?<!\\left)\\\|",
        r"\\left\\|\1\\right\\|",
    ),
    (rf"\\substack{_END}{_GROUP}", r"\\begin{matrix}\1\\end{matrix}"),
    (r"\{gathered\}", "{aligned}"),
    (r"\\\\\[[^\]]*\]", r"\\\\"),
    (rf"\\hspace\*?{_GROUP}", r"\\quad "),
    (r"(\d+)\{,\}(\d+)", r"\\text{\1,\2}"),
    (r"(?<=arg)\\,(?=m)", " "),
)


def _rewritten(tex: str, rules: tuple[tuple[str, str], ...]) -> str:
    for pattern, replacement in rules:
        for _ in range(4):  # one may stand within another
            tex = re.sub(pattern, replacement, tex)
    return tex


def as_amsmath(tex: str) -> str:
    return " ".join(_rewritten(tex, _CUSTOMARY).split())


@cache
def as_typst(tex: str) -> str:
    from tex2typst import tex2typst

    plain = _rewritten(as_amsmath(tex), _EQUIVALENT)
    # Typst has no command for the contents of a group, so a matrix in one is unwrapped.
    plain = re.sub(r"(\\begin\{matrix\})\{(.*?)\}(\\end\{matrix\})", r"\1\2\3", plain)
    try:
        return str(tex2typst(plain, non_strict=False, frac_to_slash=False))
    except ValueError as error:
        raise InputError(
            str(error).partition("\n")[0].removeprefix("Conversion failed: ").replace("token", "command")
        ) from None
