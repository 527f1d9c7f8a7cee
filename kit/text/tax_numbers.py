"""Masks tax and social security numbers before text is cached, shown or sent anywhere.

An employer's number has the shape of many invoice numbers, so it is masked only where a label shows what
it is. A social security number with its dashes is masked everywhere.
"""

import re

from kit.domain.names import DASHES

_DASH = f"[-{DASHES}]"
LABEL = (
    r"(?:soc(?:ial|\.)? ?sec(?:urity|\b)|tax(?:payer)? ?(?:i\.?d|n[ou])|identif(?:ication|ying) ?n"
    r"|federal ?i\.?d|(?<![^\W_])(?:f?ein|ssn?|s\.s(?:\.n)?|i?tin)(?![^\W\d_]))"
)
_SOCIAL = re.compile(rf"(?<![\w-])\d{{3}}{_DASH}\d\d{_DASH}\d{{4}}(?![\w-])")
_NINE_DIGITS = rf"(?<![\d.,/-])\d(?: ?{_DASH}? ?\d){{8}}(?![\d-])"
_AS_TYPED = rf"(?<!\d)\d{{3}}(?:{_DASH}|[ ._/])\d\d(?:{_DASH}|[ ._/])\d{{4}}(?!\d)"
_WHOLE = rf"{_AS_TYPED}|(?<!\d)\d\d{_DASH}?\d{{7}}(?!\d)"
_LABELLED = re.compile(rf"({LABEL}\D{{0,40}})({_NINE_DIGITS}|{_WHOLE})", re.IGNORECASE)


def masked_text(text: str) -> str:
    text = _SOCIAL.sub(lambda number: dotted(number[0]), text)
    return _LABELLED.sub(lambda found: found[1] + dotted(found[2]), text)


def masked_hint(text: str) -> str:
    """Masks every nine-digit number, labelled or not. For short texts such as an e-mail's subject."""
    return re.sub(_NINE_DIGITS, lambda number: dotted(number[0]), masked_name(masked_text(text)))


def masked_name(name: str) -> str:
    """A file's name, where a number is joined to the words beside it. A date or a longer number stays."""
    return re.sub(_WHOLE, lambda number: dotted(number[0]), name)


def dotted(text: str) -> str:
    return re.sub(r"\d", "•", text)
