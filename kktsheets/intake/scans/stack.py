"""A copier's file, taken apart into pages on all cores. It is never in memory as a whole."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from generator.errors import InputError
from kktsheets.course.paper import PageCode
from kktsheets.intake.scans.looking import is_blank, sightings
from kktsheets.intake.viewing import opened_pages
from kktsheets.system.files import MEGABYTE
from kktsheets.system.photos import as_jpeg
from kktsheets.system.workers import in_parallel

MAX_STACK_PAGES, MAX_STACK = 3000, 4000 * MEGABYTE
_AT_A_TIME = 4  # pages. PDFium keeps what it has read until the file is closed.


@dataclass(frozen=True)
class Leaf:
    jpeg: bytes | None  # None if it is blank
    codes: tuple[PageCode, ...] = ()
    turns: int = 0


def page_count(file: Path | bytes) -> int:
    if isinstance(file, Path) and file.stat().st_size > MAX_STACK:
        raise InputError(f"it is over the limit of {MAX_STACK // MEGABYTE:,} MB for a stack; scan it in parts")
    with opened_pages(file) as pages:
        if pages.count > MAX_STACK_PAGES:
            raise InputError(f"it is over the limit of {MAX_STACK_PAGES:,} pages for a stack; scan it in parts")
        return pages.count


def _some(job: tuple[Path | bytes, range]) -> list[Leaf]:
    with opened_pages(job[0]) as pages:
        found = []
        for picture in map(pages.picture, job[1]):
            seen = sightings(picture, is_thorough=False)
            if not seen and is_blank(picture):
                found.append(Leaf(None))
                continue
            seen = seen or sightings(picture)
            found.append(Leaf(as_jpeg(picture), tuple(each.code for each in seen), seen[0].turns if seen else 0))
        return found


def leaves(file: Path | bytes, count: int) -> Iterator[Leaf]:
    jobs = [(file, range(first, min(first + _AT_A_TIME, count))) for first in range(0, count, _AT_A_TIME)]
    for some in in_parallel(_some, jobs, len(jobs), 8 if isinstance(file, Path) else 0):
        yield from some
