"""The many spellings of signs, norms and derivatives."""

from graders.reading.rewrites.rule import Rewrite

_SIGNS = {
    "**": "^",
    "==": "=",
    ":=": "=",
    "=!": "=",
    "!=": "≠",
    "=/=": "≠",
    "<=": "≤",
    ">=": "≥",
    "+-": "±",
    "+/-": "±",
}
_BY = r"([A-Za-z])(?:_?(\d+|[ijk]))?"

SYMBOLS = (
    Rewrite("shorthand for with", r"\bw/(?= [^\W\d])", "with", ("stationarity w/ b", "stationarity with b")),
    Rewrite("name of an old value", r"(?<=[^\W\d_])_\{?(old|alt)\b\}?", r" \1", ("b_old = 3", "b old = 3")),
    Rewrite("R's assignment", r" <- ", " = ", ("a <- 1", "a = 1")),
    Rewrite("what is maximised over", r"\b(max|min) *_(?:\{[^{}]*\}|\w)", r"\1 ", ("max_α W", "max  W")),
    Rewrite(
        "number of places",
        r"(?i)\(?(?:\b(?:to|auf) )?\b(?<!\d[.,/])\d ?(?:d\.? ?p|s\.? ?f|decimal places|nachkommastellen)\b\.?\)?",
        "",
        ("0.25 (2dp)", "0.25 "),
    ),
    Rewrite("counting from one", r"\b1-(?:based|indexed|basiert|indiziert)\b", "", ("[2] # 1-based", "[2] # ")),
    Rewrite("arrow", r"<?(?:=+|-+)>", "→", ("a => b", "a → b")),
    Rewrite(
        "two signs for one",
        r"\*\*|=/=|=[= ]*=|:=|=!|!=|<=|>=|\+/-|^\+-",
        lambda m: _SIGNS.get(m[0], "="),
        ("2**3 != 1", "2^3 ≠ 1"),
    ),
    Rewrite("index in braces", r" ?_ ?[{(] ?(\w+) ?[})]", r"_\1", ("α_{1}", "α_1")),
    Rewrite(
        "star of the optimum",
        r"\^ ?(?:\*|\{ ?\* ?\})|(?:(?<=[^\W\d])|(?<=[^\W\d]\d))\*(?= ?(?:[=,;:)|‖→]|$)| [^\W\d]{3})",
        "",
        ("b* = 1", "b = 1"),
    ),
    Rewrite("transposed", r"\^ ?(?:T|t(?![^\W\d])|\{ ?[Tt] ?\})|(?<=[)\]])(?:'|\.?T\b)", " ", ("(1, 2)^T", "(1, 2) ")),
    Rewrite("norm", r"(?:‖|\|\|?) ?[wW] ?(?:‖|\|\|?)(?:_2|2(?=\^))?|(?i:norm)\(w\)", "‖w‖", ("||w||_2", "‖w‖")),
    Rewrite(
        "absolute value",
        r"(?<![\w)\]|])(?<![\w)\]|] )\|([-+*/()\d. ]*\d[) ]*)\|(?= ?[/=}])",
        r"(√((\1)^2))",
        ("|2 - 5|/4", "(√((2 - 5)^2))/4"),
    ),
    Rewrite("square without its sign", r"(?<=‖w‖)2\b", "^2", ("‖w‖2", "‖w‖^2")),
    Rewrite(
        "derivative",
        rf"(?i)[∂d] ?L ?/ ?[∂d] ?{_BY}\b|⊘\{{ ?[∂d] *L ?\}} ?\{{ ?[∂d] *{_BY} ?\}}|[∇∂]_?\{{? ?{_BY}\}}? *L\b",
        lambda m: "∂" + "_".join(filter(None, m.groups())),
        ("dL/dw1", "∂w_1"),
    ),
    Rewrite(
        "arguments of a function",
        r"\b([LWFfq]|[gh](?:_?\d)?) ?\( ?[^\W\d]\w*(?:[,;] *[^\W\d]\w*)+ ?\)(?= ?=)",
        r"\1",
        ("L(w, b) =", "L ="),
    ),
    Rewrite(
        "gradient",
        r"(?:∇|\b(?:[Nn]abla|[Gg]rad(?:ient)?)\b) ?([fgh])(?:_?(\d|[ij]))?(?![^\W\d])",
        lambda m: " ∂" + "_".join(filter(None, m.groups())),
        ("grad f", " ∂f"),
    ),
    Rewrite(
        "formula of a distance",
        r"\|(f ?\(\w+\)|b|w_?0)\|(?= ?/ ?(?:\|\|w\|\||‖w‖) ?=)",
        r"\1",
        ("|f(x2)|/||w|| =", "f(x2)/||w|| ="),
    ),
    Rewrite("set at a point", r"\b([AIJ]) ?\( ?x ?\)(?= ?= ?[{∅])", r"\1", ("A(x) = {2}", "A = {2}")),
    Rewrite("angle brackets", r"(?<![\w)])<(?! )([^<>=]*[,;|][^<>=]*)(?<! )>", r"⟨\1⟩", ("<w, x>", "⟨w, x⟩")),
    Rewrite("more digits to come", r"(?<=\d)\.\.\.+(?! ?\d)", "", ("0.857...", "0.857")),
    Rewrite("smiley", r"(?<!\S)(?:[:;]-?[()DP/]|\^\^|xD)(?!\S)", "", ("3 :)", "3 ")),
)
