"""Printed sheets that are filled in, and then suffer what a copier or a phone does to them."""

import io
from random import Random

import numpy as np
import pikepdf
import pypdfium2
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont

INK = (25, 40, 150)


def printed(pdf, dpi=150):
    for page in pypdfium2.PdfDocument(pdf):
        yield page.render(dpi / 72).to_pil().convert("RGB")


def filled(page, number, layout, answers, ink=INK):
    """`number` counts from 1."""
    scale, pen = page.width / layout.size[0], ImageDraw.Draw(page)
    for key in answers.keys() & layout.keys_on(number):
        _, left, top, _, _ = layout.boxes[key]
        font = ImageFont.load_default(12 * scale)
        pen.text(((left + 8) * scale, (top + 3) * scale), answers[key], ink, font, stroke_width=scale / 8)
    return page


def _worn(page, rng, noise):
    """Blurred, unevenly lit and grainy."""
    top, bottom = rng.uniform(0.8, 1), rng.uniform(0.8, 1)
    light = np.linspace(top, bottom, page.height)[:, None] * 240
    grain = np.random.default_rng(rng.getrandbits(32)).normal(light, noise, (page.height, 211)).clip(0, 255)
    shade = Image.fromarray(np.tile(grain.astype(np.uint8), page.width // 211 + 1)[:, : page.width]).convert("RGB")
    return ImageChops.multiply(page.filter(ImageFilter.GaussianBlur(page.width / 1700)), shade)


def scanned(page, rng, turns=None):
    askew = page.rotate(rng.uniform(-2, 2), Image.Resampling.BILINEAR, fillcolor="white", expand=True)
    return _worn(askew, rng, 3).rotate(90 * (rng.choice((0, 2)) if turns is None else turns), expand=True)


def photographed(page, rng):
    """On a dark table, and from the side."""
    width, height = round(page.width * 1.35), round(page.height * 1.25)
    corners = (0, 0), (1, 0), (1, 1), (0, 1)
    rows, values = [], []
    for a, b in corners:
        x, y = abs(a - rng.uniform(0.02, 0.17)) * width, abs(b - rng.uniform(0.02, 0.14)) * height
        u, v = a * page.width, b * page.height
        rows += [[x, y, 1, 0, 0, 0, -u * x, -u * y], [0, 0, 0, x, y, 1, -v * x, -v * y]]
        values += [u, v]
    matrix = tuple(np.linalg.solve(rows, values))
    seen = page.transform(
        (width, height), Image.Transform.PERSPECTIVE, matrix, Image.Resampling.BICUBIC, fillcolor="#654"
    )
    return _worn(seen, rng, 5).rotate(90 * rng.randrange(4), expand=True)


def jpeg(page, quality=50):
    page.save(saved := io.BytesIO(), "JPEG", quality=quality)
    return saved.getvalue()


def stack(jpegs):
    """As a copier makes it: one picture on each page."""
    pdf = pikepdf.new()
    for data in jpegs:
        width, height = Image.open(io.BytesIO(data)).size
        size = [round(side * 842 / max(width, height)) for side in (width, height)]
        page = pdf.add_blank_page(page_size=size).obj
        names = {"Type": "/XObject", "Subtype": "/Image", "ColorSpace": "/DeviceRGB", "Filter": "/DCTDecode"}
        described = {key: pikepdf.Name(name) for key, name in names.items()}
        image = pdf.make_stream(data, Width=width, Height=height, BitsPerComponent=8, **described)
        page.Resources = pikepdf.Dictionary(XObject=pikepdf.Dictionary(Scan=image))
        page.Contents = pdf.make_stream(b"%d 0 0 %d 0 0 cm /Scan Do" % tuple(size))
    pdf.save(saved := io.BytesIO())
    return saved.getvalue()


def through_the_copier(pages, seed=0):
    rng = Random(seed)
    return stack(jpeg(scanned(page, rng)) for page in pages)
