"""Markdown, and what programs print."""

import re

from graders.reading import lexicon
from graders.reading.rewrites.rule import Rewrite
from graders.reading.tables import TABLE, as_lines

_BRACKETED = r"(?:[^(),]|\((?:[^()]|\([^()]*\))*\))+"

STRUCK = Rewrite("struck through", r"~~[^\s~](?:[^~\n]*[^\s~])?~~(?:, )?", "", ("1, ~~2~~, 3", "1, 3"))

# After a dash, these make it a minus.
_VALUE_WORDS = "|".join(" ".join((lexicon.PREFIX["√"], *lexicon.NUMBERS[1:])).split()).replace("_", " ")
_VALUE = rf"(?:[^\W\d_]{{4,}}\.? ?)?\.?[\d√⊘(]|(?i:{_VALUE_WORDS})(?![^\W\d_])"

MARKUP = (
    Rewrite("bold", r"(?<![\w)\]*])\*\*(?=\S)((?:(?!\*\*).)+?)(?<=\S)\*\*(?!\d)", r"\1", ("= **0.9**", "= 0.9")),
    Rewrite("italics", r"(?<![^\s(])([*_])(?=\(?[^\W\d_]{2})([^*\n]+?)(?<=\S)\1(?!\w)", r"\2", ("*only* 1", "only 1")),
    Rewrite("table", TABLE, as_lines, ("| i | a |\n|---|---|\n| 1 | 5 |\n| 2 | 7 |", "#1: a = 5\n#2: a = 7")),
    Rewrite("heading or quotation", r"(?m)^ *(?:#{2,6}|>) ", "", ("### Result", "Result")),
    Rewrite(
        "bullet",
        rf"(?m)^ *(?:[*•◦▪] +|•|- +(?! |{_VALUE})(?=[^\W\d_]{{4,}}\b|[∂∇#✅❌✓✗]|[^-+*/=\n]+:(?![()])))",
        "",
        ("* x1", "x1"),
    ),
    Rewrite(
        "dashes before numbered entries",
        r"(?m)(?:^ *- +\d+: .*(?:\n|\Z)){2,}",
        lambda m: re.sub(r"(?m)^ *- +", "", m[0]),
        ("- 1: 5\n- 2: 7", "1: 5\n2: 7"),
    ),
    Rewrite(
        "dashes before names",
        r"(?m)(?:^ *- +[^\W\d][^-+*/=\n]*(?:=.*)?(?:\n|\Z)){2,}",
        lambda m: re.sub(r"(?m)^ *- +", "", m[0]),
        ("- a1 = 1\n- a2 = -2", "a1 = 1\na2 = -2"),
    ),
    Rewrite(
        "numbered lines",
        r"(?m)^ *1[.)] +\S.*\n *2[.)] +\S.*(?:\n *[3-9][.)] +\S.*)*",
        lambda m: re.sub(r"(?m)^ *\d[.)] +", "", m[0]),
        ("1. x2\n2. x5", "x2\nx5"),
    ),
)

CODE = (
    Rewrite(
        "echoed input",
        r"(?m)^ *(?:(?:>>> |In ?\[\d+\]:|print\().*\n(?=\s*\S)|> .*\n(?= *\[))",
        "",
        (">>> w @ w\n5", "5"),
    ),
    Rewrite("R's matrix", r"(?m)^(?: *\[,\d\])+ *\n|^\[\d,\]", "", (" [,1] [,2]\n[1,] 4 1", " 4 1")),
    Rewrite("Matlab's comment", r"(?m)(?:^|(?<=[^\d ]) +| {2,})% +(?=[^\W\d])", " # ", ("[1]  % sure", "[1] # sure")),
    Rewrite("Matlab's factor", r"(?s)(1\.0e[-+]\d+ \*) *\n\s*(.*\S)", r"\1(\2)", ("1.0e+03 *\n1 2", "1.0e+03 *(1 2)")),
    Rewrite("attribute", r"\b[a-z]{2,}\.[a-z]+_?(?= ?=)", "result", ("clf.coef_ = 1", "result = 1")),
    Rewrite("prompt", r"(?m)^ *(?:Out ?\[\d+\] ?[:=]|\[1\] +(?=[-\d]))", "", ("Out[14]: 5", " 5")),
    Rewrite(
        "pandas series",
        r"(?m)(?:^\d+ +\S+\n)+(?:Name: \w+, )?dtype: \w+",
        lambda m: "\n".join(re.findall(r"(?m)^\d+ +(\S+)$", m[0])),
        ("0  7\n1  8\ndtype: int64", "7\n8"),
    ),
    Rewrite(
        "array options",
        r",\s*(?:dtype=[\w.']+|grad_fn=<\w+>|device='[\w:]+'|requires_grad=True)",
        "",
        ("([1], dtype=torch.float64)", "([1])"),
    ),
    Rewrite("module", r"\b(?:np|numpy|math|sympy|sp|sym|torch)\.(?=[A-Za-z])", "", ("np.sqrt(5)", "sqrt(5)")),
    Rewrite("rational", r"\b(?:Fraction|Rational)\((-?\d+), ?(\d+)\)", r"(\1/\2)", ("Rational(1, 2)", "(1/2)")),
    Rewrite("equation object", rf"\bEq\(({_BRACKETED}),({_BRACKETED})\)", r"\1 =\2", ("Eq(w1, 2*a1)", "w1 = 2*a1")),
    Rewrite("empty set", r"\bset\(\)", "∅", ("set()", "∅")),
    Rewrite(
        "constructor",
        r"\b(?:array|float(?:32|64)?|int(?:32|64)|tensor|Index|[mM]atrix|vec|c|(?:frozen)?set)\(\s*",
        "(",
        ("array([1])", "([1])"),
    ),
    Rewrite("quoted key", r"(?<!\w)'([^'\n]+)'(?!\w)", r"\1", ("{'a1': 2}", "{a1: 2}")),
    Rewrite("bare decimal point", r"(?<=\d)\.(?= *[\],]| +[-\d][-+\d.e\s]*\]|\))", "", ("[1.  2.]", "[1  2]")),
    Rewrite("subscript in brackets", r"(?<=[^\W\d_])(?<![Ss]qrt)\[(\d+)\]", r"_\1", ("alpha[1]", "alpha_1")),
)
