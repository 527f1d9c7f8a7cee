"""A tracker or a log: a row for each payee, draw, week or supplier, and a column for each requirement."""

import re
from datetime import date
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kit.domain import facts, tables
from kit.domain.facts import Facts
from kit.domain.masks import marked
from kit.domain.requirement import Requirement
from kit.read.tables.arrays import BLANK, UNKNOWN, Ints, Mask, any_in, nearest_above
from kit.read.tables.column import Column
from kit.read.tables.fields import JOB, VALUE_ROLES, Role
from kit.read.tables.layout import Tracked
from kit.read.tables.names import LOWER_TIER
from kit.read.tables.parse import draws, values
from kit.read.tables.parse.marks import (
    NOT_RECEIVED,
    combined,
    is_open,
    marks_of,
    read_marks,
)
from kit.read.tables.parse.owners import owner_columns, read_listed_owners
from kit.read.tables.parse.suppliers import with_suppliers
from kit.read.tables.parse.through import read_through, runs_through
from kit.read.tables.table import Table
from kit.read.vocabulary import status_key
from kit.text.dates import parse_date

_SAYS_NOTHING_IF_BLANK: set[Role] = {"required", "exempt", "exempt_until", "lacking", "adverse", "no_work"}
_GIVING_THE_STATUS: tuple[Role, ...] = ("status", "value", "received", "through", "expiry")
_EXEMPTION = re.compile(r"(?i)exempt|\bif (?:any|applicable|req\w*)\b")
_PLAINLY_AHEAD = 60  # days after the latest invoice or hold
_ITEM_TYPES = {
    **dict.fromkeys(("row", "flag", "starts", "expires", "received", "last_verified"), "int64"),
    **dict.fromkeys(("status_column", "expiry_column"), "int64"),
    **dict.fromkeys(("blank", "is_through", "joint_check", "for_every_job", "unpaid"), "bool"),
    **dict.fromkeys(("requirement", "period", "policy_number", "supplier"), "object"),
}


def read_tracker(table: Table) -> Facts:
    owners, rows = read_listed_owners(table)
    named = ~(values.read_names(table, "payee_name").blank & values.read_names(table, "payee_number").blank)
    reader = _Reader(table, named)
    parts = [reader.items_of(tracked) for tracked in table.layout.tracked]
    items = tables.table(
        _ITEM_TYPES,
        {name: np.concatenate([part[name] for part in parts] or [np.empty(0)]) for name in _ITEM_TYPES},
    )
    items = with_suppliers(table, items, reader.marks)
    if table.layout.kind == "waiver_log":
        items = draws.with_final_waivers(table, items)
    in_order = np.argsort(items["row"].to_numpy(), kind="stable")
    items = items.take(in_order[marked(rows, len(table))[items["row"]][in_order]])
    of_item = items["row"].to_numpy()
    owned = owner_columns(owners, of_item)
    for name in owned.keys() & {*JOB, "subcontract"}:
        owned[name][items["for_every_job"].to_numpy()] = None
    checked = items["last_verified"].to_numpy()
    copied = ("requirement", "period", "is_through", "supplier", "joint_check", "policy_number", "blank")
    columns = {
        **table.places(of_item),
        **owned,
        **table.cells("status", of_item, items["status_column"].to_numpy()),
        **table.cells("expiry", of_item, items["expiry_column"].to_numpy()),
        **{name: items[name] for name in copied},
        "draw_cents": draws.draw_cents(table)[of_item],
        "unpaid": items["unpaid"] | draws.are_unpaid(table)[of_item],
        "flag_status": values.as_words(items["flag"].to_numpy(), values.FLAGS),
        "effective_on": values.as_dates(items["starts"].to_numpy()),
        **values.date_columns("expires_on", items["expires"].to_numpy()),
        **values.date_columns("evidence_received", items["received"].to_numpy()),
        **values.date_columns("last_verified", np.where(checked == BLANK, UNKNOWN, checked)),
        "no_check_date": checked == BLANK,
        "contact": values.read_names(table, "contact").categorical().take(of_item),
        "payee_not_compliant": _not_compliant(table)[of_item],
    }
    return Facts(items=tables.table(facts.ITEMS, columns))


class _Reader:
    def __init__(self, table: Table, named: Mask) -> None:
        self._table, self._named, self.marks = table, named, marks_of(table)
        self._periods = draws.draw_periods(table)
        self._checks = values.read_dates(table, "last_verified")
        self._has_blanks = any("" in column.texts for column in table.tracked.values())
        # Cached, so that a column which serves several requirements reports its problems once.
        self._read = cache(lambda column, role: read_marks(table, column, role, self.marks))

    def items_of(self, tracked: Tracked) -> dict[str, NDArray[Any]]:
        table, known = self._table, self._table.options.requirements
        found = known.find(tracked.requirement)
        is_a_log = table.layout.kind in ("waiver_log", "payroll_log")
        periodic = bool(tracked.period) or (known.is_periodic(found.item_class) if found else is_a_log)
        columns = {role: table.tracked[name] for role, name in tracked.columns.items() if role in VALUE_ROLES}
        if found and found == known.find(LOWER_TIER):  # "none" may be no supplier as well as no waiver
            columns = {role: column.without(column.matching("^none$")) for role, column in columns.items()}
        if not periodic and self._has_blanks:  # then a blank is "not received", and N/R "not required"
            columns |= {
                role: one.rewritten(_spelt_out)
                for role, one in columns.items()
                if {"n/r", "N/R"} & {*one.texts}
            }
        periods, is_through = self._period(tracked, periodic), np.zeros(len(table), bool)
        role = next((role for role in ("through", "value") if role in columns), None)
        if periodic and role and not tracked.period:
            is_headed = role == "through" or (periods.texts == [""] and runs_through(table, columns[role]))
            columns[role], covered, is_given = read_through(
                table, columns[role], self.marks, is_headed=is_headed
            )
            is_through = is_given | (is_headed & periods.blank & columns[role].blank)
            periods = covered.filled_from(periods)
        roles = {role: self._dates_are(role, column, found) for role, column in columns.items()}
        if "expiry" in roles.values():
            roles["lacking"] = "adverse"  # no under "Expired?" does not fill a blank date
        reading = combined([self._read(column, roles[role]) for role, column in columns.items()])
        blank = reading.flag == BLANK
        # A blank under a heading such as "Bond required" does not mean that anything is missing.
        is_optional = columns.keys() <= _SAYS_NOTHING_IF_BLANK or all(
            _EXEMPTION.search(column.header) for column in columns.values()
        )
        is_idle = blank & (is_optional | self._left_unticked(columns.get("required")))
        as_above = blank & ~self._named & (not periodic)
        paid = table.tracked.get(tracked.columns.get("paid", ""))
        items = {
            "row": np.arange(len(table)),
            "for_every_job": self._given_once_for_all_jobs(as_above),
            "requirement": np.array(tracked.requirement, object),
            "period": periods.objects(),
            "is_through": is_through,
            "status_column": table.column_number(*map(columns.get, _GIVING_THE_STATUS)),
            "expiry_column": table.column_number(*(columns[one] for one in roles if roles[one] == "expiry")),
            "supplier": None,
            "joint_check": False,
            "unpaid": bool(paid) and ~draws.are_paid(table, paid),
            "policy_number": self._policy_numbers(tracked),
            "flag": np.where(blank, NOT_RECEIVED, reading.flag),
            "blank": blank,
            "starts": np.maximum(reading.starts, self._dates(tracked, "start")),
            "expires": reading.expires,
            "received": reading.received,
            "last_verified": np.where((own := self._dates(tracked, "check")) == BLANK, self._checks, own),
        }
        rows = np.flatnonzero(~is_idle & ~as_above)
        return {
            name: value[rows] if np.ndim(value) else np.full(len(rows), value)
            for name, value in items.items()
        }

    def _left_unticked(self, required: Column | None) -> Mask:
        """Where a column ticks what is required of each payee, and never says no."""
        if required is None:
            return np.zeros(len(self._table), bool)
        answers = {self._table.options.words.answers.get(status_key(text)) for text in required.texts if text}
        return required.blank & (answers == {"yes"})

    def _dates_are(self, role: Role, column: Column, found: Requirement | None) -> Role:
        """The role in which to read a column, which says what a bare date in it is."""
        known = self._table.options.requirements
        if role == "through":
            return "received"
        if role not in ("value", "status"):
            return role
        if found and (known.expires(found) or known.is_periodic(found.item_class)):
            return "expiry" if known.expires(found) and not known.is_endorsement(found) else "received"
        return "expiry" if self._lie_ahead(column) else "received"

    def _lie_ahead(self, column: Column) -> bool:
        """Whether a third of its dates are well in the future, so that none can be a receipt."""
        table = self._table
        days = [day for text in column.texts if (day := parse_date(text).read(table.date_order))]
        ahead = sum((day - (table.about or date.today())).days > _PLAINLY_AHEAD for day in days)
        return 3 * ahead >= len(days) > 0

    def _given_once_for_all_jobs(self, as_above: Mask) -> Mask:
        """Where a payee has a row for each job, and fills this cell only in the first."""
        if self._table.layout.kind != "tracker":
            return np.zeros(len(as_above), bool)
        payee = nearest_above(self._named)
        return np.asarray((any_in(payee, as_above) & ~any_in(payee, ~self._named & ~as_above))[payee])

    def _dates(self, tracked: Tracked, role: Role) -> Ints:
        if role not in tracked.columns:
            return values.missing(self._table)
        column = self._table.tracked[tracked.columns[role]]
        # A mark such as "N/A" only repeats the status beside it.
        marks = [text for text in column.texts if not any(map(str.isdigit, text))]
        return values.dates_in(self._table, column.without(marks))

    def _period(self, tracked: Tracked, periodic: bool) -> Column:
        """From the header, or else from each row."""
        table = self._table
        if not tracked.period:
            return self._periods if periodic else Column.blanks(len(table))
        day = parse_date(tracked.period).read(table.date_order)
        return Column.blanks(len(table)).replaced(
            [day.isoformat() if day else values.day_first(table, tracked.period)]
        )

    def _policy_numbers(self, tracked: Tracked) -> Any:
        if "policy_number" not in tracked.columns:
            return None
        return values.without_absent(
            self._table, self._table.tracked[tracked.columns["policy_number"]]
        ).objects()


def _spelt_out(mark: str) -> str:
    return "not required" if mark.lower() == "n/r" else mark


def _not_compliant(table: Table) -> Mask:
    if "overall_status" not in table:
        return np.zeros(len(table), bool)
    column = values.read_names(table, "overall_status")
    marks = {**table.options.words.overall_statuses, **marks_of(table)}
    return is_open(read_marks(table, column, "status", marks).flag)
