"""A rewrite has a name, and an example that is tested."""

import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple


class Rewrite(NamedTuple):
    name: str
    pattern: str
    replacement: str | Callable[[re.Match[str]], str]
    example: tuple[str, str]  # a text, and what this rewrite alone makes of it

    def __call__(self, text: str) -> str:
        return _compiled(self.pattern).sub(self.replacement, text)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern)
