"""What is printed on each page, so that its scan can be sorted and its boxes found.

Places are in points from the page's top left.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from kktsheets.course.codes import is_intact, tidied
from kktsheets.system.files import digest

XY = tuple[float, float]
Box = tuple[int, float, float, float, float]  # the page from 1; left, top, right, bottom
MM = 72 / 25.4
CODE_SIDE, DOT_RADIUS = 13 * MM, 1.45 * MM
_CODE_INSET, _DOT_INSET = (5.5 * MM, 6.5 * MM), 10 * MM  # no printer reaches the edge
_TEXT = re.compile(r"([0-9A-Z]{8})([0-9A-F]{4})/(\d{1,4})/([1-9]\d?)")  # at most 20 characters fit the smallest QR code


class PageCode(NamedTuple):
    code: str  # of the variant
    layout: str
    copy: int  # 0 where copies are not numbered
    page: int

    def __str__(self) -> str:
        return f"{self.code.replace('-', '')}{self.layout}/{self.copy}/{self.page}"

    @property
    def booklet(self) -> tuple[str, int]:
        """Equal for the pages of one printed copy."""
        return self.code, self.copy

    @staticmethod
    def read(text: str) -> "PageCode | None":
        found = _TEXT.fullmatch(text)
        if not (found and is_intact(tidied(found[1]))):
            return None
        return PageCode(tidied(found[1]), found[2], int(found[3]), int(found[4]))


@dataclass(frozen=True)
class Layout:
    """Of one variant as it was printed. It changes with the wording and the templates."""

    size: XY
    pages: int
    boxes: Mapping[str, Box]  # by the keys

    @property
    def id(self) -> str:
        return digest(self.size, self.pages, self.boxes)[:4].upper()

    def keys_on(self, page: int) -> tuple[str, ...]:
        return tuple(key for key, box in self.boxes.items() if box[0] == page)

    @property
    def code_corners(self) -> tuple[XY, XY, XY, XY]:
        """Clockwise from its top left."""
        right, bottom = (whole - inset for whole, inset in zip(self.size, _CODE_INSET, strict=True))
        left, top = right - CODE_SIDE, bottom - CODE_SIDE
        return (left, top), (right, top), (right, bottom), (left, bottom)

    @property
    def dots(self) -> tuple[XY, XY, XY]:
        """In the other three corners."""
        right, bottom = (whole - _DOT_INSET for whole in self.size)
        return (_DOT_INSET, bottom), (_DOT_INSET, _DOT_INSET), (right, _DOT_INSET)
