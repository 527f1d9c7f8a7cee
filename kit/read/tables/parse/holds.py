"""Reads the payments of a hold report or register. A payment may have several rows."""

import re
from collections import defaultdict
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from kit.domain import facts, tables
from kit.domain.facts import Facts
from kit.domain.formatting import totals
from kit.domain.grouping import first_rows, group_numbers
from kit.domain.names import name_key
from kit.domain.plain_values import cents_to_decimal, python_values
from kit.domain.problems import quoted
from kit.read.tables.arrays import UNKNOWN, Ints, Mask, any_in, stated
from kit.read.tables.column import Column
from kit.read.tables.detect.content import is_reason
from kit.read.tables.fields import AMOUNTS
from kit.read.tables.parse import values
from kit.read.tables.parse.amounts import read_amounts
from kit.read.tables.parse.grouped import Groups, group_payments, with_retainage_apart
from kit.read.tables.parse.invoice_lines import lines_of
from kit.read.tables.parse.items import read_own_items
from kit.read.tables.parse.owners import OwnerColumns, owner_columns, read_owners
from kit.read.tables.parse.states import NOT_HELD, read_states
from kit.read.tables.table import Table

_HELD_FOR = re.compile(r"(?i)^(?:on )?h[eo]ld(?: for)?\W+|\W+h[eo]ld$")


def read_holds(table: Table) -> Facts:
    owners = read_owners(table)
    invoices = group_payments(table, owners)
    invoice_lines = lines_of(invoices)
    payments, is_retainage = with_retainage_apart(invoices, invoice_lines)
    states = read_states(payments)
    cents, currencies = read_amounts(payments, invoice_lines, states.counts)
    _report_hidden(payments, cents, currencies)
    # Reasons left over on a payment that was never held are no citations.
    citing = states.counts & (states.state != NOT_HELD)[payments.of_row]
    holding = values.read_answers(table, "holding") if "holding" in table else values.missing(table)
    reasons_unread = table.misaligned | (holding == UNKNOWN) | bool(table.layout.possible_reasons)
    columns = {
        **table.places(payments.first_row),
        **_owners(payments, owners),
        **_details(payments),
        "is_retainage": is_retainage,
        "no_hold_date": np.full(len(payments), table.layout.kind == "holds" and "hold_set_on" not in table),
        "payment_state": values.as_words(states.state, values.STATES),
        **values.date_columns("hold_set_on", states.hold_set_on),
        **values.date_columns("released_on", states.released_on),
        "amount_cents": pd.arrays.IntegerArray(cents, ~stated(cents)),
        "amount_held_unknown": cents == UNKNOWN,
        "amount_currency": currencies,
        "cites_open_items": np.full(len(payments), _gives_no_reasons(table)),
        "hold_cited_refs_unknown": any_in(payments.of_row, reasons_unread & citing),
    }
    for name, lines in payments.lines.items():
        if (line_column := f"{'amount_held' if name in AMOUNTS else name}_line") in facts.HOLDS:
            columns[line_column] = lines
    has_items = table.layout.kind == "register"
    return Facts(
        holds=tables.table(facts.HOLDS, columns),
        hold_rows=_hold_rows(payments),
        reasons=_reasons(table, payments.of_row, citing & ~table.misaligned),
        items=read_own_items(payments, holding, citing) if has_items else tables.empty(facts.ITEMS),
    )


def _report_hidden(payments: Groups, cents: Ints, currencies: pd.Categorical) -> None:
    hidden = ~any_in(payments.of_row, ~payments.table.hidden) & stated(cents)
    sums: defaultdict[str | None, Decimal] = defaultdict(Decimal)
    for amount, currency in zip(cents[hidden], python_values(currencies[hidden]), strict=True):
        sums[currency] += cents_to_decimal(amount)
    payments.table.report_hidden(f", with payments of {totals(sums)}" if sums else "")


def _owners(payments: Groups, owners: OwnerColumns) -> dict[str, Any]:
    table = payments.table
    rows = {name: payments.rows_giving(~column.blank) for name, column in owners.items()}
    found = {name: column.take(rows[name]) for name, column in owners.items()}
    if "application_ref" in table:
        message = "This payment has no reference. Fill it in."
        payments.report(found["application_ref"].blank, "error", "no_reference", message)
    else:
        message = "No column gives the invoice number, so each row is a payment."
        table.remarks.on_header("warning", "no_reference.no_column", message)
    if "payee_name" in table or "payee_number" in table:
        nameless = found["payee_name"].blank & found["payee_number"].blank
        payments.report(nameless, "error", "no_payee", "This payment has no payee. Fill it in.")
    else:
        table.remarks.on_header("warning", "no_payee.no_column", "No column gives the payee.")
    return owner_columns(found)


def _details(payments: Groups) -> dict[str, Any]:
    table, options = payments.table, payments.table.options
    regimes, regime_unknown = payments.agreed_text(
        "verification_regime",
        values.read_names(table, "verification_regime"),
        lambda text: options.regime_names.get(name_key(text), name_key(text)),
    )
    deciders = values.read_names(table, "release_decided_by")
    deciders = deciders.rewritten(lambda text: options.words.deciders.get(name_key(text), text))
    decided_by, decider_unknown = payments.agreed_text("release_decided_by", deciders, name_key)
    columns: dict[str, Any] = {
        "period": payments.first_text(_billing_periods(table)),
        "verification_regime": regimes,
        "verification_regime_unknown": regime_unknown & ("verification_regime" in table),
        "release_decided_by": decided_by,
        "release_decided_by_unknown": decider_unknown & ("release_decided_by" in table),
        **values.date_columns("drawn_on", payments.agreed("drawn_on", values.read_dates(table, "drawn_on"))),
    }
    for name in table.having("manager", "contact", "description", "pay_type"):
        columns[name] = payments.first_text(values.read_names(table, name))
    for name in table.having("invoice_date", "due_on"):  # neither can change a verdict
        days = values.read_dates(table, name, severity="warning")
        columns[name] = values.as_dates(days[payments.rows_giving(stated(days))])
    return columns


def _billing_periods(table: Table) -> Column:
    if table.layout.kind != "holds":
        return Column.blanks(len(table))  # a register's periods are those of its items
    return values.read_periods(table)


def _gives_no_reasons(table: Table) -> bool:
    """Whether the table has no column of reasons, so that every open item counts as cited. Warns too."""
    if "holding" in table and not table.misaligned.all() and table.columns["holding"].blank.all():
        name = quoted(table.columns["holding"].header)
        message = f"Column {name} is empty, so no hold cites anything. Fill it in."
        table.remarks.on_header("warning", "no_reasons", message)
    if header := table.layout.possible_reasons:
        message = f"Column {quoted(header)} may give the reasons for the holds, so what they cite is unknown."
        table.remarks.on_header("error", "unknown_column.reasons", message, everywhere=True)
        table.remarks.ask("columns", header, table.layout.header_line, "reasons")
        return False
    if table.columns.keys() & {"holding", "reasons", "hold_code"}:
        return False
    if table.options.is_check_run:
        return True
    table.remarks.on_header(
        "warning",
        "no_reasons.no_column",
        "No column says what holds each payment, so every open requirement of a held payment is taken as "
        "cited.",
    )
    return True


def _hold_rows(payments: Groups) -> pd.DataFrame:
    table = payments.table
    rows, lines = table.other_lines
    holds = np.concatenate([payments.of_row, payments.of_row[rows]])
    found = tables.table(facts.HOLD_ROWS, {"hold": holds, "line": np.concatenate([table.lines, lines])})
    return found.drop_duplicates(ignore_index=True) if len(rows) else found


def _reasons(table: Table, of_row: Ints, citing: Mask) -> pd.DataFrame:
    def reason_in_state(text: str) -> str:
        """As in "Held - Insurance"."""
        reason = _HELD_FOR.sub("", text)
        is_given = reason != text and table.layout.kind == "holds" and is_reason(reason, table.options)
        return reason if is_given else ""

    memos, codes = values.read_names(table, "reasons"), values.read_names(table, "hold_code")
    codes = codes.filled_from(values.read_names(table, "payment_state").rewritten(reason_in_state))
    rows = np.flatnonzero(citing & ~(memos.blank & codes.blank))
    rows = rows[first_rows(group_numbers(of_row[rows], memos.codes[rows], codes.codes[rows]))]
    columns = {"hold": of_row[rows], "line": table.lines[rows]}
    return tables.table(
        facts.REASONS, {**columns, "memo": memos.categorical()[rows], "code": codes.categorical()[rows]}
    )
