"""What shows on the pages of a PDF that was not on the sheet as it was handed out."""

import re
from collections.abc import Iterator
from contextlib import closing

import numpy as np
import pypdfium2
from numpy.typing import NDArray

from kktsheets.intake.formats.pdf import Spot

_SCALE = 1.5  # pixels to the point
_DARKER = 70  # of 255, by which a pixel must differ
_LEAST = 4  # pixels; fewer are the noise of another program's rounding
_OUR_FONTS = re.compile(r"NewCM|DejaVuSansMono|Libertinus")
_FOOTER = re.compile(r"(\d+) / (\d+)\s*$")


def opened(data: bytes) -> closing[pypdfium2.PdfDocument]:
    return closing(pypdfium2.PdfDocument(data))


def text_on(data: bytes) -> str:
    with opened(data) as pdf:
        return "\n".join(pdf[n].get_textpage().get_text_range() for n in range(len(pdf)))


def whole(page: int) -> Spot:
    return Spot(page, 0, float("inf"))


def differences(data: bytes, page: int, handout: bytes, original: int) -> Iterator[Spot]:
    """Some viewers write each page anew, so it is their pictures that are compared."""
    with opened(data) as pdf, opened(handout) as ours:
        if not np.allclose(pdf[page].get_size(), ours[original].get_size(), atol=2):
            yield whole(page)
            return
        theirs, mine = (_grey(each) for each in (pdf[page], ours[original]))
    height, width = np.minimum(theirs.shape, mine.shape)
    theirs, mine = theirs[:height, :width], mine[:height, :width]
    changed = (theirs < _darkest_nearby(mine) - _DARKER) | (mine < _darkest_nearby(theirs) - _DARKER)
    if changed.sum() >= _LEAST:
        yield from (
            Spot(page, (height - y - 1) / _SCALE, (height - y) / _SCALE) for y in np.flatnonzero(changed.any(axis=1))
        )


def _grey(page: pypdfium2.PdfPage) -> NDArray[np.int16]:
    bitmap = page.render(_SCALE, may_draw_forms=False, draw_annots=False, grayscale=True)
    return np.array(bitmap.to_numpy(), dtype=np.int16).reshape(bitmap.height, bitmap.width)


def _darkest_nearby(grey: NDArray[np.int16]) -> NDArray[np.int16]:
    shifted = [np.roll(grey, (dy, dx), axis=(0, 1)) for dy in (-1, 0, 1) for dx in (-1, 0, 1)]
    return np.minimum.reduce(shifted)  # type: ignore[no-any-return]


def additions(data: bytes) -> Iterator[Spot]:
    """For a handout of format 1, which has no fingerprints: its pages end in their footer, and are in Typst's fonts."""
    with opened(data) as pdf:
        for n, page in enumerate(pdf):
            things = list(page.get_objects(max_depth=1, textpage=page.get_textpage()))
            texts = [i for i, each in enumerate(things) if isinstance(each, pypdfium2.PdfTextObj)]
            ours = [i for i in texts if _OUR_FONTS.search(things[i].get_font().get_base_name())]
            if not (ours and _FOOTER.search("".join(things[i].extract() for i in ours[-5:]))):
                yield whole(n)
                continue
            for i in sorted({*texts, *range(ours[-1], len(things))} - set(ours)):
                _, bottom, _, top = things[i].get_bounds()
                yield Spot(n, bottom, top)
