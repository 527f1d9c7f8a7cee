"""Text recognition (OCR): the words in a picture. It is slow to import, so import it only for a scan.

The lines of text are located first. Their slope shows whether the page is skewed or sideways, and the
engine's classifier whether it is upside down. Only then are they recognised, so a turned page is read once.
"""

import os
import threading
from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from kit.errors import UnreadableError
from kit.formats.pages import Page, Word
from kit.formats.pictures import turned

Quads = NDArray[np.float64]  # for each line of text, four corners of (x, y)
Pixels = NDArray[np.uint8]

_ONE_AT_A_TIME = threading.Lock()  # a page takes 800 MB
_PAGE_POINTS = 792  # 11 inches: a picture has no physical size, so US Letter is assumed
_LEAST_CONFIDENCE = 0.5
_LEAST_SKEW = 0.05  # degrees
_MARGIN = 0.12  # the share of a line's box, above and below, that the engine adds to the letters
_WIDE_GAP = 7  # in the recogniser's steps, of which a letter takes about three
_VOTERS = 24  # lines that vote on whether the page is upside down
_SETTINGS = {
    "Global.log_level": "critical",
    "Global.return_word_box": True,
    "Global.max_side_len": 1320,  # lines are found at 120 dpi, and then cut from the full picture
    # By default every line is padded to 320 pixels, and to the longest in its batch.
    "Rec.rec_img_shape": [3, 48, 96],
    "Rec.rec_batch_num": 1,
}


@cache
def engine() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # or onnxruntime, once imported, reports its use to Microsoft
    try:
        import onnxruntime
        from rapidocr import RapidOCR

        onnxruntime.disable_telemetry_events()  # Windows has a second kind, which ignores that setting
        return RapidOCR(params=_SETTINGS)
    except ImportError as error:
        raise UnreadableError(
            f"This is a scan, and text recognition could not start ({error}). On Windows, install "
            "Microsoft's Visual C++ Redistributable. If that is not it, run: pip install --force-reinstall "
            "--prefer-binary rapidocr onnxruntime opencv-python-headless"
        ) from None


def recognise(picture: Image.Image, number: int) -> Page:
    with _ONE_AT_A_TIME:
        quads = _find_lines(picture)
        turn = _slope(quads) if len(quads) else 0.0
        boxes, crops = _cut_out(picture, quads, turn)
        if crops and _is_upside_down(crops):
            turn += 180
            boxes, crops = _cut_out(picture, quads, turn)
        read = engine().recognize_txt(crops) if crops else None
    scale = _PAGE_POINTS / max(picture.size)
    words = [
        word
        for at, box in enumerate(boxes)
        if read and read.scores[at] >= _LEAST_CONFIDENCE
        for word in _words(read.txts[at], read.word_results[at], box * scale)
    ]
    width, height = (side * scale for side in _turned_size(picture, turn))
    return Page(number, width, height, words, "ocr", is_scan=True, turn=turn % 360)


def _find_lines(picture: Image.Image) -> Quads:
    darkest, lightest = np.asarray(picture).min(), np.asarray(picture).max()
    if lightest - darkest < 16 or max(picture.size) > 30 * min(picture.size):  # blank, or a mere strip
        return np.empty((0, 4, 2))
    found = engine()(picture, use_det=True, use_cls=False, use_rec=False).boxes
    return np.empty((0, 4, 2)) if found is None else np.asarray(found, dtype=np.float64)


def _slope(quads: Quads) -> float:
    """The rotation in degrees that makes the lines horizontal. Longer lines weigh more."""
    across, down = quads[:, 1] - quads[:, 0], quads[:, 3] - quads[:, 0]
    is_level = np.hypot(*across.T) >= np.hypot(*down.T)
    sides = np.where(is_level[:, None], across, down)
    weights = np.hypot(*sides.T) ** 2
    sideways = weights[~is_level].sum() > weights[is_level].sum()
    skews = (np.degrees(np.arctan2(sides[:, 1], sides[:, 0])) + 45) % 90 - 45
    skew = float(np.quantile(skews, 0.5, weights=weights, method="inverted_cdf"))
    return (90 if sideways else 0) + (round(skew, 2) if abs(skew) >= _LEAST_SKEW else 0.0)


def _turned_size(picture: Image.Image, turn: float) -> tuple[int, int]:
    return (picture.height, picture.width) if round(turn / 90) % 2 else picture.size


def _cut_out(picture: Image.Image, quads: Quads, turn: float) -> tuple[list[Quads], list[Pixels]]:
    """Each line's box and pixels, in the picture once it is turned."""
    if not len(quads):
        return [], []
    upright = turned(picture, turn)
    cos, sin = np.cos(np.radians(turn)), np.sin(np.radians(turn))
    corners = (quads - np.divide(picture.size, 2)) @ [[cos, -sin], [sin, cos]] + np.divide(upright.size, 2)
    boxes, crops = [], []
    for quad in corners:
        (left, top), (right, bottom) = quad.min(axis=0), quad.max(axis=0)
        # A line that still slopes, as in a photograph, is cut along its own edges.
        start, end = (half[half[:, 1].argsort()] for half in np.split(quad[quad[:, 0].argsort()], 2))
        size = round(right - left), round(float(start[1, 1] - start[0, 1] + end[1, 1] - end[0, 1]) / 2)
        if min(size) < 4 or bottom - top > 2.5 * size[0]:  # a speck, or writing up the margin
            continue
        edges = np.concatenate([start[0], start[1], end[1], end[0]]).tolist()
        crop = upright.transform(size, Image.Transform.QUAD, edges, Image.Resampling.BICUBIC, 1, "white")
        middle = (top + bottom) / 2
        boxes.append(np.array([left, middle - size[1] / 2, right, middle + size[1] / 2]))
        crops.append(np.asarray(crop)[:, :, ::-1])
    return boxes, crops


def _is_upside_down(crops: list[Pixels]) -> bool:
    """By a vote, as the classifier errs on single lines. It shrinks long ones, so it gets their starts."""
    longest = sorted(crops, key=lambda crop: crop.shape[1] / crop.shape[0])[-_VOTERS:]
    starts = [np.ascontiguousarray(crop[:, : 4 * crop.shape[0]]) for crop in longest]
    votes = engine().cls_and_rotate(starts)[1].cls_res
    return bool(sum((score - 0.5) * (1 if label == "180" else -1) for label, score in votes) > 0)


def _words(text: str, places: Any, box: Quads) -> Iterator[Word]:
    """A line's words, each placed by the steps at which the recogniser saw its letters."""
    left, top, right, bottom = box.tolist()
    margin, step = (bottom - top) * _MARGIN, (right - left) / (places.line_txt_len or 1)
    steps = iter([at for piece in places.word_cols for at in piece])
    for word in text.split():
        seen, start = [next(steps) for _ in word], 0
        for end in range(1, len(word) + 1):
            if end == len(word) or seen[end] - seen[end - 1] > _WIDE_GAP:
                edges = left + (seen[start] - 1) * step, top + margin, left + (seen[end - 1] + 2) * step
                yield Word(word[start:end], *(round(edge, 1) for edge in (*edges, bottom - margin)))
                start = end
