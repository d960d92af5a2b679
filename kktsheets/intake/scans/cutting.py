"""An answer box, cut out of a page's picture and set straight.

The code says roughly where the page lies, and the dots in its other corners say it exactly, in perspective too.
"""

from collections.abc import Iterator, Sequence
from itertools import islice, product

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageFilter

from kktsheets.course.paper import Box, Layout
from kktsheets.intake.scans.looking import Sighting

Floats = NDArray[np.float64]
_CODE_PIXELS = 36  # along the code's side, at which a dot is eight across
_ZOOM = 3  # pixels to the point
_AROUND = (66, 13, 34, 13)  # points: the label, and what is written over the lines


def _projection(sources: ArrayLike, targets: ArrayLike) -> Floats:
    """The matrix that takes four points to four others. Three are taken there without perspective."""
    rows, values = [], np.ravel(targets)
    for (x, y), (u, v) in zip(np.asarray(sources), np.asarray(targets), strict=True):
        rows += [[x, y, 1, 0, 0, 0, -u * x, -u * y], [0, 0, 0, x, y, 1, -v * x, -v * y]]
    solved = np.linalg.lstsq(np.array(rows)[:, : len(rows)], values)[0]
    return np.array([*solved, *[0] * (8 - len(solved)), 1]).reshape(3, 3)


def _applied(matrix: Floats, points: ArrayLike) -> Floats:
    placed = np.asarray(points) @ matrix[:, :2].T + matrix[:, 2]
    return np.asarray(placed[:, :2] / placed[:, 2:])


def _dots(picture: Image.Image, code_side: float) -> Floats:
    """The centres of dark spots of about a dot's size with nothing around them, the clearest first."""
    scale = min(_CODE_PIXELS / code_side, 2000 / max(picture.size))
    small = picture.convert("L").resize((round(picture.width * scale), round(picture.height * scale)))
    mean = np.asarray(small.filter(ImageFilter.BoxBlur(2)), float) + 1
    ring = [(0, 11), (11, 0), (0, -11), (-11, 0), (8, 8), (8, -8), (-8, 8), (-8, -8)]
    contrast = np.pad((1 - mean / np.minimum.reduce([np.roll(mean, at, (0, 1)) for at in ring]))[11:-11, 11:-11], 11)
    found: list[list[float]] = []
    while len(found) < 60 and contrast.max() > 0.35:
        y, x = np.unravel_index(contrast.argmax(), contrast.shape)
        near = np.s_[y - 8 : y + 9, x - 8 : x + 9]
        weights = np.maximum(mean[near].max() * 0.8 - mean[near], 0)
        found.append([(weights * axis).sum() / weights.sum() + 0.5 for axis in np.mgrid[near][::-1]])
        contrast[near] = 0
    return np.asarray(np.reshape(found, (-1, 2)) / scale, float)


def _placements(picture: Image.Image, seen: Sighting, layout: Layout) -> Iterator[Floats]:
    """From the page to the picture; first those that fit the code best. One dot may be lost to a staple."""
    corners, printed = np.array(seen.corners), np.array(layout.code_corners)
    side = float(np.linalg.norm(corners[2] - corners[0]) / 2**0.5)
    spots, centre = _dots(picture, side), corners.mean(0)
    roughly = _applied(_projection(printed[:3], corners[:3]), layout.dots)
    options = [
        [None, *[n for n, spot in enumerate(spots) if np.hypot(*(spot - at)) < 0.5 * np.hypot(*(at - centre))][:6]]
        for at in roughly
    ]
    tried = []
    for chosen in product(*options):
        pairs = [(dot, spots[n]) for dot, n in zip(layout.dots, chosen, strict=True) if n is not None]
        if len(pairs) >= 2 and len(set(chosen)) == 3:
            matrix = _projection(*zip((printed.mean(0), centre), *pairs, strict=True))
            misfit = np.abs(_applied(matrix, printed) - corners).mean() / side
            tried.append((misfit + 0.02 * chosen.count(None) + 0.001 * sum(filter(None, chosen)), matrix))
    return (matrix for misfit, matrix in sorted(tried, key=lambda pair: pair[0]) if misfit < 0.09)


def _straight(picture: Image.Image, matrix: Floats, area: Sequence[float]) -> Image.Image:
    left, top, right, bottom = area
    whole = matrix @ np.array([[1 / _ZOOM, 0, left], [0, 1 / _ZOOM, top], [0, 0, 1]])
    size = round(_ZOOM * (right - left)), round(_ZOOM * (bottom - top))
    numbers = tuple((whole / whole[2, 2]).ravel()[:8])
    return picture.transform(size, Image.Transform.PERSPECTIVE, numbers, Image.Resampling.BICUBIC, fillcolor="white")


def _shows_its_frame(cut: Image.Image) -> bool:
    """A line runs along each long side of the box, within a few points."""
    left, top, right, bottom = (_ZOOM * each for each in _AROUND)
    grey, slack = np.asarray(cut.convert("L"), float)[:, left + 12 : -right - 12], 4 * _ZOOM
    bands = grey[top - slack : top + slack], grey[-bottom - slack : -bottom + slack]
    return all((band.min(0) < 0.92 * np.median(band, 0)).mean() > 0.7 for band in bands)


def cut_out(picture: Image.Image, seen: Sighting, layout: Layout, box: Box) -> Image.Image | None:
    """None unless the box is found beyond doubt."""
    area = [edge + sign * more for edge, sign, more in zip(box[1:], (-1, -1, 1, 1), _AROUND, strict=True)]
    cuts = (_straight(picture, matrix, area) for matrix in islice(_placements(picture, seen, layout), 3))
    return next(filter(_shows_its_frame, cuts), None)
