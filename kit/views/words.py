"""Plain words, a colour and a mark for each answer: the same on every screen and in every export."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from kit.decide.review import AsOf, Review, review
from kit.decide.terms import GROUPS, Action, Freshness, Group, LineState
from kit.domain.formatting import DASH, Totals, count, day, money, spelt_out
from kit.domain.plain_values import python_rows
from kit.link.checklist.invoices import PeriodFrom
from kit.policy import Policy
from kit.policy.model import DueRule
from kit.views.names import payment_name, period_of
from kit.views.sections import Section, sections
from kit.views.worklist import Filters, Listing, Order, Summary

Values = Mapping[str, Any]


class Badge(NamedTuple):
    words: str
    colour: str  # readable on light and on dark
    mark: str  # so that colour is never the only sign

    def __str__(self) -> str:
        return f"{self.mark} {self.words}"


ORANGE, AMBER, PURPLE, PINK = "#e8590c", "#c29200", "#9c5fd0", "#d6336c"
BLUE, GREEN, GREY, RED = "#2b8ad6", "#2f9e44", "#868e96", "#f03e3e"
TEAL, SLATE = "#0c9aa8", "#6b83a8"

FRESHNESS: dict[Freshness | None, Badge] = {
    "superseded_by_evidence": Badge("Document arrived after the last check", ORANGE, "◆"),
    "stale_elapsed": Badge("Check is out of date", AMBER, "▲"),
    "never_verified": Badge("Never checked", PURPLE, "○"),
    "no_record_on_file": Badge("No record on file", PINK, "✕"),
    "not_a_hold_reason": Badge("Already cleared", BLUE, "■"),
    "current": Badge("Still open", SLATE, "●"),
    None: Badge("Not enough information", GREY, "?"),
}
NOTHING_OPEN = Badge("Nothing open: consider releasing", TEAL, "✓")
SECTION: dict[Section, Badge] = {
    "nothing_open": NOTHING_OPEN,
    "document_awaits_review": Badge("A document awaits review", ORANGE, "◆"),
    "held_for_no_reason": Badge("Reason is cleared or not on file", BLUE, "■"),
    "needs_rechecking": Badge("Needs a new check", AMBER, "▲"),
    "undetermined": FRESHNESS[None],
    "well_founded": Badge("Still waiting on the payee", SLATE, "●"),
    "held_for_another_reason": Badge("Held for another reason", PURPLE, "◇"),
    "release_recorded": Badge("Release recorded", GREEN, "✓"),
}
GROUP: dict[Group, Badge] = {group: SECTION[group] for group in GROUPS}
NO_CURRENT_REASON = Badge("Held with no current reason", RED, "✕")
EXPIRY = Badge("Cover expires", PINK, "▼")
LINE: dict[LineState, Badge] = {
    "owed": Badge("Owed", RED, "●"),
    "document_waiting": Badge("Document waiting", ORANGE, "◆"),
    "unknown": Badge("Unknown", GREY, "?"),
    "met": Badge("Met", TEAL, "✓"),
    "waived": Badge("Waived", BLUE, "■"),
    "not_due": Badge("Not due", GREY, "○"),
}
PERIOD_FROM: dict[PeriodFrom, str] = {
    "person": "as corrected in the review log",
    "column": "from the report's period column",
    "description": "from the invoice's description",
    "waiver_log": "from the invoice's waivers",
    "invoice_date": "from the invoice's date",
}
DUE: dict[DueRule, str] = {
    "always": "Always",
    "billing_period": "For the billing period",
    "each_period": "For each logged week or month, to the end of the billing period",
    "paid_periods": "For earlier periods that were paid",
    "period_before": "Through the end of the period before",
    "final_invoice": "Only for a final invoice",
    "when_named": "Only if the hold asks for it",
}
# In the order of the To do page.
ACTION: dict[Action | None, str] = {
    "revisit_hold": "Revisit the hold",
    "review_document": "Review the document",
    "verify_flag": "Re-check",
    "fix_record": "Fix the record",
    "chase_payee": "Chase the payee",
    None: "",
}
LISTING: dict[Listing, str] = {
    "held": "All held payments",
    **{section: look.words for section, look in SECTION.items()},
    "no_current_reason": NO_CURRENT_REASON.words,
    "released": "Released",
    "not_held": "Never held",
    "all": "Every payment",
}
ORDER: dict[Order, str] = {
    "urgency": "Most pressing first",
    "amount": "Most money first",
    "least": "Least money first",
    "age": "Oldest hold first",
    "newest": "Newest hold first",
    "payee": "By payee",
    "project": "By project",
    "manager": "By manager",
    "reference": "By payment",
}
STATE = {"held": "Held", "released": "Released", "not_held": "Never held", "unknown": "State unknown"}
NOTE = {
    "same_day_evidence": "A document arrived on the day of the check; the check is taken to have seen it.",
    "evidence_after_judging_date": "The document came after the judging date: the hold may have been sound "
    "then, but the document is here now.",
    "verified_after_judging_date": "The check was made after the judging date.",
    "no_evidence_log": "The register records no documents, so one that came after the check would be missed.",
    "lapsed": "Its cover has lapsed.",
    "not_started": "The next cover has not started yet.",
    "renewed": "See that the renewal is right, and correct the status.",
    "checked_at_hold": "No check date is on file, so the hold date stands in for it.",
    "first_listed": "No check date or hold date is on file, so the day that the hold was first listed "
    "stands in.",
    "held_after_check": "The hold was set after the last check, so whoever set it may know more.",
    "document_on_file": "Nobody has confirmed the document's reading yet.",
    "document_falls_short": "Ask the payee for the right one.",
}
# The rule, as the app explains it.
SIX_CHECKS: list[tuple[Freshness, str, Action]] = [
    ("not_a_hold_reason", "The requirement is waived, or satisfied and not expired.", "revisit_hold"),
    ("no_record_on_file", "The hold cites a requirement that the file does not have.", "fix_record"),
    ("never_verified", "No check of its status is recorded.", "verify_flag"),
    ("superseded_by_evidence", "A document came after the last check, or awaits review.", "review_document"),
    ("stale_elapsed", "The last check is older than the window. Its last day still counts.", "verify_flag"),
    ("current", "None of the above: it is still open, and the check can be trusted.", "chase_payee"),
]
OPEN_ITEM = "A requirement that the hold does not cite is still open: look before releasing."
PROVISIONAL = "Provisional: this rests on something that a person should confirm."
REVIEW_AID = "A review aid. It releases, holds and pays nothing, and asserts no legal time limit."
# Follows a count: "2 never checked".
_AFTER_COUNT: dict[Freshness, str] = {
    "superseded_by_evidence": "with a document that came after the last check",
    "stale_elapsed": "with a check that is out of date",
    "never_verified": "never checked",
    "no_record_on_file": "not on file",
    "not_a_hold_reason": "already cleared",
}


def verdict(payment: Values) -> Badge:
    """A payment's one answer: its section of the worklist, or else its state."""
    if section := payment["section"]:
        return SECTION[section]
    return Badge(STATE[payment["payment_state"] or "unknown"], GREY, DASH)


def verdicts(result: Review, as_of: AsOf | None = None) -> list[Badge]:
    """Each payment's answer in a review; or, for "then and now", at another date."""
    judged = result if as_of in (None, result.as_of) else review(result.portfolio, result.policy, as_of)
    answers = judged.portfolio.payments[["payment_state"]].assign(section=sections(judged))
    return list(map(verdict, python_rows(answers)))


def verdict_sentence(payment: Values, freshness: list[Freshness | None], *, release_recorded: bool) -> str:
    state, cited = payment["payment_state"], count(len(freshness), "cited requirement")
    on = f" on {day(payment['judged_on'])}" if payment["judged_on"] else ""
    what = "This payment" if payment["amount_held"] is None else amount(payment)
    if state == "not_held":
        return "This payment was never held."
    if state == "released":
        when = f" on {day(payment['released_on'])}" if payment["released_on"] else ""
        had = {True: "had a current reason", False: "had no current reason", None: "cannot be judged"}
        return f"This payment was released{when}; its hold {had[payment['well_founded']]}{on}."
    if state is None:
        return "There is not enough information to say whether this payment is held."
    if payment["nothing_open"]:
        next_step = "its release is recorded" if release_recorded else "consider releasing it"
        return f"{what} is held, and nothing is open{on}: {next_step}."
    if others := payment["other_reasons"]:
        also = " A cited requirement is still open too." if payment["well_founded"] else ""
        return f"{what} is held for another reason: {'; '.join(others)}.{also}"
    if payment["well_founded"]:
        return f"{what} is held for a current reason{on}: {freshness.count('current')} of {cited} still open."
    if payment["well_founded"] is None:
        why = f"{freshness.count(None)} of {cited} cannot be judged" if freshness else "its notice is unread"
        return f"{what} is held, and there is not enough information to say if it should be: {why}."
    if not freshness:
        return f"{what} is held, but the hold cites no reason at all."
    if len(freshness) == 1:
        only = FRESHNESS[freshness[0]].words.lower()
        return f"{what} is held with no current reason{on}. Its one cited requirement: {only}."
    left = ", ".join(
        f"{freshness.count(name)} {said}" for name, said in _AFTER_COUNT.items() if name in freshness
    )
    return f"{what} is held with no current reason{on}. Of {cited}: {left}."


def no_current_reason(summary: Summary) -> str:
    """What the worklist's headline means."""
    if not (payments := summary.no_current_reason.payments):
        return "Each hold here has a current reason, or cannot be judged yet."
    said = (
        f"{count(payments, 'payment')} of {summary.held.payments:,}: the paperwork that the hold names "
        "has come in, is not on record, or has not been checked lately."
    )
    if (also := summary.with_open_item).payments:
        said += f"\n⚠ Something else is open on {also}: look before releasing."
    return said


def billing(payment: Values) -> str:
    """What an invoice is for, and how that is known."""
    month, origin = period_of(payment["billing_period"]), payment["billing_period_from"]
    period = (
        f"Billing period: {month.in_words}, {PERIOD_FROM[origin]}."
        if month
        else "No billing period is known."
    )
    if payment["is_retainage"]:
        return f"{period} This is the invoice's retainage line."
    return f"{period} It is {'the' if payment['is_final'] else 'not a'} final invoice."


def hold_start(payment: Values) -> tuple[str, str]:
    """A label, and the day on which a case's hold began."""
    if payment["no_hold_date"]:
        return "First listed", day(payment["held_since"])
    return "Hold set", stated_day(payment, "hold_set_on", "never")


def next_action(
    action: Action | None, nothing_open: bool | None, release_recorded: bool = False, reopened: bool = False
) -> str:
    if reopened or release_recorded:
        return "Stop the release" if reopened else "Release recorded"
    return "Consider releasing" if nothing_open else ACTION[action]


def sums_apart(totals: Totals) -> str:
    """Why there are several sums; empty if there is one."""
    if len(totals) < 2:
        return ""
    if None in totals:
        return "Some amounts name a currency and some do not, so they are added up apart."
    return "Each currency is added up apart."


def filters(chosen: Filters, policy: Policy) -> str:
    """The filters in force; empty if there is none."""
    names = {
        "project": chosen.projects,
        "manager": chosen.managers,
        "payee": chosen.payees,
        "holds that cite": list(map(policy.class_label, chosen.classes)),
        "next action": [ACTION.get(action, action) for action in chosen.actions],
        "matches of": [f'"{chosen.search.strip()}"'] if chosen.search.strip() else [],
    }
    return "; ".join(f"{what} {' or '.join(own)}" for what, own in names.items() if own)


def only(result: Review) -> str:
    """A sentence to follow the judging date, where a review was filtered."""
    return f" Only {result.selection}." if result.selection else ""


def amount(payment: Values) -> str:
    return money(payment["amount_held"], payment["amount_currency"])


def title(payment: Values) -> str:
    return f"{payment_name(payment) or payment['source']} · {payment['payee_name'] or 'Unknown payee'}"


def flag(item: Values) -> str:
    return spelt_out(item["flag_status"] or "unknown")


def row_verdict(row: Values) -> str:
    """A cited row's verdict. "Current" beside an expired policy would read as if the policy were in force."""
    if row["currency"] != "current" or not row["last_verified"]:
        return FRESHNESS[row["currency"]].words
    if "lapsed" in row["notes"] and row["expires_on"] and row["last_verified"] <= row["expires_on"]:
        return f"Expired on {day(row['expires_on'])}"
    return f"Still {flag(row).lower()} when checked on {day(row['last_verified'])}"


def row_notes(row: Values) -> list[str]:
    """What stands in for a check date does not matter to a row that is cleared."""
    idle = ("checked_at_hold", "first_listed") if row["currency"] == "not_a_hold_reason" else ()
    return [NOTE[note] for note in row["notes"] if note not in idle]


def stated_day(values: Values, name: str, absent: str) -> str:
    """The date; or `absent`, where the source says that there is none; or "unknown"."""
    return "unknown" if name in values["unknown"] else day(values[name], absent)


def judged(as_of: AsOf) -> str:
    if isinstance(as_of, str):
        return "each payment's hold date" if as_of == "hold" else "each file's export date"
    return day(as_of)
