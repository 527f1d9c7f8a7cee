"""What one office's confirmed readings say of reasons that it has not answered."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property

from rapidfuzz import fuzz, process

from kit.domain.names import name_key
from kit.text.periods import PERIOD

Answer = tuple[str, ...]

# Not the digits of a name or a code, as in "W-9", "H1", "reason 12" and "40: see memo".
_VALUE = re.compile(
    rf"(?!(?-i:may)\b){PERIOD.pattern}"
    r"|(?<![\w-])(?<!code\ )(?<!reason\ )(?<!hold\ )(?<!form\ )(?<!\bw\ )"
    r"\d++(?:[,.]\d+)*+(?:st|nd|rd|th|k)?(?![\w:])",
    PERIOD.flags,
)
_LETTER = re.compile(r"[^\W\d_]")
_ALIKE = 80  # of 100


class Confirmed:
    def __init__(self, answers: Mapping[str, str | Sequence[str]]) -> None:
        """`answers` are a mapping's `reasons`."""
        self.answers = {text: (one,) if isinstance(one, str) else tuple(one) for text, one in answers.items()}

    def shared_by(self, text: str) -> Answer | None:
        """The answer to reasons that differ from this only in dates and numbers, if they all agree."""
        if not self.answers:
            return None
        values = _VALUE.findall(text)
        found = {
            _with_values(answer, theirs, values) for theirs, answer in self._by_shape.get(_shape(text), ())
        }
        return found.pop() if len(found) == 1 else None

    @cached_property
    def _by_shape(self) -> dict[str, list[tuple[list[str], Answer]]]:
        """Each way in which a shape was answered, once."""
        found: defaultdict[str, dict[Answer | None, tuple[list[str], Answer]]] = defaultdict(dict)
        for text, answer in self.answers.items():
            if (values := _VALUE.findall(text)) and _LETTER.search(shape := _shape(text)):
                places = [f"<{at}>" for at in range(len(values))]
                found[shape][_with_values(answer, values, places)] = values, answer
        return {shape: list(ways.values()) for shape, ways in found.items()}


def nearest(words: str, known: Sequence[str]) -> str | None:
    found = process.extractOne(words, known, scorer=fuzz.token_sort_ratio, score_cutoff=_ALIKE)
    return found[0] if found else None


def _shape(text: str) -> str:
    return "#".join(map(name_key, _VALUE.split(text)))


def _with_values(answer: Answer, old: Sequence[str], new: Sequence[str]) -> Answer | None:
    """With the new reason's periods. None if the answer has a period that its reason did not write."""
    changed = dict(zip(map(name_key, old), new, strict=True))
    if any(name_key(period) not in changed for words in answer for period in PERIOD.findall(words)):
        return None
    return tuple(_VALUE.sub(lambda found: changed.get(name_key(found[0]), found[0]), one) for one in answer)
