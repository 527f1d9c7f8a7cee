"""One plain sentence for a row, made from its data only when it is shown or exported."""

from collections.abc import Mapping
from typing import Any

from kit.decide.terms import Outcome
from kit.formatting import count, day
from kit.policy import Policy

Row = Mapping[str, Any]

_SENTENCES = {
    Outcome.CLEARED: "The item is marked {flag}, so it is no reason to hold the payment.",
    Outcome.NO_RECORD: "The hold cites this item, but there is no record of it on file.",
    Outcome.NEVER_VERIFIED: "The flag says {flag}, but no check of it is recorded.",
    Outcome.NEVER_VERIFIED_WITH_DOCUMENT: "The flag says {flag} and {document}, but no check is recorded.",
    Outcome.DOCUMENT_AFTER_CHECK: "A document arrived on {received}, after the last check on {checked}, "
    "and no check is recorded since{even_within}.",
    Outcome.AWAITING_REVIEW: "The flag itself says that {document} and awaits review.",
    Outcome.ELAPSED: "Last checked on {checked}; {window} ran out on {due}, {overdue} before {judged}.",
    Outcome.CURRENT: "Last checked on {checked}; {window} runs to {due}, so the flag is current on {judged}.",
    Outcome.RECORD_UNKNOWN: "Cannot be told: it is not known which item on file, if any, this refers to.",
    Outcome.FLAG_UNKNOWN: "Cannot be told: the flag is unknown.",
    Outcome.CHECK_UNKNOWN: "Cannot be told: the date of the last check is unknown.",
    Outcome.CHECK_UNKNOWN_WITH_DOCUMENT: "The date of the last check is unknown, but the flag says not "
    "received while {document}.",
    Outcome.EVIDENCE_UNKNOWN: "Cannot be told: it is unknown whether a document came after the check on "
    "{checked}.",
    Outcome.CLASS_UNKNOWN: "Cannot be told: the item's class is unknown, so it has no window.",
    Outcome.REGIME_UNKNOWN: "Cannot be told: the project's regime is unknown, so there is no window.",
    Outcome.JUDGING_DATE_UNKNOWN: "Cannot be told: there is no date to judge the check of {checked} against.",
}


def reason(row: Row, policy: Policy) -> str:
    received, days = row["evidence_received"], row["window_days"]
    window = ""
    if days is not None:
        window = f"the {days}-day window ({policy.regime_label(row['verification_regime'])} regime)"
    return _SENTENCES[row["outcome"]].format(
        flag=(row["flag_status"] or "").replace("_", " "),
        checked=day(row["last_verified"]),
        received=day(received),
        document=f"a document has been on file since {day(received)}" if received else "a document is in",
        window=window,
        due=day(row["refresh_due"]),
        judged=day(row["judged_on"]),
        overdue=count(row["days_ago"] or 0, "day"),
        even_within=f"; {window} ends on {day(row['refresh_due'])}" if row["refresh_due"] else "",
    )


def notes(row: Row) -> list[str]:
    checked, received, judged = row["last_verified"], row["evidence_received"], row["judged_on"]
    currency = row["currency"]
    applies = {
        "same_day_evidence": currency in ("stale_elapsed", "current") and received == checked,
        "evidence_after_judging_date": currency == "superseded_by_evidence"
        and bool(received and judged and received > judged),
        "verified_after_judging_date": currency == "current" and checked > judged,
        "no_evidence_log": row["no_evidence_log"],
    }
    return [note for note, true in applies.items() if true]
