"""Finds the new text in an e-mail that quotes a hold file, since it may supersede the file."""

import re
from collections.abc import Iterator, Sequence

from kit.read.holdfile.lines import ClassifiedLine

_EARLIER_MESSAGE = re.compile(
    r"From: ?\S.*|.*\bwrote:|-* ?(?:Original|(?:Begin )?Forwarded) message:? ?-*", re.IGNORECASE
)
_HEADER = re.compile(r"(?:To|Cc|Bcc|Sent|Date|Subject|Importance|Attachments|Reply-To):", re.IGNORECASE)
_GREETING = re.compile(r"(?:Hi|Hello|Dear)(?: \w+){0,2}[,:]?|Sent from my .*")
_POINTER = re.compile(
    r"(?:\W*\b(?:fyi|please|see|the|below|attached|as|requested|for|your|information|review|thanks)\b)*\W*",
    re.IGNORECASE,
)


def may_be_a_reply(text: str) -> bool:
    """A quick test that spares most files the search. "essage" finds the word with either initial."""
    return ">" in text or "From:" in text or "wrote:" in text or "essage" in text


def newer_line(raw: Sequence[str], lines: Sequence[ClassifiedLine], start: int) -> int | None:
    """The first line that says something new about the hold file whose values begin at line `start`."""
    headers = [at for at in range(1, start) if _EARLIER_MESSAGE.fullmatch(lines[at].text)]
    newer = list(range(1, headers[-1])) if headers else []
    if raw[start].startswith(">"):
        newer = sorted({*newer, *(at for at in range(1, len(raw)) if not raw[at].startswith(">"))})
    return next(_remarks(newer, lines), None)


def _remarks(numbers: list[int], lines: Sequence[ClassifiedLine]) -> Iterator[int]:
    """Without headers, greetings, signatures, and "see below"."""
    in_signature = False
    for number in numbers:
        text = lines[number].text
        if _EARLIER_MESSAGE.fullmatch(text) or _HEADER.match(text):
            in_signature = False
        elif lines[number].shape.signs_off:
            in_signature = True
        elif in_signature and len(text.split()) < 6 and not text.endswith((".", "!")):
            continue
        elif not _POINTER.fullmatch(text) and not _GREETING.fullmatch(text):
            yield number
