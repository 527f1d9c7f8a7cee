"""Each payment's checklist, as a note's claim is compared with it."""

import re
from collections import defaultdict
from datetime import date
from functools import cache, cached_property
from typing import NamedTuple

import pandas as pd

from kit.domain.notes import Note
from kit.domain.plain_values import python_tuples
from kit.domain.records import CLEARED_FLAGS
from kit.domain.requirement import Requirement
from kit.link.context import Context
from kit.link.portfolio import REQUIREMENT
from kit.reasons.claims import OnRecord

_ON_A_CELL = re.compile(r"(?:Comment|Footnote|\w+ (?:fill|text)) on ")


class LinkedTables(NamedTuple):
    on_file: pd.DataFrame  # the items as the office's files have them
    items: pd.DataFrame  # and after the review log
    lines: pd.DataFrame
    citations: pd.DataFrame


class Records:
    """Few notes make a claim, so nothing is worked out until one does."""

    def __init__(self, tables: LinkedTables, context: Context, today: date) -> None:
        self._tables, self._context, self._today = tables, context, today

    def beside(self, note: Note, payment: int, named: Requirement | None) -> list[OnRecord]:
        """A note that names no requirement is about those on its own row, if there are any."""
        lines, is_in_a_log = [], note.source in self._context.sources("waiver_log", "payroll_log")
        for at in self._on_checklist.get(payment, ()):
            place, line = self._items[at]
            is_of_one_period = is_in_a_log or (_ON_A_CELL.match(note.header) and line.requirement.period)
            is_beside = bool(is_of_one_period) and place == (note.source, note.line)
            lines.append(
                (place, line._replace(is_cited=(payment, at) in self._cited, is_logged_beside=is_beside))
            )
        if any(line.is_logged_beside for _, line in lines):
            return [line for _, line in lines if line.is_logged_beside or not line.requirement.period]
        on_its_row = [line for place, line in lines if place == (note.source, note.line) and not named]
        return on_its_row or [line for _, line in lines]

    @cached_property
    def _on_checklist(self) -> dict[int, list[int]]:
        found = defaultdict(list)
        for payment, item in python_tuples(self._tables.lines[["payment", "item"]]):
            found[payment].append(item)
        return found

    @cached_property
    def _cited(self) -> set[tuple[int, ...]]:
        return set(python_tuples(self._tables.citations[["payment", "item"]]))

    @cached_property
    def _items(self) -> list[tuple[tuple[str, int], OnRecord]]:
        on_file, items = self._tables[:2]
        requirement = cache(self._context.requirement)
        before = python_tuples(on_file[["flag_status", "expires_on"]])
        now = python_tuples(items[["source", "line", "expires_on", "last_verified", "evidence_received"]])
        found = []
        for key, (flag, ended), row in zip(python_tuples(items[[*REQUIREMENT]]), before, now, strict=True):
            is_waived, was_open = (
                flag == "waived",
                flag not in CLEARED_FLAGS or (ended or date.max) < self._today,
            )
            found.append(
                ((row[0], row[1]), OnRecord(requirement(*key), was_open, row[2], row[3], row[4], is_waived))
            )
        return found
