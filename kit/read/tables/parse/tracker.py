"""A tracker: a row for each payee, and an item for each of its requirements."""

import re
from calendar import month_abbr
from typing import Any

import numpy as np
import pandas as pd

from kit.domain import facts, tables
from kit.domain.facts import Facts
from kit.read.tables.arrays import BLANK, UNKNOWN, Ints, Mask, any_in, nearest_above, stated
from kit.read.tables.fields import JOB, VALUE_ROLES, Role
from kit.read.tables.layout import Tracked
from kit.read.tables.parse import values
from kit.read.tables.parse.marks import (
    NOT_RECEIVED,
    Reading,
    combined,
    is_open,
    marks_of,
    read_marks,
)
from kit.read.tables.parse.owners import owner_columns, read_listed_owners
from kit.read.tables.table import Table
from kit.text.dates import parse_date

_DAY_AND_MONTH = re.compile(r"(?<![\d/])(\d\d?)/(0?[1-9]|1[0-2])$")


def read_tracker(table: Table) -> Facts:
    owners, rows = read_listed_owners(table)
    named = ~(values.read_names(table, "payee_name").blank & values.read_names(table, "payee_number").blank)
    reader = _Reader(table, named)
    parts = [reader.items_of(tracked) for tracked in table.layout.tracked]
    items = pd.concat(parts, ignore_index=True).sort_values("row", kind="stable")
    items = items[items["is_item"] & items["row"].isin(rows)]
    of_item = items["row"].to_numpy()
    owned = owner_columns(owners, of_item)
    for name in (*JOB, "subcontract"):
        owned[name][items["for_every_job"].to_numpy()] = None
    checked = items["last_verified"].to_numpy()
    columns = {
        **table.places(of_item),
        **owned,
        "requirement": items["requirement"],
        "period": items["period"],
        "policy_number": items["policy_number"],
        "flag_status": values.as_words(items["flag"].to_numpy(), values.FLAGS),
        "effective_on": values.as_dates(items["starts"].to_numpy()),
        **values.date_columns("expires_on", items["expires"].to_numpy()),
        **values.date_columns("evidence_received", items["received"].to_numpy()),
        **values.date_columns("last_verified", np.where(checked == BLANK, UNKNOWN, checked)),
        "no_check_date": checked == BLANK,
        "blank": items["blank"],
        "contact": values.read_names(table, "contact").categorical()[of_item],
        "payee_not_compliant": _not_compliant(table)[of_item],
    }
    return Facts(items=tables.table(facts.ITEMS, columns))


class _Reader:
    def __init__(self, table: Table, named: Mask) -> None:
        self._table, self._named, self._marks = table, named, marks_of(table)
        self._periods = pd.Series(values.read_periods(table), dtype="str")
        self._checks = values.read_dates(table, "last_verified")
        self._readings: dict[tuple[str, Role], Reading] = {}

    def items_of(self, tracked: Tracked) -> pd.DataFrame:
        table, known = self._table, self._table.options.requirements
        found = known.find(tracked.requirement)
        expires = found is not None and known.expires(found) and not known.is_endorsement(found)
        periodic = bool(tracked.period) or (found is not None and known.is_periodic(found.item_class))
        read = {
            role: self._read(
                header, ("expiry" if expires else "received") if role in ("value", "status") else role
            )
            for role, header in tracked.columns.items()
            if role in VALUE_ROLES
        }
        reading = combined([*read.values()])
        blank = reading.flag == BLANK
        # A blank under a heading such as "Bond required" does not mean that anything is missing.
        blank_means_missing = not read.keys() <= {"required", "exempt", "lacking"}
        as_above = blank & ~self._named & (not periodic)
        return pd.DataFrame(
            {
                "row": np.arange(len(table)),
                "is_item": (~blank | blank_means_missing) & ~as_above,
                "for_every_job": self._given_once_for_all_jobs(as_above),
                "requirement": tracked.requirement,
                "period": self._period(tracked, reading, periodic),
                "policy_number": self._policy_numbers(tracked),
                "flag": np.where(blank, NOT_RECEIVED, reading.flag),
                "blank": blank,
                "starts": np.maximum(reading.starts, self._dates(tracked, "start")),
                "expires": reading.expires,
                "received": reading.received,
                "last_verified": np.where((own := self._dates(tracked, "check")) == BLANK, self._checks, own),
            }
        )

    def _read(self, header: str, role: Role) -> Reading:
        """Cached, so that a column which serves several requirements reports its problems once."""
        if (header, role) not in self._readings:
            self._readings[header, role] = read_marks(
                self._table, self._table.tracked[header], role, self._marks
            )
        return self._readings[header, role]

    def _given_once_for_all_jobs(self, as_above: Mask) -> Mask:
        """Where a payee has a row for each job, and fills this cell only in the first."""
        payee = nearest_above(self._named)
        return np.asarray((any_in(payee, as_above) & ~any_in(payee, ~self._named & ~as_above))[payee])

    def _dates(self, tracked: Tracked, role: Role) -> Ints:
        if role not in tracked.columns:
            return values.missing(self._table)
        column = self._table.tracked[tracked.columns[role]]
        # A mark such as "N/A" only repeats the status beside it.
        marks = [text for text in column.texts if not any(map(str.isdigit, text))]
        return values.dates_in(self._table, column.without(marks))

    def _period(self, tracked: Tracked, reading: Reading, periodic: bool) -> Any:
        if tracked.period:
            day = parse_date(tracked.period).read(self._table.date_order)
            if day is None and self._table.date_order == "dmy":
                return _DAY_AND_MONTH.sub(lambda at: f"{at[1]} {month_abbr[int(at[2])]}", tracked.period)
            return day.isoformat() if day else tracked.period
        if not periodic:
            return None
        through = pd.Series(values.as_dates(reading.through)).dt.strftime("%Y-%m-%d")
        return through.where(stated(reading.through), self._periods)

    def _policy_numbers(self, tracked: Tracked) -> Any:
        if "policy_number" not in tracked.columns:
            return None
        return values.without_absent(
            self._table, self._table.tracked[tracked.columns["policy_number"]]
        ).strings()


def _not_compliant(table: Table) -> Mask:
    if "overall_status" not in table:
        return np.zeros(len(table), bool)
    column = values.read_names(table, "overall_status")
    marks = {**table.options.words.overall_statuses, **marks_of(table)}
    return is_open(read_marks(table, column, "status", marks).flag)
