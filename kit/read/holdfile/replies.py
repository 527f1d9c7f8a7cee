"""Finds the new text in an e-mail that quotes a hold file, since it may supersede the file."""

import re
from collections.abc import Iterator, Sequence

from kit.read.holdfile.lines import ClassifiedLine
from kit.text.threads import HELLO, header_name, introduces_earlier_message, is_quoted, only_points

_COURTESY = re.compile(rf"{HELLO}(?: \w+){{0,2}}[,:]?|sent from my .*", re.IGNORECASE)


def newer_line(raw: Sequence[str], lines: Sequence[ClassifiedLine], start: int) -> int | None:
    """The first line that says something new about the hold file whose values begin at line `start`."""
    starts = [at for at in range(1, start) if _starts_a_message(lines[at].text)]
    newer = list(range(1, starts[-1])) if starts else []
    if is_quoted(raw[start]):
        newer = sorted({*newer, *(at for at in range(1, len(raw)) if not is_quoted(raw[at]))})
    return next(_remarks(newer, lines), None)


def _starts_a_message(text: str) -> bool:
    return introduces_earlier_message(text) or header_name(text) == "from"


def _remarks(numbers: list[int], lines: Sequence[ClassifiedLine]) -> Iterator[int]:
    """Without headers, greetings, signatures, and "see below"."""
    in_signature = False
    for number in numbers:
        text = lines[number].text
        if introduces_earlier_message(text) or header_name(text):
            in_signature = False
        elif lines[number].shape.signs_off:
            in_signature = True
        elif in_signature and len(text.split()) < 6 and not text.endswith((".", "!")):
            continue
        elif not only_points(text) and not _COURTESY.fullmatch(text):
            yield number
