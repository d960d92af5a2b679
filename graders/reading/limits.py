"""What is refused before it is read: texts that are too large, and those that would parse but not as meant."""

import re
from itertools import accumulate

from graders.reading.values import OverLimit, Refusal

MAX_LENGTH = 1500  # characters; a long vector may have 60 for each entry
MAX_DEPTH = 20  # of brackets, signs, roots and powers within each other

_TRAPS = (
    # A spreadsheet's work on 5/18.
    ("date", re.compile(r"^(?:\d{4}-\d\d?-\d\d?\b|\d\d?([./-])\d\d?\1\d\d(?:\d\d)?\b|0\d\.\d\d\.)")),
    ("date", re.compile(r"^\d\d?[-. ]+[A-Z][a-zä]{2}$")),
    ("date", re.compile(r"^(?:Jan|Feb|Mar|Mrz|Apr|Ma[iy]|Ju[nl]|Aug|Sep|O[ck]t|Nov|De[cz])[-. ]+\d+$")),
    # 0.1(6) may repeat or multiply, and 2\frac{1}{2} may add or multiply.
    ("product", re.compile(r"\d[.,]\d*\(\d+\)|(?<![\w.,/^])\d+ ?⊘\{\d+\}\{\d+\}")),
    # Signs that would be passed over: `,5` for 0,5, `+-3` for ±3, and the bars of `|-3|`.
    ("syntax", re.compile(r"(?:^|= ?)(?:,\d|\+-[\d√⊘(]|\|-[^|\n]*\|$)")),
)


def check_limits(text: str, size: int | None) -> None:
    if len(text) > max(MAX_LENGTH, 60 * (size or 0)):
        raise OverLimit
    depths = accumulate(1 if bracket in "([{" else -1 for bracket in re.findall(r"[()\[\]{}]", text))
    if max(depths, default=0) > MAX_DEPTH:
        raise OverLimit


def check_traps(text: str) -> None:
    for reason, pattern in _TRAPS:
        if found := pattern.search(text):
            raise Refusal(reason, text, found.start())
