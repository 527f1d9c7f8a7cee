"""Running headers and footers, which would read as part of whatever section a page break falls in."""

from kit.domain.names import looks_like_a_reference, name_key
from kit.formats.text import PAGE_BREAK
from kit.read.vocabulary import Vocabulary


def without_running_lines(lines: list[str], words: Vocabulary) -> list[str]:
    """Blanks the headers and footers, so that the other lines keep their numbers."""
    starts = [0, *(at for at, line in enumerate(lines) if at and line.startswith(PAGE_BREAK))]
    pages = [range(start, end) for start, end in zip(starts, [*starts[1:], len(lines)], strict=True)]
    kept = [line.removeprefix(PAGE_BREAK) for line in lines]
    # If each page is a payment of its own, equal first or last lines are content, not headers.
    if all(any(words.sections.get(name_key(kept[at])) == "application" for at in page) for page in pages):
        return kept
    for end in (0, -1):
        texts = {kept[page[end]].strip() for page in pages}
        if len(pages) > 1 and len(texts) == 1 and _may_be_running(texts.pop(), words):
            for page in pages:
                kept[page[end]] = ""
    return kept


def _may_be_running(line: str, words: Vocabulary) -> bool:
    label = name_key(line.partition(":")[0])
    is_content = label in words.sections or label in words.labels or not label
    return not is_content and not any(map(looks_like_a_reference, line.split()))
