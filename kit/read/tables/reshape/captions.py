"""The values in a caption: "Job: 24-101  Lakeview Medical Office   PM: Tom Ruiz", or a name alone."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from kit.read.tables.fields import JOB, PAYEE, Field
from kit.read.vocabulary import Vocabulary

Values = dict[Field, str]

JOB_NUMBER = r"(?:[A-Z]{1,3}-?)?(?:\d{2,4}(?:[-.]\d{2,5})+|[1-9]\d{3,7})[A-Z]?"
A_JOB = re.compile(rf"#?{JOB_NUMBER}(?:$|[\s:])")
SURELY_A_JOB = re.compile(r"#?(?:[A-Z]{1,3}-?)?\d{2,4}[-.]\d")


_VENDOR_NUMBER = r"[A-Z]{0,8}-?\d{3,}[A-Z]?|[A-Z]{3,8}\d\d?"
_ANY_NUMBER = r"\S*\d\S*"
_KNOWN_LABEL = (
    r"(?:project (?:manager|mgr)|pm|job|(?<!\w )project|vendor|hold (?:code|date|reason)|(?<!hold )reason"
    r"|memo)(?: ?#| no\.?)?:"
)
_BREAK = re.compile(rf"\s{{2,}}| \| |(?<=\S) (?=\(?{_KNOWN_LABEL})", re.IGNORECASE)
_LABELLED = re.compile(
    r"\(?(?P<label>[^\W\d][\w #./'-]{0,28}):(?!\d\d\b[: ]?[ap\d])\s*(?P<value>.*)", re.DOTALL
)
_WITHOUT_COLON = re.compile(
    r"(?P<label>(?:job|project|vendor|subcontract)(?: ?#| no\.?)?)(?:$|\s+(?P<value>\S*\d.*))", re.I
)
_A_CHECK = re.compile(r"(?i)^(?:check|cheque|chk)(?: ?#| no\.?)?:? ?\d{3,}\b[\s:–—-]*(?!.*total)")
_CONTINUED = re.compile(r"[\s,-]*\(?\b(?:continued|cont'?d|cont)\b\.?\)?\s*$", re.IGNORECASE)
_REPORT_FILTER = re.compile(r"^[(<]?(?:all|first|various)\b|\d\S* (?:to|thru|through) \S*\d", re.IGNORECASE)


class Caption(NamedTuple):
    values: Values
    bare: str  # the words before any label
    has_labels: bool


def read_caption(cells: Sequence[str], words: Vocabulary) -> Caption:
    texts: dict[Field | None, list[str]] = {}
    bare: list[str] = []
    current = bare
    for piece in (piece for cell in cells for piece in _BREAK.split(cell[:2000]) if piece):
        if not (piece := _A_CHECK.sub("", piece)):
            continue
        found = _LABELLED.fullmatch(piece) or (
            current is bare and not bare and _WITHOUT_COLON.fullmatch(piece)
        )
        field = words.field_labelled(found["label"]) if found else None
        if found and (field or found["value"][:1] in ("", *"(0123456789") or ": " in piece):
            current = texts.setdefault(field, [])
            piece = (found["value"] or "").removesuffix(")" if piece.startswith("(") else "")
        current.append(piece)
    values: Values = {}
    for field, pieces in texts.items():
        text = _tidy(pieces)
        if field and text and not _REPORT_FILTER.search(text):
            values |= values_of(field, text, labelled=True)
    return Caption(values, _tidy(bare), bool(texts))


def values_of(field: Field, text: str, *, labelled: bool = False) -> Values:
    """A payee's or a job's number is set apart from its name."""
    if field not in (*PAYEE, *JOB):
        return {field: " ".join((text if field == "reasons" else text.split("  ")[0]).split())}
    name_field, number_field = PAYEE if field in PAYEE else JOB
    number = _VENDOR_NUMBER if field in PAYEE else _ANY_NUMBER if labelled else JOB_NUMBER
    patterns = (
        rf"#?(?P<number>{number})(?:\s*[-–—:]\s+|\s+)(?P<name>.*[^\W\d].*)",
        rf"#?(?P<number>{_ANY_NUMBER}|[A-Z]{{3,10}}(?= ))(?: [-–—] |\s{{2,}})(?P<name>.*[^\W\d].*)",
        rf"(?P<name>.+?)\s+[(\[]#?(?P<number>{_ANY_NUMBER})[)\]]",
    )
    for pattern in patterns:
        if found := re.fullmatch(pattern, text):
            name = re.split(r"\s{2,}", found["name"].lstrip("-–— "))[0]
            return {number_field: found["number"].rstrip(":"), name_field: name}
    name = re.split(r"\s{2,}", text)[0]
    return {field if field != "payee_name" or not name.isdecimal() else number_field: name}


def _tidy(pieces: Sequence[str]) -> str:
    """Two spaces stand for the gap between cells."""
    return _CONTINUED.sub("", "  ".join(filter(None, pieces))).strip(" *=-–—,;")
