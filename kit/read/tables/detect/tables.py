"""Detects every table on a set of sheets, with its kind and its columns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from kit.domain.facts import TableKind
from kit.formats.sheet import Sheet
from kit.read.options import ReadOptions
from kit.read.tables.detect import choice, transposed
from kit.read.tables.detect.columns import Candidate, find_candidates
from kit.read.tables.detect.headers import Header, find_headers
from kit.read.tables.detect.kinds import Clues, kinds_of
from kit.read.tables.detect.reasons import find_reasons
from kit.read.tables.detect.tracked import find_tracked
from kit.read.tables.fields import AMOUNTS, HOLD_SIGNS, LABELS, PAYEE
from kit.read.tables.grid import filled, tidy_rows
from kit.read.tables.layout import Layout
from kit.read.tables.remarks import Remarks

_SAYS_HELD = re.compile(r"(?i)(?<![a-z])(?:holds?|held|withheld|blocked|stop pay)(?![a-z])")
_SAYS_UNPAID = re.compile(r"(?i)\b(?:open|unpaid|age?ing|aged|outstanding)\b")
_SAYS_TRACKER = re.compile(r"(?i)complian|track|prequal|checklist")
_UNNAMED_TAB = re.compile(r"(?i)(?:sheet|table) ?\d*|")
_TAB_OF_NOTES = re.compile(r"(?i)read ?me|instructions?|legend|key|notes|help|lists?|settings|.*\btips")


@dataclass(frozen=True, eq=False)
class Detected:
    sheet: Sheet
    header: Header
    layout: Layout
    remarks: Remarks


def detect_tables(sheets: Sequence[Sheet], options: ReadOptions) -> list[Detected]:
    upright = {sheet: transposed.transposed(sheet, options) for sheet in sheets}
    drafts = [
        _Draft(sheet, header, sheet.name + (f" (table {number})" if number > 1 else ""), options)
        for sheet in (upright[sheet] or sheet for sheet in sheets)
        for number, header in enumerate(find_headers(sheet, options), 1)
    ]
    kinds = kinds_of([draft.clues for draft in drafts])
    known_files = {draft.sheet.file for draft, kind in zip(drafts, kinds, strict=True) if kind}
    found = []
    for draft, kind in zip(drafts, kinds, strict=True):
        found.append(table := draft.read_as(kind, draft.source))
        if draft.sheet not in upright:  # it is a transposed copy
            table.remarks.notes.append(transposed.NOTE)
        if kind is None:
            _report_unread(table, beside_others=draft.sheet.file in known_files)
        elif kind == "holds" and draft.clues.is_tracker:  # one sheet is both the report and the tracker
            found.append(draft.read_as("tracker", f"{draft.source} (requirements)"))
    return found


class _Draft:
    """A table whose kind is not settled yet."""

    def __init__(self, sheet: Sheet, header: Header, source: str, options: ReadOptions) -> None:
        self.sheet, self.source, self._header, self._options = sheet, source, header, options
        titles = [cell for row in reversed(header.titles) for cell in row if cell]
        tab = [] if _UNNAMED_TAB.fullmatch(sheet.title) else [sheet.title]
        self._titles = [*tab, *titles] if source == sheet.name else [*titles, *tab]
        self._context = [*self._titles, PurePosixPath(sheet.file).stem]
        self._columns = find_candidates(sheet, header, options)
        self._tracked = find_tracked(self._columns, self._context, options)
        self.clues = self._clues()

    def read_as(self, kind: TableKind | None, source: str) -> Detected:
        remarks = Remarks(source, self._header.body.start)
        layout = Layout(self.sheet.file, source, kind, remarks.header_line, self._header.names, {})
        tracked = replace(layout, tracked=self._tracked)
        taken = set(tracked.tracked_headers if kind == "tracker" or self.clues.is_tracker else ())
        columns = [c for c in self._columns if c.name not in taken or (c.field and kind != "tracker")]
        chosen = choice.choose(columns, kind, self._same_cells, remarks)
        if kind == "tracker":
            layout = tracked
        elif kind == "holds":
            layout = self._as_holds(layout, columns, chosen, remarks)
        elif kind == "register" and "reasons" in chosen and not chosen.keys() & {"item_ref", "item_class"}:
            chosen["item_class"] = chosen["reasons"]  # a row for each reason
        if kind:
            chosen = choice.read_in(kind, chosen)
            choice.report_guesses(columns, kind, chosen, self._same_cells, remarks)
            choice.report_unread_release(columns, chosen, self._options.words, remarks)
        layout = replace(layout, columns={field: column.name for field, column in chosen.items()})
        return Detected(self.sheet, self._header, layout, remarks)

    def _clues(self) -> Clues:
        fields = {column.field for column in self._columns if column.field}
        may_track = bool(self._tracked) and not fields & HOLD_SIGNS
        placed = any(self._options.requirements.find(one.requirement) or one.period for one in self._tracked)
        body = self._header.body
        first = [row for row in tidy_rows(self.sheet, body.start, min(body.start + 3, body.stop)) if any(row)]
        beside_header = [*self._header.titles[-1:], *first[:1]]
        return Clues(
            file=self.sheet.file,
            fields=fields,
            is_tracker=placed or (may_track and self._says(_SAYS_TRACKER)),
            may_be_tracker=may_track,
            has_captions=any(0 < filled(row) <= 2 or ":" in row[0] for row in beside_header),
            says_held=self._says(_SAYS_HELD),
        )

    def _says(self, pattern: re.Pattern[str]) -> bool:
        return any(map(pattern.search, self._context))

    def _same_cells(self, one: Candidate, other: Candidate) -> bool:
        body = slice(self._header.body.start, self._header.body.stop)
        return bool(self.sheet.columns[one.at][body].equals(self.sheet.columns[other.at][body]))

    def _as_holds(
        self, layout: Layout, columns: Sequence[Candidate], chosen: choice.Chosen, remarks: Remarks
    ) -> Layout:
        memos, code, possible = find_reasons(columns, self._options)
        if memos:
            chosen["reasons"] = memos[0]
        if code:
            chosen["hold_code"] = code
        if not self.clues.says_held and not self.clues.fields & HOLD_SIGNS:
            message = (
                "Nothing in this table says that its payments are on hold, and all were taken as held. If "
                'some are not, add an "On Hold" column.'
            )
            remarks.on_header("warning", "assumed_held", message, everywhere=True)
        if chosen.keys().isdisjoint(AMOUNTS):
            choice.report_unread_money(columns, remarks)
        elif chosen.keys() & AMOUNTS == {"amount_gross"}:
            choice.report_unread_deductions(columns, remarks)
        all_unpaid = code and self._says(_SAYS_UNPAID) and not self.clues.says_held
        is_titled_held = any(map(_SAYS_HELD.search, self._titles))
        return replace(
            layout,
            more_reasons=[column.name for column in memos[1:]],
            possible_reasons=possible.name if possible else None,
            lists_holds=is_titled_held or ("hold_set_on" not in chosen and not all_unpaid),
        )


def _report_unread(table: Detected, *, beside_others: bool) -> None:
    fields = table.layout.columns.keys()
    if beside_others and _TAB_OF_NOTES.fullmatch(table.sheet.title):
        return
    is_summary = "application_ref" not in fields and not fields.isdisjoint(AMOUNTS)
    if beside_others and (len(fields) < 3 or is_summary or fields.isdisjoint((*PAYEE, "application_ref"))):
        message = "This sheet was not read: it has no columns of a register."
        table.remarks.on_header("warning", "sheet_unread", message)
        return
    found = ", ".join(LABELS[field] for field in fields) or "nothing that is known"
    message = (
        f"This table was not read. Its headers give: {found}. Payments need a reference and an amount, hold "
        "date or state; a tracker needs a payee and a column for each requirement; a list of requirements "
        "needs a payee, a requirement and a status; documents need a payee, a requirement and a received "
        f"date."
    )
    table.remarks.on_header("error", "table_unread.headers", message)
