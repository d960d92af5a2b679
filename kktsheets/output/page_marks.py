"""A page's QR code and corner dots. They are added after typesetting, so that no template can lose them."""

import re
from collections.abc import Iterator

import pikepdf
import zxingcpp
from pikepdf import Array, Dictionary, Object

from kktsheets.course.paper import CODE_SIDE, DOT_RADIUS, Box, Layout, PageCode

_MARKER = "answer:"  # the target of the links with which the templates mark the boxes


def marked_boxes(pdf: pikepdf.Pdf) -> Iterator[tuple[int, str, Object]]:
    """Each link with its page, from 1, and its key."""
    for number, page in enumerate(pdf.pages, 1):
        for link in page.obj.get("/Annots", Array()):
            if (target := str(link.get("/A", Dictionary()).get("/URI", ""))).startswith(_MARKER):
                yield number, target.removeprefix(_MARKER), link


def layout_of(pdf: pikepdf.Pdf) -> Layout:
    paper, boxes = pikepdf.Rectangle(pdf.pages[0].mediabox), dict[str, Box]()
    for page, key, link in marked_boxes(pdf):
        box = pikepdf.Rectangle(Array(link.Rect))
        boxes[key] = page, round(box.llx), round(paper.height - box.ury), round(box.urx), round(paper.height - box.lly)
    return Layout((round(paper.width, 1), round(paper.height, 1)), len(pdf.pages), boxes)


def drawing(code: PageCode, layout: Layout) -> bytes:
    """For a content stream, in the page's own coordinates."""
    height, (left, top) = layout.size[1], layout.code_corners[0]
    # A line of no length with round caps is a dot.
    dots = " ".join(f"{x:.2f} {height - y:.2f} m {x:.2f} {height - y:.2f} l S" for x, y in layout.dots)
    symbol = zxingcpp.create_barcode(str(code), zxingcpp.BarcodeFormat.QRCode, ec_level="M")
    modules = memoryview(symbol.to_image(add_quiet_zones=False))  # type: ignore[arg-type]
    count = len(modules)
    bars = " ".join(
        f"{run.start() % count} {run.start() // count} {len(run[0])} 1 re"
        for row in range(count)
        for run in re.compile(b"\0+").finditer(modules.tobytes(), row * count, (row + 1) * count)
    )
    place = f"{CODE_SIDE / count:.4f} 0 0 {-CODE_SIDE / count:.4f} {left:.2f} {height - top:.2f} cm"
    return f"/Artifact BMC q 0 g 0 G 1 J {2 * DOT_RADIUS:.2f} w {dots} {place} {bars} f Q EMC\n".encode()
