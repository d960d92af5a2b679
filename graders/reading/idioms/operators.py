"""Words and signs that are mathematics: `2 von 65`, `8:√58`, `minus eins`."""

from itertools import takewhile

from graders.reading.idioms.place import Place, Replacement, ends_value, is_whole, point, starts_value, will_start_value
from graders.reading.question import FORMULAS, NUMERIC, Sort
from graders.reading.tokens import MATHS, Token


def colon(p: Place) -> Replacement:
    """`8:√58` divides, and `1: 1/4, 3: 1/2` numbers the entries."""
    if p[1].type not in ("colon", "arrow") or not starts_value(p[2]) or p.question.sort not in NUMERIC:
        return None
    if p[1].type == "arrow":
        is_index = is_whole(p[0]) and p[-1].type not in MATHS and p.question.sort is Sort.VECTOR
        return ([point(p[0], p[0].text)], 1) if is_index and not p.question.naming.signs else None
    heads_item = is_whole(p[0]) and p[-1].type not in ("operator", "relation", "close") and not p[1].spaced
    if heads_item and p.question.sort is not Sort.SCALAR and (p[2].spaced or "." in p[2].text or p[3].text == "/"):
        return ([point(p[0], p[0].text)], 1) if p[2].type != "symbol" or p[-1].type != "word" else None
    numeric = p[0].type == "number" or (p[0].type == "close" and p[-1].type == "number")
    if numeric and (p[2].type != "symbol" or p[2].text == "‖w‖"):
        return [p[0], p[1].turned(*(("operator", "/") if p[1].spaced == p[2].spaced else ("junk", ":")))], 2
    return None


def continued_sum(p: Place) -> Replacement:
    """In a formula, a line that begins with a sign goes on with the one before, unless it is an equation itself."""
    if not (p[0].text == "\n" and p.question.sort in FORMULAS and ends_value(p[-1]) and p[1].text in ("+", "-")):
        return None
    line = takewhile(lambda token: token.type in MATHS, p.tokens[p.at + 1 :])
    starts_anew = any(t.type == "relation" for t in line) and any(t.type == "relation" for t in p.item)
    return None if starts_anew and p.question.sort is Sort.EQUATIONS else ([], 1)


def ratio(p: Place) -> Replacement:
    """`2 von 65`, `2 x 1/3`"""
    sign = {"von": "/", "aus": "/", "of": "/", "in": "/", "by": "/", "x": "*"}.get(p[0].text)
    between = (p[-1].type == "number" or "number" in p[-1]) and p[1].type == "number" and p[0].spaced and p[1].spaced
    return ([p[0].turned("operator", sign)], 1) if sign and between and p.question.sort in NUMERIC else None


def operator_word(p: Place) -> Replacement:
    """`2 durch Wurzel aus 5`, `at most 1`, `5 percent`"""
    infix, prefix, postfix = (p[0].senses.get(kind) for kind in ("infix", "prefix", "postfix"))
    fits = infix in ("..", "+") if p.question.sort is Sort.INDICES else infix != ".."
    fits |= infix == ".." and p.question.sort is Sort.VECTOR and "_" in p[-1].text and "_" in p[1].text  # `α1 bis α3`
    if infix and fits and ends_value(p[-1]) and will_start_value(p[1]):
        return [p[0].turned("operator", infix)], 1
    if postfix and ends_value(p[-1]) and not (p[-1].type == "number" and p[-2].text == "/"):  # not `7/3 squared`
        return [p[0].turned("operator", postfix[0]), *(Token("number", digit) for digit in postfix[1:])], 1
    if not prefix or not will_start_value(p[1]):
        return None
    if prefix == "-" and p.question.sort is Sort.INDICES and p[-1].type != "open":
        return [p[0].meaning(**{"except": ""})], 1
    if prefix == "Σ":
        return ([p[0].turned("sum", prefix)], 1) if p[1].type == "symbol" or not p[1].spaced else None
    if prefix in "≤≥<>≠":
        return None if "filler" in p[0] and not p.question.naming.bound else ([p[0].turned("relation", prefix)], 1)
    return [p[0].turned("operator", prefix)], 1


def sign_as_class(p: Place) -> Replacement:
    """`negative, positive` and `-, +`"""
    naming = p.question.naming
    if p.question.sort is not Sort.VECTOR or (naming.names and not naming.signs):
        return None
    alone = p[0].text in ("+", "-") and (not starts_value(p[1]) or (p[1].text in "+-" and p[1].spaced))
    sign = p[0].text if alone else p[0].senses.get("sign", "")[:1]
    return ([p[0].turned("operator", sign), Token("number", "1")], 1) if sign else None


def number_word(p: Place) -> Replacement:
    """`are zero` and `minus eins` give values, and `the other three` counts. Anywhere else it is not understood."""
    if "number" not in p[0]:
        return None
    led = "is" in p[-1] or p[-1].type != "word" or "item" in p[-1] or ("and" in p[-1] and p[-2].type == "number")
    is_zero = p[0].senses["number"] == "0"
    gives_entries = p.question.sort is Sort.VECTOR and "article" not in p[-1] and p[-1].text != "mostly"
    if is_zero and p[0].text not in ("zero", "null") and not gives_entries:
        return [p[0].meaning(filler="")], 1  # `the zeros stay`, `the sum does not vanish`
    if is_zero or (led and (p[1].type != "word" or "and" in p[1] or "or" in p[1])):
        return [p[0].turned("number", p[0].senses["number"])], 1
    counts = any(kind in t for t in (p[1], p[2]) for kind in ("noun", "item", "items", "of"))
    is_determined = any(kind in t for t in (p[-1], p[-2]) for kind in ("article", "all", "rest"))
    return [p[0].meaning(filler="") if counts or is_determined or p[0].text == "one" else p[0].meaning(changes="")], 1


def word_as_symbol(p: Place) -> Replacement:
    """`2/width`, `max{0, 1}`, and a name of the student's own before `=`"""
    if p[0].type != "word" or p.question.sort not in (*NUMERIC, Sort.POLYNOMIAL):
        return None
    in_formula = any(t.text in ("/", "*", "^") for t in (p[-1], p[1])) or (p[1].text == "(" and not p[1].spaced)
    in_formula |= p[0].text in ("min", "max") and p[1].text == "{"
    in_formula |= (p[-1].text, p[1].text) == ("{", "}") and p[-2].text in ("⊘", "}")
    labels = not p[0].senses and p[1].text == "=" and p[-1].type not in MATHS
    if labels or (in_formula and p[0].senses and p.question.sort in NUMERIC):
        name = p[0].senses.get("noun") or "".join(filter(str.isalpha, p[0].text))
        return [p[0].turned("symbol", name or "?")], 1
    return None
