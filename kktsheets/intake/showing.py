"""A file that was handed in, as a tutor's browser may show it: as plain text, or as pictures. All is for workers."""

from dataclasses import dataclass
from pathlib import Path

from kktsheets.course.paper import Layout, PageCode
from kktsheets.intake.documents import PICTURE, is_pdf
from kktsheets.intake.formats.pdf import MAX_PAGES
from kktsheets.intake.formats.text import visible_text
from kktsheets.intake.scans.cutting import cut_out
from kktsheets.intake.scans.looking import sightings
from kktsheets.intake.viewing import opened_pages, page_picture
from kktsheets.store.submission import Page
from kktsheets.system.photos import as_jpeg

_MOST_SHOWN = 30_000  # characters
_MOST_SEARCHED = 20  # pages, for codes


@dataclass(frozen=True)
class Outline:
    """With neither, it can only be downloaded."""

    pages: tuple[Page, ...] = ()
    text: str = ""


def outline(name: str, path: Path, may_be_scan: bool) -> Outline:
    try:
        if not (is_pdf(data := path.read_bytes()) or PICTURE.match(data)):
            return Outline(text=visible_text(name, data)[:_MOST_SHOWN])
        with opened_pages(data) as pages:
            searched = _MOST_SEARCHED if may_be_scan else 0
            seen = (
                sightings(pages.picture(n), False) if n < searched else [] for n in range(min(pages.count, MAX_PAGES))
            )
            return Outline(tuple(Page(tuple(s.code for s in each), each[0].turns if each else 0) for each in seen))
    except Exception:  # whatever a damaged file sets off in a library
        return Outline()


def page_jpeg(path: Path, number: int, turns: int) -> bytes | None:
    try:
        return as_jpeg(page_picture(path, number, turns))
    except Exception:  # likewise
        return None


def box_jpeg(path: Path, number: int, code: PageCode, layout: Layout, key: str) -> bytes | None:
    picture = page_picture(path, number)
    cuts = (cut_out(picture, each, layout, layout.boxes[key]) for each in sightings(picture) if each.code == code)
    return next((as_jpeg(cut, 88) for cut in cuts if cut), None)
