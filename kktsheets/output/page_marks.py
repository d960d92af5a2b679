"""A page's QR code and corner dots. They are added after typesetting, so that no template can lose them."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import pikepdf
import zxingcpp
from pikepdf import Object

from kktsheets.course.paper import CODE_SIDE, DOT_RADIUS, Layout, PageCode

_DARK = re.compile(b"\0+")
_MARKER = "answer:"  # the target of the links with which the templates mark the boxes


class MarkedBox(NamedTuple):
    page: int  # from 1
    key: str
    link: Object
    rectangle: tuple[float, ...]  # left, bottom, right and top, from the page's bottom left


def marked_boxes(pdf: pikepdf.Pdf) -> list[MarkedBox]:
    links = ((number, link) for number, page in enumerate(pdf.pages, 1) for link in page.obj.get("/Annots", ()))
    targets = ((number, str(link["/A"].get("/URI", "")), link) for number, link in links if "/A" in link)
    return [
        MarkedBox(number, target.removeprefix(_MARKER), link, tuple(map(float, link["/Rect"].as_list())))
        for number, target, link in targets
        if target.startswith(_MARKER)
    ]


def layout_of(pdf: pikepdf.Pdf, marked: Iterable[MarkedBox]) -> Layout:
    paper = pikepdf.Rectangle(pdf.pages[0].mediabox)
    boxes = {
        key: (page, round(left), round(paper.height - top), round(right), round(paper.height - bottom))
        for page, key, _, (left, bottom, right, top) in marked
    }
    return Layout((round(paper.width, 1), round(paper.height, 1)), len(pdf.pages), boxes)


def drawing(code: PageCode, layout: Layout) -> bytes:
    """For a content stream, in the page's own coordinates."""
    height, (left, top) = layout.size[1], layout.code_corners[0]
    # A line of no length with round caps is a dot.
    dots = " ".join(f"{x:.2f} {height - y:.2f} m {x:.2f} {height - y:.2f} l S" for x, y in layout.dots)
    symbol = zxingcpp.create_barcode(str(code), zxingcpp.BarcodeFormat.QRCode, ec_level="M")
    modules = memoryview(symbol.to_image(add_quiet_zones=False))  # type: ignore[arg-type]
    count = len(modules)
    pixels = modules.tobytes()
    bars = " ".join(
        f"{run.start() % count} {row} {len(run[0])} 1 re"
        for row in range(count)
        for run in _DARK.finditer(pixels, row * count, (row + 1) * count)
    )
    place = f"{CODE_SIDE / count:.4f} 0 0 {-CODE_SIDE / count:.4f} {left:.2f} {height - top:.2f} cm"
    return f"/Artifact BMC q 0 g 0 G 1 J {2 * DOT_RADIUS:.2f} w {dots} {place} {bars} f Q EMC\n".encode()
