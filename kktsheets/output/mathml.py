"""MathML made fit for a page. Browsers neither break a formula nor take it into a heading's or a label's name."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from xml.etree.ElementTree import Element, ParseError, fromstring, tostring

from markupsafe import Markup

_LONG = 20  # characters across, about half the width of a phone
_SHORTEST_PIECE = 4
_MOST_NAMED = 5  # characters of a number, or of a letter with its index
_RELATIONS, _SIGNS, _SEPARATORS = frozenset("=≈≠<>≤≥⇒⟹⇔⟺"), frozenset("+−"), frozenset(",;")
_NAMEABLE = {"math", "mrow", "msub", "mi", "mn", "mo", "mtext"}
Row = Sequence[Element]


def for_pages(body: str) -> Markup:
    return Markup(re.sub("(<math.*?</math>)([,.;:]?)", lambda found: _fitted(*found.groups()), body, flags=re.DOTALL))


def _fitted(source: str, stop: str) -> str:
    """`stop` is the punctuation after it, which must not begin a line."""
    try:
        math = fromstring(source)
    except ParseError:  # as with a picture in it: it is HTML, which need not be XML
        return source + stop
    if _width(math) > _LONG:
        return _in_pieces(math, stop) or source + stop
    if _width(math) <= _MOST_NAMED and {each.tag for each in math.iter()} <= _NAMEABLE:
        math.set("aria-label", unicodedata.normalize("NFKC", _name(math)))
        return _written(math) + stop
    return source + stop


def _name(element: Element) -> str:
    return (element.text or "") + (" " if element.tag == "msub" else "").join(map(_name, element))


def _width(element: Element) -> int:
    """Roughly, in characters."""
    if element.tag in ("mfrac", "mtable", "munder", "munderover"):
        return max(map(_width, element), default=0)
    return len(element.text or "") + sum(map(_width, element))


def _in_pieces(math: Element, stop: str) -> str | None:
    """Several formulas side by side. A line breaks before a relation if that is enough, and else before a sign."""
    is_block = math.get("display") == "block"
    sides = [_cut(side, _SIGNS, _SEPARATORS) for side in _cut(list(_opened(math)), _RELATIONS)]
    if sum(map(len, sides)) < 2:
        return None

    def piece(row: Row) -> str:
        each = Element("math", {"displaystyle": "true"} if is_block else {})
        each.extend(row)
        return _written(each)

    *first, last = ("<wbr>".join(map(piece, side)) for side in sides)
    content = "".join(f'<span class="side">{side}</span>' for side in (*first, last + stop))
    return f'<span class="{"formula display" if is_block else "formula"}">{content}</span>'


def _opened(row: Element) -> Iterator[Element]:
    """Its elements, with those of long brackets in their place."""
    for position, each in enumerate(row):
        if each.tag == "mrow" and not each.attrib and _width(each) > _LONG and each.find("mtable") is None:
            yield from _opened(each)
            continue
        # An operator's spacing depends on its place in the row, which is about to change.
        if each.tag == "mo" and len(row) > 1:
            place = "prefix" if position == 0 else "postfix" if position == len(row) - 1 else "infix"
            each.set("form", each.get("form", place))
        yield each


def _cut(row: Row, before: Collection[str], after: Collection[str] = ()) -> list[list[Element]]:
    pieces: list[list[Element]] = [[]]
    for each in row:
        last = pieces[-1]
        follows_a_gap = last and (last[-1].tag == "mspace" and last[-1].get("width") in ("1em", "2em"))
        may_break = last and (follows_a_gap or _is_one_of(each, before) or _is_one_of(last[-1], after))
        if may_break and sum(map(_width, last)) >= _SHORTEST_PIECE:
            pieces.append([])
        pieces[-1].append(each)
    return pieces


def _is_one_of(element: Element, operators: Collection[str]) -> bool:
    return element.tag == "mo" and element.get("form") == "infix" and (element.text or "") in operators


def _written(math: Element) -> str:
    return tostring(math, encoding="unicode", short_empty_elements=False)
