"""The parser for answer.lark."""

from functools import cache
from typing import Any, TypeAlias

from lark import Lark, Tree, UnexpectedInput, UnexpectedToken

from graders.reading.values import Refusal

Node: TypeAlias = Tree[Any]


@cache
def _parser(start: str) -> Lark:
    return Lark.open("answer.lark", rel_to=__file__, start=start, parser="lalr", maybe_placeholders=False)


def parse(text: str, start: str) -> Node:
    try:
        return _parser(start).parse(text)
    except UnexpectedInput as error:
        if isinstance(error, UnexpectedToken) and error.token.type == "$END":
            raise Refusal("unfinished", text, len(text)) from None
        raise Refusal("syntax", text, error.pos_in_stream) from None
