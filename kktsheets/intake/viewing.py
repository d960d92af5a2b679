"""The pages of a PDF or a picture file, as pictures of our own making."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pypdfium2
from PIL import Image

from generator.errors import InputError
from kktsheets.intake.documents import is_pdf
from kktsheets.system.photos import opened_photo, upright

_LONGEST_SIDE = 2000  # pixels, which is 170 dpi on A4
_MOST_PIXELS = 150_000_000


@dataclass(frozen=True)
class Pages:
    count: int
    picture: Callable[[int], Image.Image]  # from 0


def head_of(file: Path | bytes) -> bytes:
    if isinstance(file, bytes):
        return file[:1024]
    with file.open("rb") as stream:
        return stream.read(1024)


@contextmanager
def opened_pages(file: Path | bytes) -> Iterator[Pages]:
    if is_pdf(head_of(file)):
        with closing(pypdfium2.PdfDocument(file)) as pdf:
            pdf.init_forms()
            yield Pages(len(pdf), partial(_of_pdf, pdf))
    else:
        with opened_photo(file) as photo:
            yield Pages(getattr(photo, "n_frames", 1) if photo.format == "TIFF" else 1, partial(_of_photo, photo))


def _of_pdf(pdf: pypdfium2.PdfDocument, number: int) -> Image.Image:
    with closing(pdf[number]) as page:
        sizes = (each.get_px_size() for each in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))
        if sum(width * height for width, height in sizes) > _MOST_PIXELS:
            raise InputError(f"page {number + 1} is over the limit of {_MOST_PIXELS // 10**6} million pixels")
        drawn: Image.Image = page.render(_LONGEST_SIDE / max(page.get_size())).to_pil().convert("RGB")
        return drawn


def _of_photo(photo: Image.Image, number: int) -> Image.Image:
    photo.seek(number)
    return upright(photo, _LONGEST_SIDE)


def page_picture(file: Path | bytes, number: int = 0, turns: int = 0) -> Image.Image:
    with opened_pages(file) as pages:
        return pages.picture(number).rotate(90 * turns, expand=True)
