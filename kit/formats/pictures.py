"""The picture of a page, from a PDF or from a PNG, JPEG, TIFF or HEIC file."""

import io
import warnings

from PIL import Image, ImageOps

from kit.formats import limits
from kit.formats.pages import Page, Word
from kit.formats.pdf import pdf_picture
from kit.formats.signatures import is_heic, is_pdf

LONGEST_SIDE = 2400  # pixels: about 220 to the inch, enough for the small print of a certificate


def picture_count(data: bytes) -> int:
    """Only a TIFF has pages. A phone's JPEG may hold further frames, which are previews."""
    image = _open(data)
    return getattr(image, "n_frames", 1) if image.format == "TIFF" else 1


def picture_of(data: bytes, number: int, longest_side: int = LONGEST_SIDE) -> Image.Image:
    """Page `number`, from 1, the way a viewer shows it."""
    if is_pdf(data):
        return pdf_picture(data, number, longest_side)
    image = _open(data)
    image.seek(number - 1)
    limits.PICTURE_PIXELS.check(image.width * image.height)
    across, down = map(float, image.info.get("dpi") or (0, 0))
    picture = _on_white(ImageOps.exif_transpose(image))
    if image.format == "TIFF" and down and 1.5 < across / down < 2.5:  # a fax's dots are twice as tall
        picture = picture.resize((picture.width, round(picture.height * across / down)))
    picture.thumbnail((longest_side, longest_side))
    return picture


def part_of_page(data: bytes, page: Page, part: Word, scale: int) -> Image.Image:
    """A part of the upright page in grey, with `scale` pixels to the point."""
    longest_side = round(scale * max(page.width, page.height))
    size = round(scale * (part.right - part.left)), round(scale * part.height)
    if is_pdf(data) and not page.is_scan and not page.turn:  # the rest need not be drawn
        cut = (part.left, page.height - part.bottom, page.width - part.right, part.top)
        return pdf_picture(data, page.number, longest_side, cut).convert("L").resize(size)
    whole = turned(picture_of(data, page.number, longest_side), page.turn).convert("L")
    left, top, right, bottom = (
        edge * whole.width / page.width for edge in (part.left, part.top, part.right, part.bottom)
    )
    return whole.crop((left, top, right, bottom)).resize(size)


def turned(picture: Image.Image, degrees: float) -> Image.Image:
    """Rotated anticlockwise. Quarter turns swap width and height; the remaining skew does not resize it."""
    if not degrees:
        return picture
    right_angles = round(degrees / 90) * 90
    picture = picture.rotate(right_angles, expand=True)
    return picture.rotate(degrees - right_angles, Image.Resampling.BICUBIC, fillcolor="white")


def _open(data: bytes) -> Image.Image:
    if is_heic(data):
        from pillow_heif import register_heif_opener

        register_heif_opener()
    with warnings.catch_warnings(action="ignore"):  # Pillow warns of large pictures, which our limit refuses
        try:
            return Image.open(
                io.BytesIO(data), formats=["HEIF"] if is_heic(data) else ["PNG", "JPEG", "TIFF"]
            )
        except Image.DecompressionBombError:
            raise limits.PICTURE_PIXELS.error() from None


def _on_white(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I;16"):  # converting would clip the greys to white
        image = image.point(lambda level: level / 256)
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("RGB")
