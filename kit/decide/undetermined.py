"""For each row that could not be decided, a problem that names the missing value."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from kit.decide.terms import Outcome
from kit.domain.formatting import count
from kit.domain.plain_values import python_rows
from kit.domain.problems import Problem, quoted
from kit.link.portfolio import Portfolio

_NameColumn = Callable[[str, str], str]  # from a source and a field to ' (column "Last Checked")'

_LISTED = 20  # per source and cause; a register with no check dates would otherwise list every row

# For each outcome: the field that is unknown, that field in words, and the remedy.
_NO_CHECK_DATE = ("last_verified", "the date of the last check", "Add it, or record a check.")
_CAUSES = {
    Outcome.RECORD_UNKNOWN: ("hold_cited_refs", "the requirement that it means", "Name one that is on file."),
    Outcome.FLAG_UNKNOWN: ("flag_status", "its status", "Correct it."),
    Outcome.CHECK_UNKNOWN: _NO_CHECK_DATE,
    Outcome.CHECK_UNKNOWN_WITH_DOCUMENT: _NO_CHECK_DATE,
    Outcome.EVIDENCE_UNKNOWN: ("evidence_received", "the date of its document", "Correct it."),
    Outcome.EXPIRY_UNKNOWN: ("expires_on", "its expiry date", "Correct it."),
    Outcome.CLASS_UNKNOWN: ("item_class", "the kind of requirement", "Name one from the policy."),
    Outcome.REGIME_UNKNOWN: ("verification_regime", "the project type", ""),
    Outcome.JUDGING_DATE_UNKNOWN: ("hold_set_on", "the date to judge on", ""),
}
# Those whose remedy is in the catalogue.
_KINDS = {
    Outcome.REGIME_UNKNOWN: "undetermined.no_regime",
    Outcome.JUDGING_DATE_UNKNOWN: "undetermined.no_hold_date",
}


def undetermined_problems(portfolio: Portfolio, checks: pd.DataFrame) -> Iterator[Problem]:
    headers = {table.source: dict(table.headers) for table in portfolio.source_tables}

    def column(source: str, field: str) -> str:
        header = headers.get(source, {}).get(field)
        return f" (column {quoted(header)})" if header else ""

    yield from _undecided_rows(portfolio, checks, column)
    yield from _unknown_states(portfolio, column)


def _undecided_rows(portfolio: Portfolio, checks: pd.DataFrame, column: _NameColumn) -> Iterator[Problem]:
    outcomes = checks["outcome"].to_numpy()
    for outcome, (field, value, remedy) in _CAUSES.items():
        if not (outcomes == outcome).any():
            continue
        cited = checks[outcomes == outcome]
        name = "flag_status" if field == "expires_on" else field  # they share a line
        on_item = f"{name}_line" in portfolio.items
        owner = (
            portfolio.items.take(cited["item"].to_numpy(np.int64))
            if on_item
            else portfolio.payments.take(cited["payment"].to_numpy())
        )
        places = pd.DataFrame(
            {
                "source": owner["source"].array,
                "line": owner[f"{name}_line"].fillna(owner["line"]).array,
                "item_ref": cited["item_ref"].array,
                "payment": portfolio.payments["application_ref"].take(cited["payment"].to_numpy()).array,
                "id": portfolio.payments["id"].take(cited["payment"].to_numpy()).array,
            }
        )
        by_source = places.groupby("source", observed=True)
        places = places.assign(rank=by_source.cumcount(), total=by_source["item_ref"].transform("size"))
        for row in python_rows(places[places["rank"] <= _LISTED]):
            subject = f"{row['item_ref']} on {row['payment'] or 'this payment'}"
            ids = (row["id"],)
            if row["rank"] == _LISTED:
                ids = tuple(
                    places.loc[(places["source"] == row["source"]) & (places["rank"] >= _LISTED), "id"]
                )
                subject = f"{count(row['total'] - _LISTED, 'more cited requirement')} from here"
            message = (
                f"{subject} cannot be judged: {value}{column(row['source'], field)} is unknown. {remedy}"
            )
            kind = _KINDS.get(outcome, "undetermined")
            yield Problem(row["source"], row["line"], "error", message.strip(), kind, payments=ids)


def _unknown_states(portfolio: Portfolio, column: _NameColumn) -> Iterator[Problem]:
    if portfolio.payments["payment_state"].notna().all():
        return
    stateless = portfolio.payments[portfolio.payments["payment_state"].isna()]
    for row in python_rows(stateless[["source", "line", "payment_state_line"]].drop_duplicates("source")):
        message = f"Whether a payment is held{column(row['source'], 'payment_state')} is unknown. State it."
        ids = tuple(stateless.loc[stateless["source"] == row["source"], "id"])
        line = row["payment_state_line"] or row["line"]
        yield Problem(row["source"], line, "error", message, "undetermined", payments=ids)
