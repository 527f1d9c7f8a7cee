"""A page as an office scanner gives it. It is drawn in Pillow's own font, so no system font matters."""

import io
import time
from random import Random

from PIL import Image, ImageDraw, ImageFilter, ImageFont

from evals.sealed_2.forms import Page

_POINTS_AN_INCH = 72
_DRAWN_AT = 4  # pixels to a point, before the scanner's own resolution is applied
_SAVED_ON = time.gmtime(0)


def clean_scan(page: Page, rng: Random, suffix: str) -> bytes:
    """200 dpi, and almost straight."""
    picture = _scanned(page, 200, rng.uniform(-0.3, 0.3))
    return _saved(picture.point(lambda shade: shade // 32 * 255 // 7), 200, suffix, quality=55)


def poor_scan(page: Page, rng: Random, suffix: str) -> bytes:
    """150 dpi, tilted, blurred, grey and speckled, with a streak from dirty glass. A person can read it."""
    picture = _scanned(page, 150, rng.choice((-1, 1)) * rng.uniform(0.6, 1.4))
    pen = ImageDraw.Draw(picture)
    for _ in range(900):
        x, y = rng.randrange(picture.width), rng.randrange(picture.height)
        pen.ellipse((x, y, x + rng.randint(1, 2), y + rng.randint(1, 2)), fill=rng.randint(40, 170))
    streak = rng.randrange(picture.width)
    pen.line((streak, 0, streak, picture.height), fill=170)
    picture = picture.filter(ImageFilter.GaussianBlur(rng.uniform(0.55, 0.8)))
    return _saved(picture.point(lambda shade: 45 + shade * 180 // 255), 150, suffix, quality=30)


def _scanned(page: Page, dpi: int, tilt: float) -> Image.Image:
    width, height = page.size
    picture = Image.new("L", (width * _DRAWN_AT, height * _DRAWN_AT), "white")
    pen = ImageDraw.Draw(picture)
    for line in page.lines:
        pen.line([place * _DRAWN_AT for place in line], fill=0, width=3)
    for left, baseline, words, size, font in page.printed + page.typed:
        letters = ImageFont.load_default(size * _DRAWN_AT * (0.92 if font == "t" else 1))
        weight = size / 14 if font == "b" else 0.2
        pen.text((left * _DRAWN_AT, baseline * _DRAWN_AT), words, 0, letters, "ls", stroke_width=weight)
    picture = picture.rotate(tilt, Image.Resampling.BILINEAR, fillcolor="white")
    pixels = (width * dpi // _POINTS_AN_INCH, height * dpi // _POINTS_AN_INCH)
    return picture.resize(pixels, Image.Resampling.LANCZOS)


def _saved(picture: Image.Image, dpi: int, suffix: str, quality: int) -> bytes:
    file, kind = io.BytesIO(), Image.registered_extensions()[suffix]
    picture.save(file, kind, dpi=(dpi, dpi), quality=quality, creationDate=_SAVED_ON, modDate=_SAVED_ON)
    return file.getvalue()
