"""The parts of an e-mail thread that are not what its writers said: quote marks, headers and courtesies."""

import re

# Patterns to build others from. They are in small letters, so use them with `re.IGNORECASE`.
HEADER_NAME = r"from|to|cc|bcc|reply-to|sent|date|subject|importance|attachments"
HELLO = r"(?:dear|hi|hello|hey|good (?:morning|afternoon|evening)|greetings|gentlemen)\b"
GOODBYE = (
    r"(?:sincerely|(?:kind |best |warm )?regards|respectfully|(?:very )?truly yours|yours \w+|best|cheers"
    r"|(?:many )?thanks|thank you|thx)(?: again| yours)?"
)

_QUOTE_MARKS = re.compile(r"^\s*(?:> ?)+")
_INTRODUCTION = re.compile(r"\W*(?:original|(?:begin )?forwarded) message\W*|.*\bwrote:", re.IGNORECASE)
_HEADER = re.compile(rf"({HEADER_NAME}) ?:", re.IGNORECASE)
_POINTING_WORD = re.compile(
    "fyi|please|see|the|below|attached|as|requested|for|your|information|review|files?|records|thanks"
)


def is_quoted(line: str) -> bool:
    return bool(_QUOTE_MARKS.match(line))


def unquoted(line: str) -> str:
    return _QUOTE_MARKS.sub("", line).strip()


def introduces_earlier_message(line: str) -> bool:
    """As "-----Original Message-----" and "On Monday, Dana wrote:" do."""
    return bool(_INTRODUCTION.fullmatch(line))


def header_name(line: str) -> str | None:
    """In small letters: "from" for "From: Dana"."""
    found = _HEADER.match(line)
    return found[1].lower() if found else None


def only_points(text: str) -> bool:
    """Whether it says no more than "FYI, see below"."""
    return all(map(_POINTING_WORD.fullmatch, re.findall(r"\w+", text.lower())))
