"""Photos and scans, as they are meant to be seen."""

import io
from pathlib import Path

from PIL import Image, ImageOps

_FORMATS = ("JPEG", "PNG", "GIF", "TIFF", "WEBP")


def opened_photo(file: Path | bytes) -> Image.Image:
    return Image.open(io.BytesIO(file) if isinstance(file, bytes) else file, formats=_FORMATS)


def upright(photo: Image.Image, longest_side: int) -> Image.Image:
    """As the camera was held, on white, and no larger than that many pixels."""
    width, height = (side * longest_side // max(photo.size) or 1 for side in photo.size)
    photo.draft("RGB", (width, height))
    picture = ImageOps.exif_transpose(photo)
    if picture.has_transparency_data:
        picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
    picture = picture.convert("RGB")
    picture.thumbnail((longest_side, longest_side))
    return picture


def as_jpeg(picture: Image.Image, quality: int = 80) -> bytes:
    picture.save(saved := io.BytesIO(), "JPEG", quality=quality)
    return saved.getvalue()
