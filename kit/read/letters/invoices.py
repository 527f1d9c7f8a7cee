"""The invoices and amounts that a statement names."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kit.read.letters import wording
from kit.text.dates import DATE_IN_TEXT
from kit.text.money import Money, money_in

_NUMBER_PREFIX = r"(?:[\s,(]*(?:nos?\b\.?|numbers?|num\b\.?|ref\b\.?|id\b|[#:]))*[\s(]*"
_NUMBER = (
    r"(?P<number>(?:[A-Z]{1,6}[-/]?){0,2}\d+[A-Z]{0,2}(?:[-./][A-Z]{0,3}\d+[A-Z]?|-[A-Z]\b)*)"
    r"(?![\w%/]|[,.]\d)"
)
_LABELLED = re.compile(rf"(?<![\w-])(?i:{wording.INVOICE_LABEL}{_NUMBER_PREFIX}){_NUMBER}")
# "and 4472" in "invoices 4471 ($500, Lakeview) and 4472"
_NEXT_IN_LIST = re.compile(
    rf"(?: ?\([^()]*\)| (?:for|at) \$[\d,.]+\d)?(?:,? (?:and|&)|,) (?i:{_NUMBER_PREFIX}){_NUMBER}"
)
_UNLABELLED = re.compile(rf"(?<![\w$,./-])#?{_NUMBER}(?=(?: ?[-(,:|]| for| at| )\s*\$)")
_ANY_NUMBER = re.compile(rf"(?<![\w$,./-])#?(?!\d+ (?:[A-Z][a-z]|days)){_NUMBER}")
_FIRST_IN_ITEM = re.compile(rf"#?{_NUMBER}")
_OTHER_NUMBER = re.compile(
    r"\b(?:job|project|policy|box|ext|subcontract|contract|po|order|ticket|rfi|permit|claim|case"
    r"|article|section|licen[sc]e|form|check|suite|vendor)"
    r"\W*(?:no\W*|number\W*)?$",
    re.IGNORECASE,
)
_SET_AT = re.compile(r"\b(?:on|at) $")  # a job, in "hold 4471 on C-12"
_NOT_AN_INVOICE = re.compile(r"W-?9|WH-?347|CG-?\d+|G-?[79]0\d|\d\d?|20\d\d|\d\d?/\d\d?|\d\d-\d{3}")
_NOT_HELD_BEFORE = re.compile(
    r"(?:limits?|minimum|at least|retainage|retention|back ?charge|deduct\w*|coverage|aggregate|paid|less"
    r"|(?:sub)?contract (?:value|sum|price))(?: amount)?(?: (?:of|is|to|for|only|at))*\W*$",
    re.IGNORECASE,
)
_NOT_HELD_AFTER = re.compile(
    r" ?(?:per|each|limit|minimum|aggregate|(?:in |of )?(?:retainage|retention|coverage)|back ?charge)\b",
    re.I,
)
_HELD_BEFORE = re.compile(
    r"(?:held|holding|withh\w+|retain(?:ing)?|hold|net|balance|due|leaving|leaves)(?: \w+){0,2}\W*$",
    re.IGNORECASE,
)
_HELD_AFTER = re.compile(
    r"\)?,? (?:(?:is|was|would|will|be|being|now|remains?) )*(?:due|payable|held|withheld|net|on hold)\b",
    re.I,
)
_TOTAL_BEFORE = re.compile(r"(?:total\w*|combined|together|altogether)(?: \w+){0,3}\W*$", re.IGNORECASE)


class InvoiceMention(NamedTuple):
    name: str  # "4471", or "App 5" for a pay application that has only a number
    words: str  # as written, such as "Inv. #4471"
    start: int
    end: int


class StatedAmount(NamedTuple):
    money: Money
    words: str
    start: int
    is_held: bool  # the text says so, as in "$500 withheld"
    is_total: bool


def invoices_in(text: str, *, is_item: bool = False, any_number: bool = False) -> list[InvoiceMention]:
    """A number with no label counts where an amount follows it, or where it starts a list's item."""
    found: list[InvoiceMention] = []
    for labelled in _LABELLED.finditer(text):
        word = "App" if labelled["app"] else (labelled["word"] or "").title()
        match: re.Match[str] | None = labelled
        while match and not DATE_IN_TEXT.match(text, match.start("number")):
            number = match["number"]
            if match is not labelled and not _has_same_shape(number, labelled["number"]):
                break
            name = f"{word} {number}" if word and number.isdecimal() and len(number) < 4 else number
            start = match.start() if match is labelled else match.start("number")
            found.append(InvoiceMention(name, text[start : match.end()], start, match.end()))
            match = _NEXT_IN_LIST.match(text, match.end())
    first = _FIRST_IN_ITEM.match(text) if is_item and any(money_in(text)) else None
    labelled_any = bool(found)
    for bare in filter(None, (first, *(_ANY_NUMBER if any_number else _UNLABELLED).finditer(text))):
        is_taken = any(one.start <= bare.start("number") < one.end for one in found)
        is_other = _OTHER_NUMBER.search(text[: bare.start()][-30:]) or _NOT_AN_INVOICE.fullmatch(bare[0])
        is_other = is_other or (_SET_AT.search(text[: bare.start()][-8:]) if found else None)
        is_new = not labelled_any or first or _has_same_shape(bare["number"], found[0].name)
        if is_new and not (is_taken or is_other or DATE_IN_TEXT.match(text, bare.start())):
            found.append(InvoiceMention(bare["number"], bare["number"], *bare.span()))
    return sorted((one for one in found if not _is_other_name(one, found, text)), key=lambda one: one.start)


def _is_other_name(one: InvoiceMention, found: Sequence[InvoiceMention], text: str) -> bool:
    """In "pay app 6 (invoice 4471)" both are one payment, which goes by the invoice's number."""
    gaps = (
        text[min(one.end, other.end) : max(one.start, other.start)]
        for other in found
        if " " not in other.name
    )
    return " " in one.name and any(
        re.fullmatch(r"[\s(,/|-]*(?:(?:your|for|on|under) )*", gap) for gap in gaps
    )


def _has_same_shape(number: str, first: str) -> bool:
    """In "Invoice 5520, 24-102 Orchard" the second number is no invoice."""
    shape, first_shape = (re.sub(r"\d+", "0", re.sub("[A-Z]+", "A", one)) for one in (number, first))
    return shape == first_shape and abs(len(number) - len(first)) < 2


def amounts_in(text: str) -> Iterator[StatedAmount]:
    """The amounts in the text, except insurance limits, retainage and backcharges."""
    for money, start, end in money_in(text):
        before = text[:start][-50:]
        if (_NOT_HELD_BEFORE.search(before) and not before.endswith(", ")) or _NOT_HELD_AFTER.match(
            text, end
        ):
            continue
        is_held = bool(_HELD_BEFORE.search(before) or _HELD_AFTER.match(text, end))
        yield StatedAmount(money, text[start:end], start, is_held, bool(_TOTAL_BEFORE.search(before)))
