"""Masks tax and social security numbers before text is cached, shown or sent anywhere.

An employer's number has the shape of many invoice numbers, so it is masked only where a label shows what
it is. A social security number with its dashes is masked everywhere.
"""

import re

from kit.domain.names import DASHES

_DASH = f"[-{DASHES}]"
LABEL = (
    r"(?:social ?security|tax(?:payer)? ?(?:i\.?d|n[ou])|identif(?:ication|ying) ?n|federal ?i\.?d"
    r"|\b(?:f?ein|ssn?|i?tin)\b)"
)
_SOCIAL = re.compile(rf"(?<![\w-])\d{{3}}{_DASH}\d\d{_DASH}\d{{4}}(?![\w-])")
_NINE_DIGITS = rf"(?<![\d.,/-])\d(?: ?{_DASH}? ?\d){{8}}(?![\d-])"
_LABELLED = re.compile(rf"({LABEL}\D{{0,40}})({_NINE_DIGITS})", re.IGNORECASE)


def masked_text(text: str) -> str:
    text = _SOCIAL.sub(lambda number: dotted(number[0]), text)
    return _LABELLED.sub(lambda found: found[1] + dotted(found[2]), text)


def masked_hint(text: str) -> str:
    """Masks every nine-digit number, labelled or not. For short texts such as a file's name."""
    return re.sub(_NINE_DIGITS, lambda number: dotted(number[0]), masked_text(text))


def dotted(text: str) -> str:
    return re.sub(r"\d", "•", text)
