"""Warnings about log entries that are not used, or that a later report contradicts."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime

import pandas as pd

from kit.domain.entries import Entry, withdrawn
from kit.domain.formatting import day
from kit.domain.plain_values import python_rows
from kit.domain.problems import Problem
from kit.link.context import Context
from kit.link.log.entries import LOG, Placed


def report_still_listed(
    entries: Sequence[Entry],
    placed: Placed,
    payments: pd.DataFrame,
    listed_at: Mapping[str, datetime],
    context: Context,
) -> None:
    """Reports a payment that is still on hold in a report imported after its release was recorded."""
    releases = {entry.id for entry in entries if entry.kind == "release"}
    for at, own in placed.on_payment.items() if releases else ():
        for entry in (entry for entry in own if entry.id in releases):
            (payment,) = python_rows(payments.take([at]))
            is_later = listed_at.get(payment["source"], entry.recorded_at) > entry.recorded_at
            if is_later and payment["payment_state"] == "held" and entry.is_about(payment):
                part = "part of " if entry.released_cents is not None else ""
                said = (
                    f"{entry.recorded_by} recorded the release of {part}{entry.application_ref} on "
                    f"{day(entry.recorded_at)}, and a report imported since still lists it as held. "
                    "Ask accounting."
                )
                context.problems.append(
                    Problem(
                        payment["source"], payment["line"], "warning", said, "still_listed", payments=(at,)
                    )
                )


def report_unmatched(
    entries: Sequence[Entry], placed: Placed, payments: pd.DataFrame, context: Context
) -> None:
    """Reports a held payment's latest entry on an item, if that entry no longer matches any item."""
    matched = {entry.id for found in placed.on_item.values() for entry in found}
    with_dates = {entry.id for entry in entries if entry.verified or entry.received}
    for payment, own in placed.on_payment.items():
        latest = {entry.item_ref: entry for entry in own if entry.id in with_dates}
        for entry in latest.values():
            if entry.id not in matched and payments["payment_state"].iloc[payment] == "held":
                said = (
                    f"The entry on {entry.item_ref} of {entry.application_ref} fits no requirement in the "
                    "latest import, so it is not used. If it still holds, record it again."
                )
                context.problems.append(
                    Problem(LOG, entry.id, "warning", said, "entry_unmatched", payments=(payment,))
                )


def dated_too_late(
    entries: Sequence[Entry], placed: Placed, today: date, context: Context
) -> set[int | None]:
    """Reports the entries that are dated after today, and returns their numbers."""
    late = {entry.id for entry in entries if entry.dated_after(today)} - withdrawn(entries)
    for number in sorted(filter(None, late)):
        payments = tuple(
            at for at, own in placed.on_payment.items() if any(entry.id == number for entry in own)
        )
        said = (
            "This entry is dated after today, so it is left out. If the date is a slip, withdraw the entry."
        )
        context.problems.append(Problem(LOG, number, "warning", said, "entry_in_future", payments=payments))
    return late
