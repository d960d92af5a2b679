"""A file that was handed in, as a tutor's browser may show it: as plain text, or as pictures that we have made."""

import io
from dataclasses import dataclass

from PIL import Image, ImageOps

from kktsheets.intake.documents import PICTURE, is_pdf
from kktsheets.intake.formats import pdf_pages
from kktsheets.intake.formats.pdf import MAX_PAGES
from kktsheets.intake.formats.text import visible_text

_LONGEST_SIDE = 2000  # pixels
_FORMATS = ("JPEG", "PNG", "GIF", "TIFF", "WEBP")
_MOST_SHOWN = 30_000  # characters


@dataclass(frozen=True)
class Outline:
    """With neither, it can only be downloaded."""

    pages: int = 0
    text: str = ""


def outline(name: str, data: bytes) -> Outline:
    try:
        if is_pdf(data):
            with pdf_pages.opened(data) as pdf:
                return Outline(min(len(pdf), MAX_PAGES))
        if PICTURE.match(data):
            return Outline(min(getattr(Image.open(io.BytesIO(data), formats=_FORMATS), "n_frames", 1), MAX_PAGES))
        return Outline(text=visible_text(name, data)[:_MOST_SHOWN])
    except Exception:  # whatever a damaged file sets off in a library
        return Outline()


def page_picture(data: bytes, page: int, longest: int = _LONGEST_SIDE) -> Image.Image:
    if is_pdf(data):
        with pdf_pages.opened(data) as pdf:
            pdf.init_forms()
            drawn: Image.Image = pdf[page].render(longest / max(pdf[page].get_size())).to_pil().copy()
            return drawn
    with Image.open(io.BytesIO(data), formats=_FORMATS) as photo:
        photo.seek(page)
        photo.draft("RGB", (longest // 2, longest // 2))
        upright = ImageOps.exif_transpose(photo).convert("RGBA")
    upright.thumbnail((longest, longest))
    return Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright)


def as_jpeg(picture: Image.Image) -> bytes:
    picture.convert("RGB").save(saved := io.BytesIO(), "JPEG", quality=82)
    return saved.getvalue()


def page_jpeg(data: bytes, page: int) -> bytes | None:
    try:
        return as_jpeg(page_picture(data, page))
    except Exception:  # likewise
        return None
