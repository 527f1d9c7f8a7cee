"""The patterns in letters about payments. Their plain lists of words are in data/letter-words.json."""

import json
import re
from collections.abc import Sequence

from kit import resources
from kit.text.firms import ENDING, TRADE
from kit.text.threads import GOODBYE, HELLO

WORDS = resources.DATA / "letter-words.json"
_WORDS = json.loads(WORDS.read_text(encoding="utf-8"))
KINDS: dict[str, str] = _WORDS["kinds"]  # words that play the same part in a sentence
SPELT_OUT: dict[str, str] = _WORDS["spelt_out"]


def _any_of(*patterns: str, end: str = r"(?!\w)") -> re.Pattern[str]:
    """Whole words, in any case."""
    return re.compile(rf"(?<![\w'])(?:{'|'.join(patterns)}){end}", re.IGNORECASE)


def _listed(name: str, *patterns: str) -> re.Pattern[str]:
    return _any_of(*_WORDS["lists"][name].split(), *patterns)


# How a letter opens and closes.
GREETING = re.compile(
    rf"{HELLO},? ?"
    rf"(?P<name>(?:[^,:!]|, (?={ENDING})){{0,60}}?)(?:[,:!]\s*(?!\s|{ENDING})| - |$)",
    re.IGNORECASE,
)
SIGN_OFF = re.compile(rf"(?i:{GOODBYE})[,.!]?(?: [A-Z][\w.]*){{0,3}}|--|Sent from my .*")
ADDRESSES_A_READER = _any_of(
    "dear|sincerely|regards|we (?:are|have|cannot|need)|your|(?:is|are) being (?:with)?held"
)
OPENS_A_SENTENCE = _listed("sentence_openers", "payment will|the hold|all other|your .* (?:is|are)")

# The plainest ways to say that a payment is held or released, and the words that make them less plain.
PAYMENT, PAID, NOT_YET = (
    _listed("payment"),
    _listed("paid"),
    _listed("not_yet", "no(?! longer)", "what|that it"),
)
HELD = _any_of(
    r"on (?:\w+ )?hold|(?:being|is|are|remains?|still|(?:it|that)'s) (?:with)?held",
    r"(?:\w+'[rm]e?|are|am|is) (?:with)?holding",
    r"(?:can ?not|can'?t|unable to|not able to|won't|will not|(?:not|n't) being)(?: be)? "
    r"(?:releas\w+|pa[iy]d?|process\w*|(?:cut|issue|mail|sign)(?=.{0,25}(?:check|payment)))"
    r"|no (?:check|payment) (?:for|this|until|yet)",
    r"(?:please|to) (?:with)?hold(?! harmless| the date)|(?:paid|released) (?:once|upon|when|as soon as)",
    r"(?-i:(?:WITH)?HELD$|(?<=\| )H[EO]LD(?= \|))|(?:check|payment) stop",
)
HEDGE = _any_of(
    r"if|otherwise|avoid|future|after (?:that|the)|next (?:payment|invoice|draw|one)|^any|anything|why",
    r"(?:will|may|might|could|would|should|not|no|nothing|was|were|had|\w+'(?:ll|t))(?: \w+){0,4} "
    r"(?:with)?h[eo]ld\w*|right to|lifted|removed|ret(?:ainage|ention)|vendors?(?!:)|subcontractors",
    r"(?:invoices|payments) (?:that|without|received)|says|told|understand|our (?:invoice|check|payment)",
    r"no longer (?:on|being|held|\w*holding)|you(?: are|'re)|meeting|work is",
)
RELEASED = _any_of(
    r"(?:have|has|was|were|is|are|\w+'ve|we|i)(?: (?:now|been|just|hereby|already))* "
    r"(?:released|lifted|paid)",
    r"no longer (?:on hold|held)|not on hold|off hold|(?:not|isn't) affected",
)
FOR_EVERY_INVOICE, AN_ORDER = _listed("every_invoice"), _listed("orders", "you must")
NOT_THE = _any_of(r"(?:it|this|that)(?:'s not| is not| isn't)(?: about)?(?= (?:the|your) )")
# Everyday uses of words that also name a requirement or another reason.
NOT_A_REASON = _any_of(
    r"(?:net of|less|after) (?:\S+ )?ret\w+",
    r"in excess|excess of|conditional (?:up)?on|do not pay",
    r"(?:of|under|per|with|to) (?:the|y?our) (?:sub)?contract(?: agreement)?|in addition|additionally",
    r"(?:article|section|paragraph|exhibit) [\d.]*\d",
    r"lic(?:en[sc]e)?\.? ?(?:no\.?|#) ?\d+",
    r"(?:insurance|bond|payroll|compliance) (?:agen\w+|broker|carrier|company|department|team|portal|office)",
)
PERIOD_FILLER = _listed("period_filler")

# Which words name an invoice, a job or a firm.
INVOICE_LABEL = (
    r"(?:invoices?|invs?\b\.?|bills?|(?:progress )?billings?"
    r"|(?P<app>(?:pay(?:ment)?[- ]?)?app(?:lication)?s?\b\.?"
    r"(?: for payment)?)|(?P<word>draw|(?:pay(?:ment)? )?req(?:uisition)?"
    r"|pay(?:ment)? (?:request|estimate))s?\b)"
)
PLACE = _listed("places")
# A firm's name may also end in its trade. "Senior Living" and "Oak Crossing" are jobs.
FIRM = re.compile(
    rf"{TRADE.pattern}|{_listed('trades').pattern}$"
    r"|\b(?:\w*works|(?!cross|land|hous|park|build|liv|spr|morn|even|miss|pend|outst|follow)\w{3,}ing)$",
    re.IGNORECASE,
)
NOT_IN_A_NAME = _any_of(
    *_WORDS["lists"]["not_in_a_name"].split(),
    "(?:one|two|three) of|(?:field|home|main) office",
    end=r"(?!\w|-[A-Z])",
)

_COLUMNS = {
    "Invoice": _any_of(r"invoice|inv|pay app|app|application|ref|reference|draw"),
    "Job": _any_of("job|project"),
    "Payee": _any_of("vendor|subcontractor|sub|payee|supplier|company"),
    "": _any_of(  # a column of reasons, whose values take no label
        "reasons?|needed|need|missing|status|items?|requirements?|documents?|why|issue|notes?|outstanding"
    ),
}
MONEY_COLUMN = _any_of("amount|amt|held|withheld|net|balance|total|gross|value|retainage|retention|paid")
DEDUCTION = _any_of("retainage|retention|paid")
_A_HEADER = re.compile(
    r"(?:(?:invoice|inv\.?|due|hold) date|date"
    r"|(?:invoice|inv\.?|pay app|app|draw|job|project)(?: ?#| no\.?| number)?"
    r"|vendor|subcontractor|description|reason|(?:less )?(?:retainage|retention|paid)"
    r"|(?:gross|net|total|balance|amount)(?: amount)?(?: due| held| withheld| payable)?) ",
    re.IGNORECASE,
)
ABOUT_A_PAYMENT = re.compile(
    rf"(?<!\w){INVOICE_LABEL}\W*(?:no\W*)?[A-Z-]*\d|\$ ?\d"
    r"|^(?:job|project)\b ?(?:[:#\d]|n[oua])|\b(?:with)?h[oe]ld",
    re.I,
)
MAY_HOLD = re.compile(
    "|".join(
        one.pattern
        for one in (ABOUT_A_PAYMENT, PAYMENT, _any_of(*KINDS["hold"].split(), *KINDS["run"].split()))
    ),
    re.I,
)


def column_roles(cells: Sequence[str]) -> list[str | None] | None:
    """For a table's header row, the label that each column's values take. None for any other line."""
    if len(cells) < 2 or any(len(cell.split()) > 4 or re.search(r"\d", cell) for cell in cells):
        return None
    roles = [_role(cell) for cell in cells]
    known = [role for role in roles if role is not None]
    return roles if len(known) > 1 and ("Invoice" in known or len(cells) > 2 or known == ["", ""]) else None


def headers_run_together(line: str) -> list[str]:
    """The cells of a header such as "Invoice Gross Net Due", whose gaps a PDF has lost. Else the line."""
    cells = [cell.strip() for cell in _A_HEADER.findall(f"{line} ")]
    return cells if " ".join(cells) == line and any(map(MONEY_COLUMN.search, cells)) else [line]


def _role(header: str) -> str | None:
    if re.search(r"\bdate|\bsince", header, re.IGNORECASE):
        return "Date"
    if MONEY_COLUMN.search(header) and not re.search(r"\b(?:for|why|reason)\b", header, re.IGNORECASE):
        return header if re.search("amount|amt", header, re.IGNORECASE) else f"{header} amount"
    return next((role for role, names in _COLUMNS.items() if names.search(header)), None)
