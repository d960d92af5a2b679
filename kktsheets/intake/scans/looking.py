"""One page's picture: its codes, which way up it is, and whether anything is on it."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import atan2, degrees

import numpy as np
import zxingcpp
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from kktsheets.course.paper import XY, PageCode

_COARSE = 1000  # pixels along a page, about 3.4 to the millimetre
_WIDEST_STROKE = 11  # of those. What is wider is a shadow, an edge or a punched hole.
_FAINTEST = 0.085  # of the paper's brightness. What shows through from the front is fainter, as a rule.
_LEAST_INK = 12  # pixels in strokes. A single digit has about 25.


@dataclass(frozen=True)
class Sighting:
    code: PageCode
    corners: tuple[XY, ...]  # in the picture, clockwise from the code's own top left

    @property
    def turns(self) -> int:
        """Quarter turns anticlockwise that put the page upright."""
        (x, y), (u, v) = self.corners[:2]
        return round(degrees(atan2(v - y, u - x)) / 90) % 4


def _versions(grey: Image.Image) -> Iterator[Image.Image]:
    """From the cheapest on."""
    yield grey
    yield grey.filter(ImageFilter.UnsharpMask(2, 200, 0))
    yield grey.filter(ImageFilter.GaussianBlur(1))
    larger = grey.resize((grey.width * 7 // 4, grey.height * 7 // 4), Image.Resampling.BICUBIC)
    yield larger.filter(ImageFilter.UnsharpMask(4, 150, 0))
    yield larger.filter(ImageFilter.UnsharpMask(3, 400, 0))


def sightings(picture: Image.Image, is_thorough: bool = True) -> list[Sighting]:
    for version in _versions(picture.convert("L")):
        scale, found = picture.width / version.width, []
        for symbol in zxingcpp.read_barcodes(version, zxingcpp.BarcodeFormat.QRCode, try_invert=False):  # type: ignore[arg-type]
            place = symbol.position
            corners = place.top_left, place.top_right, place.bottom_right, place.bottom_left
            if code := PageCode.read(symbol.text):
                found.append(Sighting(code, tuple((each.x * scale, each.y * scale) for each in corners)))
        if found or not is_thorough:
            return found
    return []


def _nearby(values: NDArray[np.float32], extreme: np.ufunc, width: int) -> NDArray[np.float32]:
    """The extreme within a square around each pixel."""
    for _ in range(2):
        padded = np.pad(values, ((width // 2, width // 2), (0, 0)), "edge")
        values = extreme.reduce([padded[shift : shift + len(values)] for shift in range(width)]).T
    return values


def is_blank(picture: Image.Image) -> bool:
    """Beyond doubt: it has no more than specks of dust, and holes or shadows along its edges."""
    scale = _COARSE / max(picture.size)
    small = picture.convert("L").resize(
        (round(picture.width * scale), round(picture.height * scale)), Image.Resampling.BOX
    )
    grey = np.asarray(small, np.float32)
    paper = _nearby(_nearby(grey, np.maximum, _WIDEST_STROKE), np.minimum, _WIDEST_STROKE)
    solid, rim, margin = _nearby(paper, np.minimum, _WIDEST_STROKE) < 150, _COARSE // 60, _COARSE // 11
    ink = ((grey < paper * (1 - _FAINTEST)) & ~solid)[rim:-rim, rim:-rim]
    around = np.asarray(Image.fromarray(ink * np.uint8(255)).filter(ImageFilter.BoxBlur(4))) * (81 / 255)
    return bool((ink & (around > 8.5)).sum() < _LEAST_INK and not solid[margin:-margin, margin:-margin].any())
