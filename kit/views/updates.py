"""What was recorded, accepted or cancelled, and the office's tracker does not yet say."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date
from typing import Any, NamedTuple

from xlsxwriter.utility import xl_col_to_name

from kit.domain.columns import values_at
from kit.domain.formatting import day, spelt_out
from kit.domain.plain_values import python_rows, python_tuples
from kit.domain.records import CLEARED_FLAGS
from kit.link.portfolio import Portfolio
from kit.read.tables.detect import transposed
from kit.views.names import item_name, period_of

Values = dict[str, Any]

HEADINGS = ("Sheet", "Cell", "Payee", "Requirement", "Old value", "New value", "Behind it")

_USUAL_MARKS = {"satisfied": "On file", "waived": "Not required"}


class Update(NamedTuple):
    sheet: str
    cell: str  # or in words, where the tracker has no cell for it yet
    payee_name: str
    requirement: str
    old_value: date | str
    new_value: date | str
    document: str  # or who checked it

    @property
    def in_words(self) -> list[str]:
        return [day(value) if isinstance(value, date) else value for value in self]


def tracker_updates(portfolio: Portfolio) -> list[Update]:
    """In the order of the sheets and their rows. The portfolio should have its stand-ins."""
    tracker = _Tracker(portfolio)
    found = (update for item in tracker.changed for update in tracker.updates(item))
    return [update for _, update in sorted(dict.fromkeys(found), key=lambda one: one[0])]


class _Tracker:
    def __init__(self, portfolio: Portfolio) -> None:
        self._policy, lines = portfolio.policy, portfolio.lines.drop_duplicates("item")
        owners = {
            name: values_at(portfolio.payments[name], lines["payment"])
            for name in ("payee", "payee_name", "project")
        }
        items = portfolio.items.take(lines["item"].to_numpy()).set_axis(lines.index).assign(**owners)
        is_changed = items["last_verified_entry"].notna() | items["cancelled_by"].notna()
        is_listed = (
            items["source"].isin([table.source for table in portfolio.source_tables]) & ~items["is_implied"]
        )
        self.changed = python_rows(items[is_changed & (is_listed | items["is_implied"])])
        self._alike: defaultdict[tuple[object, ...], list[Values]] = defaultdict(list)
        for item in python_rows(
            items[is_listed & items["payee"].isin(items["payee"][is_changed & items["is_implied"]])]
        ):
            self._alike[_kind(item)].append(item)
        self._marks: defaultdict[tuple[object, ...], Counter[str]] = defaultdict(Counter)
        written = items[["source", "status_column", "flag_on_file", "status_written"]].dropna()
        for *column, text in python_tuples(written):
            self._marks[tuple(column)][text] += 1
        self._transposed = {one.source for one in portfolio.source_tables if transposed.NOTE in one.notes}
        self._came_on = {
            one.decision.id: one.document.received_on for one in portfolio.documents if one.decision
        }
        self._behind = {
            entry.id: entry.file or f"Checked by {entry.recorded_by} on {day(entry.verified)}"
            for own in portfolio.entries.values()
            for entry in own
        }

    def updates(self, item: Values) -> Iterator[tuple[tuple[str, int, int], Update]]:
        """Each with its place, to sort by."""
        behind = self._behind.get(item["last_verified_entry"]) or item["cancelled_by"]
        for at, cell, new in self._new_period(item) if item["is_implied"] else self._changes(item):
            column, old = (at[f"{cell}_column"], at[f"{cell}_written"]) if cell else (None, None)
            if at["expiry_on_file"] and old == at["expiry_on_file"].isoformat():
                old = at["expiry_on_file"]
            if old == new:  # only the hold's reason found fault with it, so the tracker is right
                continue
            yield (
                (at["source"], at["line"] or 0, column or 0),
                Update(
                    sheet=at["source"],
                    cell=self._cell(at, column) if cell else "A new entry",
                    payee_name=item["payee_name"] or "",
                    requirement=item_name(self._policy, item),
                    old_value=old or ("(blank)" if column else ""),
                    new_value=new,
                    document=behind or "",
                ),
            )

    def _changes(self, item: Values) -> Iterator[tuple[Values, str, date | str]]:
        was_cleared, expiry = item["flag_on_file"] in CLEARED_FLAGS, item["expires_on"]
        has_a_date = bool(item["expiry_column"] or item["expiry_on_file"])
        if item["last_verified_entry"] is None:  # it was cancelled
            if item["flag_on_file"] == "satisfied" and expiry != item["expiry_on_file"]:
                yield (item, "expiry", expiry) if has_a_date else (item, "status", "Cancelled")
            return
        is_cleared = item["flag_status"] in CLEARED_FLAGS
        is_redated = has_a_date and is_cleared and expiry not in (None, item["expiry_on_file"])
        if is_redated:
            yield item, "expiry", expiry
        if is_cleared != was_cleared and not (is_redated and item["status_column"] == item["expiry_column"]):
            yield item, "status", self._mark(item, item)

    def _new_period(self, item: Values) -> Iterator[tuple[Values, str, date | str]]:
        """A period that the log has not reached. What only a memo names has no place in the tracker."""
        alike = self._alike.get(_kind(item), [])
        alike = [one for one in alike if one["project"] == item["project"]] or alike
        if alike and item["flag_status"] in CLEARED_FLAGS and (period := period_of(item["period"])):
            through = next((one for one in alike if one["is_through"] and one["line"] == item["line"]), None)
            yield (through, "status", period.end) if through else (alike[-1], "", self._mark(item, alike[-1]))

    def _mark(self, item: Values, beside: Values) -> date | str:
        """As the office marks that status in this column: with a word, or with a date."""
        marks = self._marks[beside["source"], beside["status_column"], item["flag_status"]]
        usual = max(marks, key=marks.__getitem__, default="")
        if not usual or (any(map(str.isdigit, usual)) and item["flag_status"] != "satisfied"):
            return _USUAL_MARKS.get(item["flag_status"]) or spelt_out(item["flag_status"])
        if not any(map(str.isdigit, usual)) or len(usual) < 2:
            return usual
        if beside["status_column"] == beside["expiry_column"]:
            return item["expires_on"] or _USUAL_MARKS["satisfied"]
        period = period_of(item["period"]) if beside["is_through"] else None
        came_on: date = (
            self._came_on.get(item["last_verified_entry"])
            or item["evidence_received"]
            or item["last_verified"]
        )
        return period.end if period else came_on

    def _cell(self, item: Values, column: int | None) -> str:
        if item["source"] in self._transposed:
            return f"Column {xl_col_to_name(item['line'] - 1)}"
        return f"{xl_col_to_name(column - 1)}{item['line']}" if column else f"Row {item['line']}"


def _kind(item: Values) -> tuple[object, ...]:
    return item["payee"], item["item_class"], item["part"], item["supplier"]
