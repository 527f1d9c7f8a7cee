"""The turns of phrase in letters about payments. The names of requirements are in data/requirements.json."""

import re
from collections.abc import Sequence

from kit.text.firms import ENDING
from kit.text.threads import GOODBYE, HELLO


def _any_of(*patterns: str) -> re.Pattern[str]:
    """Whole words, in any case."""
    return re.compile(rf"(?<![\w'])(?:{'|'.join(patterns)})(?!\w)", re.IGNORECASE)


# How a letter opens and closes.
GREETING = re.compile(
    rf"{HELLO},? ?"
    rf"(?P<name>(?:[^,:!]|, (?={ENDING})){{0,60}}?)(?:[,:!]\s*(?!\s|{ENDING})| - |$)",
    re.IGNORECASE,
)
SIGN_OFF = re.compile(rf"(?i:{GOODBYE})[,.!]?(?: [A-Z][\w.]*){{0,3}}|--")
ADDRESSES_A_READER = _any_of(
    "dear|sincerely|regards|we (?:are|have|cannot|need)|your|(?:is|are) being (?:with)?held"
)
OPENS_A_SENTENCE = _any_of(
    "we|please|once|payment will|if|let|thanks?|call|send|as soon|upon|until|the hold|this|these|i|you"
    "|everything|all other|your .* (?:is|are)"
)

# Whether a payment is held.
_PAY = r"(?:releas|pa[iy]|process|issu|approv|cut|fund|disburs|sen[dt]|go(?:ing)? out|mail)\w*"
_WHAT_A_PAYEE_HOLDS = r"(?:an?|the)(?: following| valid| current)? (?:polic|licen[cs]e|cover)"
# "I can't issue a cert until the carrier reinstates" holds back paperwork, and no payment.
_NOT_OF_PAPERWORK = (
    r"\b(?! (?:(?:you|us) )?(?:(?:an?|the|y?our|any|new|renewal|signed|(?:un)?conditional|lien) ){0,4}"
    r"(?:cert(?:ificate)?|coi|policy|bond|endorsement|waiver|w-?9|licen[cs]e)s?\b(?! (?:payment|premium)))"
)
PAYMENT = _any_of(r"pay(?:ments?|ing)?|paid|invoices?|che(?:ck|que)s?|money|funds|bill(?:ing)?|draw")
HELD = _any_of(
    rf"(?:(?<!certificate )hold(?:s|ing)?|held)(?! harmless| {_WHAT_A_PAYEE_HOLDS})|withh[oe]ld\w*",
    rf"(?:cannot|can't|can not|unable to|not able to|won't|will not|not be able to)(?: \w+){{0,2}} {_PAY}"
    + _NOT_OF_PAPERWORK,
    rf"(?:before|so|so that) (?:\S+ ){{1,5}}(?:can|could|will|may|is|are)(?: be)? {_PAY}{_NOT_OF_PAPERWORK}",
    r"(?:in order )?to (?:release|pay|process) (?:your "
    r"|the |this )?(?:payment|invoice|inv|pay app|check|app)",
    r"(?:payment|check|invoice|application|app)s?(?: \S+){0,8} "
    r"(?:suspended|stopped|blocked|frozen|delayed|deferred|paused|stuck|parked|pulled)",
    r"(?:suspend|stopp|block|paus|pull|delay|deferr)(?:ed|ing) (?:\w+ )?(?:payment|check|invoice|pay app)",
    r"(?:not|n't) (?:yet )?(?:been|being) (?:paid|released)|sitting on|no (?:further )?payments? will",
    r"no (?:check|payment) (?:for|this|until|yet)",
    r"(?:left|kept|pulled|removed) (?:out of|off|from)(?: \S+){0,3} run",
    r"payments?(?: \S+){0,6} (?:cannot|can't|will not|won't) be made|(?:kept|keeping) back|stop payment",
)
RELEASED = _any_of(
    r"(?:have|has|was|were|is|are|we|i|\w+'ve|\w+'s)(?: (?:now|been|just|also|today|already|hereby|being))* "
    r"(?:released|lifted|removed the hold|paid|(?:approved|cleared|scheduled) for payment)",
    r"(?:we are|we're|i am|i'm)(?: now)? (?:releasing|lifting|removing the hold)",
    r"holds?(?: \S+){0,10} (?:been|is|was|are|now) (?:removed|cleared|off)",
    r"no longer (?:on hold|held|being \w+|\w*holding)|off hold",
    r"(?:not|n't) (?:on hold|being held|holding|affected)",
    r"(?:hold|payment) (?:released|lifted|removed)",
    r"release of (?:\w+ )?(?:hold|payment|withh\w+)|hold release",
    r"(?:will|'ll) (?:be (?:paid|released|mailed|included|in)|go out|release|pay)|(?:went|goes) out",
    r"(?:released|paid)(?=\W*$| on \d| \d)",
)
CONDITION = _any_of(
    r"until|till|once|when|upon|unless|if|as soon as|after (?:we|you|receipt)|before|pending|subject to"
    r"|provided that|on receipt|in order to|so (?:that )?we can|then"
)
ONLY_A_WARNING = _any_of(
    r"(?:will|may|could|would|might|'ll)(?: (?:be|have to"
    r"|need to|forced to|then|result in|a|placed?|put|go|on"
    r"|your|future|payments?|being))* (?:hold|held|withh\w+)",
    r"(?:will|may|could|would|might|'ll)(?: have to| need to)? (?:put|place)(?: \S+){1,5} on hold",
    r"(?:avoid|prevent)(?: \w+){0,4} (?:holds?|held|withholding|delays?)|right to withhold",
    r"(?:no|nothing is)(?: \w+){0,2} (?:on hold|holds?|held)",
)
PAYEES_OWN_VOICE = _any_of(
    r"(?:our|my) (?:invoices?|pay app\w*|payment (?:is|was|has)|check (?:is|was|has))"
    r"|you are holding|you're holding"
    r"|please release|our insured"
    r"|(?:we|i) (?:still )?(?:have not|haven't|have yet to) (?:yet )?be(?:en)? paid"
)
STILL_WANTED = _any_of(r"still (?:need|missing|waiting|outstanding|require|owe|open|have not|haven't)\w*")
FOR_EVERY_INVOICE = _any_of("both|all|each|these|they|them|invoices|payments|applications")

BOILERPLATE = re.compile(
    r"(?:if|should|failure to|nothing in|we reserve|this (?:notice"
    r"|letter|e-?mail|message) (?:is not|does not|and)"
    r"|(?:as a )?reminder|going forward|in (?:the )?future|for future|remember|(?:please )?note that all"
    r"|(?:under |per )?(?:the |your )?(?:subcontract|article|section|paragraph)\b[^,]* requires?)\b",
    re.IGNORECASE,
)
# Everyday uses of words that also name a requirement or another reason.
NOT_A_REASON = _any_of(
    r"in excess|excess of|(?:a|any|no) waiver of (?!lien|subro)\w+|(?:no|any|without|our) liability",
    r"(?:insurance|bond|payroll|compliance|legal) (?:agent"
    r"|agency|broker|carrier|company|department|dept|team|portal"
    r"|coordinator|manager|office|provider|clerk|service|specialist|administrator|desk)",
    r"lic(?:en[sc]e)?\.? ?(?:no\.?|#) ?\d+(?=\W*$)",
    r"auto(?:matic)?[- ](?:generated|reply|pay)|professional(?:ly)? (?:manner|services)",
    r"(?:net of|less|after|before|including|includes|excluding|of) (?:\S+ )?(?:retainage|retention)",
    r"retainage:? \$\S+",
    r"other|schedule(?! of values| delay)|approval|cash|legal(?! hold)",
    r"attorney|funding|quality(?! issues)|price|default",
    r"conditional (?:up)?on|do not pay|credit(?! memo| due)|claim",
)
PERIOD_FILLER = _any_of(r"w/?e|weeks?|wk|ending|ended|of|for|the|and|months?|periods?|through|thru")

# Which words name an invoice, a job or a firm.
INVOICE_LABEL = (
    r"(?:invoices?|invs?\b\.?|bills?|(?:progress )?billings?"
    r"|(?P<app>(?:pay(?:ment)?[- ]?)?app(?:lication)?s?\b\.?"
    r"(?: for payment)?)|(?P<word>draw|(?:pay(?:ment)? )?req(?:uisition)?"
    r"|pay(?:ment)? (?:request|estimate))s?\b)"
)
PLACE = _any_of(
    r"school|elementary|middle|high|academy|college|university",
    r"campus|hall|library|office|medical|clinic|hospital",
    r"lofts|apartments|residences|homes|housing|towers?|plaza",
    r"cent(?:er|re)|hotel|station|warehouse|building|garage",
    r"park|commons|terrace|village|square|bridge|plant|facility",
    r"renovation|expansion|addition|phase|terminal|church",
)
NOT_IN_A_NAME = _any_of(
    r"re|fwd?|payments?|holds?|held|notice|withholding|withheld",
    r"invoices?|inv|pay|app|application|job|project|subject",
    r"accounts|payable|receivable|accounting|billing|attn",
    r"attention|dear|via|certified mail|e-?mail|sent|team|all",
    r"we|our|your|the|this|please|action|required|urgent",
    r"reminder|release[d]?|compliance|memo(?:randum)?|status|on",
    r"subcontract(?:or)?|article|section|mrs?|ms|sirs?|madam",
    r"manager|department|missing|second|final|update|fyi|for",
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
_ABOUT_A_PAYMENT = re.compile(
    rf"(?<!\w){INVOICE_LABEL}\W*(?:no\W*)?[A-Z-]*\d|\$ ?\d|^(?:job|project)\b", re.I
)


def is_about_a_payment(line: str) -> bool:
    return bool(_ABOUT_A_PAYMENT.search(line) or HELD.search(line) or RELEASED.search(line))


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
