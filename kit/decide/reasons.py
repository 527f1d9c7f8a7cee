"""One plain sentence for each cited row, made only when it is shown or exported.

Each outcome has a template. Its phrases are worded once for each distinct value, and filled in by column.
"""

from collections.abc import Callable, Mapping
from datetime import date
from functools import cache
from itertools import starmap
from string import Formatter

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute

from kit.decide.terms import Outcome
from kit.domain.columns import Ints
from kit.domain.formatting import count, day
from kit.domain.grouping import Distinct, per_value
from kit.policy import Policy

Phrase = Callable[[], pa.Array]  # worded only if a template that is used has it

_FINDINGS = {
    Outcome.CURRENT: "{last_check}; {window} runs to {due}, so it counts as still open on {judged}.",
    Outcome.ELAPSED: "{last_check}; {window} ran out on {due}, {overdue} before {judged}.",
    Outcome.CLEARED: "It is marked {flag}{in_force}, so it is no reason to hold the payment.",
    Outcome.DOCUMENT_AFTER_CHECK: (
        "A document arrived on {arrived}{after_check}, and no check is recorded since{window_ends}."
    ),
    Outcome.DOCUMENT_ON_FILE: "A document that covers it is on file{since}, and awaits review.",
    Outcome.RENEWED: (
        "The status says expired, beside an expiry date of {expiry}: somebody entered a renewal."
    ),
    Outcome.AWAITING_REVIEW: "The status itself says that {document} and awaits review.",
    Outcome.NEVER_VERIFIED: "The status says {flag}, but no check of it is recorded.",
    Outcome.NEVER_VERIFIED_WITH_DOCUMENT: "The status says {flag} and {document}, but no check is recorded.",
    Outcome.CHECK_UNKNOWN_WITH_DOCUMENT: (
        "The last check's date is unknown, but the status says not received while {document}."
    ),
    Outcome.NO_RECORD: "The hold cites this requirement, but there is no record of it on file.",
}
_MISSING = {
    Outcome.RECORD_UNKNOWN: "it is not known which requirement on file, if any, this refers to",
    Outcome.FLAG_UNKNOWN: "the status is unknown",
    Outcome.CHECK_UNKNOWN: "the date of the last check is unknown",
    Outcome.EVIDENCE_UNKNOWN: "it is unknown whether a document came after the last check",
    Outcome.EXPIRY_UNKNOWN: "the expiry date is unknown",
    Outcome.CLASS_UNKNOWN: "the requirement is not in the policy, so it has no window",
    Outcome.REGIME_UNKNOWN: "the project type is unknown, so there is no window",
    Outcome.JUDGING_DATE_UNKNOWN: "there is no date to judge it on",
}
_TEMPLATES = {
    **{outcome: "{lapsed}" + finding + "{shortfall}" for outcome, finding in _FINDINGS.items()},
    **{outcome: f"Not enough information: {what}." + "{shortfall}" for outcome, what in _MISSING.items()},
}


def reasons(rows: pd.DataFrame, policy: Policy) -> "pd.Series[str]":
    if rows.empty:
        return pd.Series(index=rows.index, dtype="str")
    phrases, outcomes = _phrases(rows, policy), rows["outcome"].to_numpy()
    having = {outcome: np.flatnonzero(outcomes == outcome) for outcome in pd.unique(outcomes)}
    sentences = pa.concat_arrays([_filled(_TEMPLATES[one], phrases, at) for one, at in having.items()])
    in_row_order = np.argsort(np.concatenate(list(having.values())), kind="stable")
    return pd.Series(sentences.take(in_row_order), rows.index, "str")


def _filled(template: str, phrases: Mapping[str, Phrase], rows: Ints) -> pa.Array:
    pieces = []
    for words, name, _, _ in Formatter().parse(template):
        pieces += [words, phrases[name]().take(rows) if name else ""]
    return pyarrow.compute.binary_join_element_wise(*pieces, "").cast(pa.large_string())


def _phrases(rows: pd.DataFrame, policy: Policy) -> dict[str, Phrase]:
    rows = rows.assign(
        regime=per_value(rows["verification_regime"], policy.regime_label, "category"),
        in_force_to=rows["expires_on"].where(rows["flag_status"] == "satisfied"),
        really_checked_on=rows["checked_on"].mask(rows["checked_at_hold"] | rows["first_listed"]),
    )

    def worded(words: Callable[..., str], *columns: str) -> Phrase:
        def phrase() -> pa.Array:
            distinct = Distinct.of(*(rows[name] for name in columns))
            return pa.array(list(starmap(words, distinct.rows)), pa.string()).take(distinct.group)

        return cache(phrase)

    def dated(column: str, words: str, otherwise: str = "") -> Phrase:
        return worded(lambda when: words.format(day(when)) if when else otherwise, column)

    return {
        "due": worded(day, "refresh_due"),
        "judged": worded(day, "judged_on"),
        "arrived": worded(day, "evidence_received"),
        "expiry": worded(day, "expires_on"),
        "lapsed": worded(_lapsed, "lapsed_on", "cancelled_by"),
        "in_force": dated("in_force_to", " and runs to {}"),
        "since": dated("document_on", " since {}"),
        "after_check": dated("really_checked_on", ", after the last check on {}"),
        "document": dated("evidence_received", "a document has been on file since {}", "a document is in"),
        "flag": worded(lambda flag: (flag or "").replace("_", " "), "flag_status"),
        "overdue": worded(lambda days: count(days or 0, "day"), "days_ago"),
        "last_check": worded(_last_check, "checked_on", "checked_at_hold", "first_listed"),
        "window": worded(_window, "window_days", "regime"),
        "window_ends": worded(_window_ends, "window_days", "regime", "refresh_due"),
        "shortfall": worded(
            lambda why: f" A document came, and falls short. {why}" if why else "", "shortfall"
        ),
    }


def _lapsed(last_day: date | None, cancelled_by: str | None) -> str:
    if last_day is None:
        return ""
    return f"It {'was cancelled, and ended' if cancelled_by else 'expired'} on {day(last_day)}. "


def _last_check(checked_on: date | None, at_hold: bool, is_first_listing: bool) -> str:
    if checked_on is None:
        return "No check is recorded"
    event = (
        "The hold was set" if at_hold else "The hold was first listed" if is_first_listing else "Last checked"
    )
    return f"{event} on {day(checked_on)}"


def _window(days: int | None, regime: str | None) -> str:
    return f"the {days}-day window" + (f" ({regime} project)" if regime else "")


def _window_ends(days: int | None, regime: str | None, due: date | None) -> str:
    return f"; {_window(days, regime)} ends on {day(due)}" if due else ""


def notes(rows: pd.DataFrame) -> dict[str, "pd.Series[bool]"]:
    """For each note, the rows that carry it."""
    checked, received, judged = rows["last_verified"], rows["evidence_received"], rows["judged_on"]
    freshness = rows["currency"]
    return {
        "same_day_evidence": freshness.isin(["stale_elapsed", "current"]) & (received == checked),
        "evidence_after_judging_date": (freshness == "superseded_by_evidence") & (received > judged),
        "verified_after_judging_date": (freshness == "current") & (checked > judged),
        "no_evidence_log": rows["no_evidence_log"],
        "lapsed": rows["lapsed_on"].notna(),
        "not_started": rows["not_started"],
        "renewed": rows["outcome"] == Outcome.RENEWED,
        "checked_at_hold": rows["checked_at_hold"],
        "held_after_check": rows["nothing_open"].fillna(False) & (rows["hold_set_on"] > checked),
        "document_on_file": rows["outcome"] == Outcome.DOCUMENT_ON_FILE,
        "document_falls_short": rows["shortfall"].notna(),
        "first_listed": rows["first_listed"],
    }
