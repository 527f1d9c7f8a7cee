"""A review's full tables, with columns named as in the JSON report.

Cells that list the same names share one list, so that a large review makes few of them.
"""

from collections.abc import Mapping, Sequence
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from kit.decide.expiry import item_exists, standing
from kit.decide.reasons import notes, reasons
from kit.decide.verdicts import FINDINGS, uncited
from kit.decide.windows import class_keys, policy_keys
from kit.domain import tables
from kit.domain.columns import TEXT, array_of, typed, values_at
from kit.domain.grouping import Distinct, per_combination, per_value
from kit.domain.plain_values import cents_to_decimal
from kit.domain.records import ITEM_VALUES, PAYMENT_VALUES
from kit.link.portfolio import Portfolio
from kit.policy import Policy

ITEM_KEYS = ["item_ref", *ITEM_VALUES, "unknown", "part", "period", "expires_on", "supplier"]

_IDENTITY = ["source", "application_ref", "payee_name", "project"]
_DECIDED = ["window_days", "refresh_due", "stopped_on", "days_ago", "action"]
_VERDICT = ["judged_on", "well_founded", "escalate", "provisional", "group"]
_FURTHER = ["reason_text", "payee_number", "project_number", "manager", "invoice_date", "due_on"]
_FURTHER += ["billing_period", "is_final"]
_OF_ITEM = ["part", "period", "expires_on", "supplier"]


def payment_details(
    portfolio: Portfolio, policy: Policy, checks: pd.DataFrame, verdicts: pd.DataFrame
) -> pd.DataFrame:
    stored = portfolio.payments
    payments = stored.assign(
        verification_regime=policy_keys(stored["verification_regime"], policy.regime_names()),
        amount_held=_amounts(stored["amount_cents"]),
        hold_cited_refs=_cited(checks, len(stored)).mask(stored["hold_cited_refs_unknown"], None),
    )
    details = dict(
        {name: payments[name] for name in ("source", *PAYMENT_VALUES, "amount_currency", "subcontract")},
        unknown=_unknown(payments, PAYMENT_VALUES),
        **{name: verdicts[name] for name in _VERDICT},
        findings=_true_names({name: verdicts[name] for name in FINDINGS}),
        nothing_open=verdicts["nothing_open"],
        other_reasons=per_combination(stored, ["other_reasons"], _lines, object),
        **{name: stored[name] for name in _FURTHER},
    )
    return _plain(details)


def item_details(
    portfolio: Portfolio, policy: Policy, checks: pd.DataFrame, verdicts: pd.DataFrame
) -> pd.DataFrame:
    """A row for each needed line of each checklist, as the item stands on the judging date."""
    needed = portfolio.needed
    day = verdicts["judged_on"].to_numpy().take(portfolio.needed_values.payment)
    items = portfolio.items.assign(item_class=class_keys(portfolio.items, policy))
    items = items.assign(unknown=unknown_values(items))
    rows = items.take(needed["item"].to_numpy()).reset_index(drop=True)
    now = standing(portfolio.needed_values, day)
    rows = rows.assign(
        payment=needed["payment"],
        item=needed["item"],
        line=needed["line"].fillna(rows["line"]),
        flag_status=_flag_on_the_day(rows["flag_status"], now.lapsed, now.not_started),
        is_open=now.open,
        cited=~uncited(portfolio, checks),
    )
    return rows[item_exists(portfolio.needed_values, day)]


def row_details(
    portfolio: Portfolio, policy: Policy, checks: pd.DataFrame, verdicts: pd.DataFrame
) -> pd.DataFrame:
    payments = portfolio.payments[[*_IDENTITY, "verification_regime", "hold_set_on"]].assign(
        verification_regime=policy_keys(portfolio.payments["verification_regime"], policy.regime_names()),
        judged_on=verdicts["judged_on"],
        nothing_open=verdicts["nothing_open"],
    )
    items = portfolio.items.assign(item_class=class_keys(portfolio.items, policy))
    of_item = {
        name: values_at(items[name], checks["item"]) for name in (*ITEM_VALUES, *_OF_ITEM, "cancelled_by")
    }
    of_payment = payments.take(checks["payment"].to_numpy())
    columns = {**checks, "currency": checks["freshness"], **of_payment, **of_item}
    rows = tables.of_arrays({name: array_of(column) for name, column in columns.items()})
    rows["flag_status"] = _flag_on_the_day(
        rows["flag_status"], rows["lapsed_on"].notna(), rows["not_started"]
    )
    shown = [
        "payment",
        *_IDENTITY,
        "verification_regime",
        "judged_on",
        "item_ref",
        *ITEM_VALUES,
        "currency",
        *_DECIDED,
    ]
    said = {"notes": _true_names(notes(rows)), "reason": reasons(rows, policy)}
    further = {name: rows[name] for name in ("part", "period", "expires_on", "document", "supplier")}
    return _plain({name: rows[name] for name in shown} | said | further)


def unknown_values(items: pd.DataFrame) -> "pd.Series[str]":
    return _unknown(items, [*ITEM_VALUES, "expires_on"])


def _flag_on_the_day(flags: "pd.Series[str]", lapsed: Any, not_started: Any) -> "pd.Series[str]":
    return flags.mask(not_started, "open").mask(lapsed, "expired")


def _unknown(frame: pd.DataFrame, names: Sequence[str]) -> "pd.Series[str]":
    return _true_names(
        {
            name: frame[f"{name}_unknown"] if f"{name}_unknown" in frame else frame[name].isna()
            for name in names
        }
    )


def _true_names(flags: Mapping[str, "pd.Series[bool]"]) -> "pd.Series[str]":
    """For each row, a list of the names whose flag is true."""
    names = Distinct.of(*flags.values()).each(lambda *row: list(compress(flags, row)), object)
    return pd.Series(names, next(iter(flags.values())).index, copy=False)


def _amounts(cents: "pd.Series[int]") -> "pd.Series[Any]":
    amounts = cents.to_numpy(object, na_value=0) * np.array(cents_to_decimal(1))
    return pd.Series(amounts).mask(cents.isna(), None)


def _cited(checks: pd.DataFrame, payments: int) -> "pd.Series[Any]":
    """For each payment, a list of the references that it cites."""
    starts = np.searchsorted(checks["payment"], np.arange(payments + 1))
    references = pa.chunked_array([pa.array(checks["item_ref"])]).combine_chunks()
    lists = pa.LargeListArray.from_arrays(starts, references)
    joined = pd.Series(pc.binary_join(lists, pa.scalar("\0", references.type)), dtype="str")
    return per_value(joined, lambda text: text.split("\0") if text else [], object)


def _lines(text: str | None) -> list[str]:
    return text.split("\n") if text else []


def _plain(columns: Mapping[str, Any]) -> pd.DataFrame:
    """Categories would surprise a caller who groups or compares, so they become text."""
    arrays = {name: array_of(column) for name, column in columns.items()}
    return tables.of_arrays(
        {name: typed(one, TEXT if one.dtype == "category" else one.dtype) for name, one in arrays.items()}
    )
