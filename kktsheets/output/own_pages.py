"""A student's scanned pages, after their feedback."""

import io
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import pikepdf
from pikepdf import Array, Dictionary, Name
from PIL import Image

from generator.render.writer import Writer
from kktsheets.store.submission import Source
from kktsheets.system.photos import as_jpeg, opened_photo, upright
from templates import Language

_LONGEST_SIDE, _A4 = 1400, 842  # in pixels, and in points


def with_own_pages(feedback: bytes, sources: Sequence[Source], records: Path, language: Language) -> bytes:
    counts = Counter(code for source in sources for code in source.codes)
    # One of two pages with the same code may be a classmate's, who wrote on a photocopy.
    single = (source for source in sources if all(counts[code] == 1 for code in source.codes))
    pages = [(records / s.stored, s.page.turns) for s in single if s.stored and s.page and not s.page.is_of_several]
    if not pages:
        return feedback
    with pikepdf.open(io.BytesIO(feedback)) as pdf:
        for picture in filter(None, (_picture(*page) for page in pages)):
            _tag(pdf, _add(pdf, picture), Writer(language).words("word.own-page"))
        pdf.save(saved := io.BytesIO(), deterministic_id=True)
    return saved.getvalue()


def _picture(path: Path, turns: int) -> Image.Image | None:
    try:
        with opened_photo(path) as photo:
            return upright(photo, _LONGEST_SIDE).rotate(90 * turns, expand=True)
    except (OSError, Image.DecompressionBombError):  # a photo of a format or size that we cannot show
        return None


def _add(pdf: pikepdf.Pdf, picture: Image.Image) -> pikepdf.Object:
    width, height = (round(side * _A4 / max(picture.size)) or 1 for side in picture.size)
    image = pdf.make_stream(
        as_jpeg(picture, quality=55),
        Type=Name.XObject,
        Subtype=Name.Image,
        Width=picture.width,
        Height=picture.height,
        ColorSpace=Name.DeviceRGB,
        BitsPerComponent=8,
        Filter=Name.DCTDecode,
    )
    page = pdf.add_blank_page(page_size=(max(width, 3), max(height, 3))).obj
    page.Resources = Dictionary(XObject=Dictionary(Scan=image))
    page.Contents = pdf.make_stream(f"/Figure <</MCID 0>> BDC q {width} 0 0 {height} 0 0 cm /Scan Do Q EMC".encode())
    return page


def _tag(pdf: pikepdf.Pdf, page: pikepdf.Object, alt: str) -> None:
    root = pdf.Root.StructTreeRoot
    document, parents = root.K[0], pikepdf.NumberTree(root.ParentTree)
    document.K.append(tag := pdf.make_indirect(Dictionary(S=Name.Figure, P=document, Pg=page, K=0, Alt=alt)))
    page.StructParents = number = max(parents) + 1
    parents[number], root.ParentTreeNextKey = Array([tag]), number + 1
