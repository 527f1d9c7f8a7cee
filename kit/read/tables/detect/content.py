"""What a column's cells look like, for a header that could mean several things."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache

from kit.domain.names import name_key
from kit.read.options import ReadOptions
from kit.read.tables.cells import read_cell
from kit.read.tables.fields import DATES, MONEY, Field
from kit.read.tables.names import name_in
from kit.read.vocabulary import status_key
from kit.reasons.requirements import WORD
from kit.text.dates import parse_date
from kit.text.firms import has_ending
from kit.text.money import parse_money
from kit.text.periods import PERIOD

Cells = Sequence[str]  # some of a column's filled cells

_ENOUGH = 50  # cells, to tell a column of marks
_CODE = re.compile(r"[^a-z\s]{1,15}|\S{0,14}\d\S{0,14}|[\d ]+")
_LIMIT = re.compile(r"\$.*|[\d,.]*000|[\d.]+ ?(?:k|mm?|mil)\b.*", re.IGNORECASE)

_HELD = re.compile(
    r"(?i)\b(?:hold|hld|held|holding|dnp|do ?n[o'’]?t (?:pay|release)|no pay|stop pay\w*|blocked|withhold)\b"
)
_NO_HOLD = re.compile(
    r"(?i)\b(?:no|not on|off|was on|(?:released?|removed?|lifted)(?: from| the)?) hold\b"
    r"|\bhold[ -](?:released|removed|lifted|harmless|downs?|backs?)\b|\bholding tank"
    r"|\b(?:not|never|no longer) (?:held|blocked)\b|\bret(?:ainage|ention)?\.? held\b|\bheld ret\w*"
)
_RETAINAGE = re.compile(r"(?i)\b(?:retainage|retention|ret)\b(?: release)?")
_A_PERIOD = re.compile(rf"(?P<lead>(?:thru|through|w/?e|p/?e)\ )? {PERIOD.pattern}", PERIOD.flags)
_EMAIL = re.compile(r"\w@\w")
_REFERENCE = re.compile(r"(?:[A-Za-z]{1,8}[ .#]{1,3}){0,2}\S{0,14}\d\S{0,14}")
_PAY_TYPE = re.compile(r"(?i)\b(?:progress|prog|final|retainage|retention|ret)\b")
_BILLING = re.compile(r"(?i)\b(?:pay ?app\w*|app|draw|billing|req|requisition|work|labor|materials?)\b")
_A_STAGE = re.compile(r"(?i)(?:course of|under|in|pre|post|new)\W+construction")
_TRADE = re.compile(
    r"(?i)\b(?:electric|plumbing|mechanical|roofing|concrete|masonry|drywall|paving|painting|steel|glass"
    r"|supply|lumber|materials|rentals?|ready.?mix|construction|contracting|builders|excavating|flooring)"
)


def mostly(cells: Cells, test: Callable[[str], object]) -> bool:
    """It stops once the rest of the cells cannot change the answer."""
    passed, undecided = 0, len(cells)
    for cell, times in Counter(cells).items():
        passed, undecided = passed + times * bool(test(cell)), undecided - times
        if 2 * passed > len(cells) or 2 * (passed + undecided) <= len(cells):
            break
    return 2 * passed > len(cells)


def how_many(cells: Cells, test: Callable[[str], object]) -> int:
    return sum(times for cell, times in Counter(cells).items() if test(cell))


def stated_in(cells: Cells, options: ReadOptions) -> Cells:
    absent = set(filter(options.words.is_absent, set(cells)))
    return [cell for cell in cells if cell not in absent]


def fits(field: Field, cells: Cells, options: ReadOptions) -> bool:
    """Whether the cells look like values of this field."""
    words = options.words
    stated = stated_in(cells, options)
    if field in DATES:
        return mostly(stated, is_date)
    if field in MONEY:
        return mostly(stated, is_amount)
    states = words.table_states.keys() | map(status_key, options.mapping.states)
    match field:
        case "on_hold" | "complied" | "required":
            return mostly(stated, lambda cell: status_key(cell) in words.answers)
        case "joint_check":
            return not stated or are_marks(stated, options)
        case "paid_on":
            return are_marks(stated, options) or mostly(stated, str.isdecimal)
        case "pay_type":
            return mostly(stated, _PAY_TYPE.search)
        case "payment_state":
            return any(status_key(cell) in states for cell in stated) or are_states(stated, options)
        case "flag_status":
            return mostly(stated, lambda cell: status_key(cell) in words.marks)
        case "item_class":
            return mostly(stated, lambda cell: name_in(cell, options).requirement)
        case "hold_code":
            return are_codes(stated) and any(is_reason(cell, options) for cell in stated)
        case "reasons":
            return 2 * how_many(stated, lambda cell: is_reason(cell, options)) >= len(stated) > 0
    return bool(stated)


def looks_like(field: Field, cells: Cells, options: ReadOptions) -> bool:
    """As `fits`, but stricter, for a column whose header only hints at the field."""
    stated = stated_in(cells, options)
    match field:
        case "contact":
            return mostly(stated, _EMAIL.search)
        case "payee_name" | "project" | "manager" | "supplier" | "reasons" | "description":
            return mostly(stated, is_worded) and (field == "reasons" or not are_marks(stated, options))
        case "payee_number" | "project_number" | "subcontract" | "application_ref":
            return mostly(stated, is_reference)
        case "hold_code":
            return (
                are_codes(stated)
                and not fits("on_hold", stated, options)
                and not fits("due_on", stated, options)
                and not mostly(stated, is_money)
            )
        case "item_class":
            return 4 * how_many(stated, lambda cell: name_in(cell, options).requirement) >= len(stated) > 0
        case "payment_state":
            is_held = any(options.words.table_states.get(status_key(cell)) == "held" for cell in stated)
            return is_held or are_states(stated, options)
        case "draw_number":
            return mostly(stated, lambda cell: any(map(str.isdigit, cell)) and not is_date(cell))
        case "joint_check":
            return fits("on_hold", stated, options)
        case "period":
            return mostly(stated, lambda cell: PERIOD.search(cell) or any(parse_date(cell)))
    return mostly(stated, is_money) if field in MONEY else fits(field, cells, options)


def are_states(cells: Cells, options: ReadOptions) -> bool:
    """Whether words such as "Hold - insurance" stand among others such as "Open", and little else does."""
    words = options.words

    def is_a_state(cell: str) -> bool:
        return status_key(cell) in words.unpaid_states or status_key(cell) in words.table_states

    has_both = any(map(is_a_state, set(cells))) and any(map(says_held, set(cells)))
    return has_both and mostly(cells, lambda cell: is_a_state(cell) or says_held(cell))


def is_worded(cell: str) -> bool:
    return sum(map(str.isalpha, cell)) > max(2, len(cell) // 2) and "@" not in cell


def is_reference(cell: str) -> bool:
    return bool(_REFERENCE.fullmatch(cell)) and not is_date(cell) and not is_money(cell)


def is_money(cell: str) -> bool:
    """Whether it is an amount, and is written as no reference would be."""
    return bool(re.search(r"[$€£,]|\.\d\d?\)?$", cell)) and is_amount(cell)


def is_a_firm(cell: str) -> bool:
    is_a_trade = bool(_TRADE.search(cell)) and not _A_STAGE.fullmatch(cell)
    return (has_ending(cell) or is_a_trade) and len(cell.split()) > 1 and cell[0].isupper()


def describes_work(cell: str) -> bool:
    """Whether it says what an invoice is for, as "Nov progress" does."""
    return bool(_PAY_TYPE.search(cell) or _BILLING.search(cell) or PERIOD.match(cell))


def only_describes_work(cell: str) -> bool:
    """Whether it says nothing else, unlike "Nov progress, see Dana"."""
    for words in (_RETAINAGE, _PAY_TYPE, _BILLING, PERIOD):
        cell = words.sub("", cell)
    return not any(map(str.isalpha, cell))


def says_held(memo: str) -> bool:
    """Whether a memo says that its bill is on hold."""
    return bool(_HELD.search(_NO_HOLD.sub("", memo)))


def is_date(cell: str) -> bool:
    """A bare number is not counted: it is more often an amount or a code than a serial date."""
    return any(parse_date(cell)) and not cell.replace(".", "", 1).isdecimal()


def is_amount(cell: str) -> bool:
    return parse_money(cell) is not None and not is_date(cell)


def is_a_period(cell: str) -> bool:
    """Whether it is a month, or a day that a word such as "thru" shows to end a period."""
    found = _A_PERIOD.fullmatch(cell)
    return bool(found and (found["lead"] or not any(map(str.isdigit, cell[:-4]))) and cell[0].isalpha())


def are_periods(cells: Cells) -> bool:
    return mostly(cells, PERIOD.fullmatch)


def are_codes(cells: Cells) -> bool:
    return mostly(cells, _CODE.fullmatch)


def are_limits(cells: Cells) -> bool:
    """Whether they are policy limits, such as "$1,000,000" or "2M"."""
    return mostly(cells, _LIMIT.fullmatch)


def are_marks(cells: Cells, options: ReadOptions) -> bool:
    """Whether they are ticks, statuses and dates, as a requirement's are."""
    answered = set(map(status_key, options.mapping.statuses))

    def is_mark(cell: str) -> bool:
        return status_key(cell) in answered or (
            not cell.isdecimal() and read_cell(cell, options.words.marks) is not None
        )

    some = cells[:: 1 + len(cells) // _ENOUGH]
    return 2 * how_many(some, is_mark) >= len(some) > 0


def is_category(text: str, options: ReadOptions) -> bool:
    """Whether it is a hold code, or no more than the name of a requirement or of another reason."""
    known, key = options.requirements, name_key(text)
    return key in known.codes or key in known.names or known.memo_words.get(key) in ("other", "everything")


def reads_as_a_reason(text: str, options: ReadOptions) -> bool:
    """As `is_reason`, for a memo that may only describe the work, as "Retention" may."""
    return is_reason(_RETAINAGE.sub("", text), options)


@lru_cache(maxsize=4096)
def is_reason(text: str, options: ReadOptions) -> bool:
    """Whether it has a word for a requirement, a hold code or another reason for a hold."""
    known, text = options.requirements, text[:300]
    rest = known.named_in(text)[1]
    if name_key(text) in known.codes or len(rest) < len(WORD.findall(text)):
        return True
    return any(known.memo_words.get(name_key(word)) in ("other", "everything", "open") for word in rest)
