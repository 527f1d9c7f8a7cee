"""E-mail and street addresses among other words."""

import re

STREET = r"(?:st|street|ave|avenue|rd|road|blvd|dr|drive|ln|lane|way|ct|court|pl|cir|hwy|pkwy)"

_SEARCHED = 1_000  # characters
# Whole words only: the end of "josé.ruiz@…" is somebody else's address.
_ADDRESS = re.compile(
    r"(?<![\w.+@-])(?<!\w')(?ai:\w[\w'+-]*(?:\.[\w'+-]+)*@[a-z0-9-]+(?:\.[a-z0-9-]+)++)(?![\w@])"
)


def addresses_in(text: str | None) -> list[str]:
    return list(dict.fromkeys(_ADDRESS.findall((text or "")[:_SEARCHED])))
