"""A table whose kind is not settled yet, and how its columns are read as each kind."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import repeat
from pathlib import PurePosixPath

from kit.domain.facts import TableKind
from kit.formats.sheet import Sheet
from kit.read.options import ReadOptions
from kit.read.tables.column import Column
from kit.read.tables.detect import check_run, choice, content, inferred, logs, sums, suppliers
from kit.read.tables.detect.columns import Candidate, find_candidates
from kit.read.tables.detect.headers import Header
from kit.read.tables.detect.kinds import TableClues
from kit.read.tables.detect.listing import ended_state, listing_of
from kit.read.tables.detect.reasons import find_reasons
from kit.read.tables.fields import AMOUNTS, HOLD_SIGNS, JOB, MONEY, OWNER, PAYEE, WIDE, Field
from kit.read.tables.grid import filled, tidy_rows
from kit.read.tables.layout import Layout, Tracked
from kit.read.tables.numbered import jobs_alone, numbers_and_names
from kit.read.tables.remarks import Remarks
from kit.read.tables.reshape.captions import Caption, read_caption, values_of
from kit.read.vocabulary import vocabulary_key
from kit.text.dates import MONTHS

_SAYS_TRACKER = re.compile(r"(?i)complian|track|prequal|checklist")
_SAYS_KEY = re.compile(r"(?i)(?:\b|_)(?:key|legend|codes)\b")
_UNNAMED_TAB = re.compile(r"(?i)(?:sheet|table) ?\d*|")
_YEAR = re.compile(r"(?<![\d-])20[23]\d(?![\d-])")
_ROWS_SEARCHED = 200  # for captions

# The job of another table that a title or a caption names.
JobFinder = Callable[[str], tuple[Field, str] | None]


@dataclass(frozen=True, eq=False)
class Detected:
    sheet: Sheet
    header: Header
    layout: Layout
    remarks: Remarks
    job_in: JobFinder


class DraftTable:
    """Made from the table alone. `settle` then adds what the other tables of the import show."""

    clues: TableClues
    tracking: logs.Tracking
    job_in: JobFinder
    _own_firm: str | None = None

    def __init__(self, sheet: Sheet, header: Header, source: str, options: ReadOptions) -> None:
        self.sheet, self.source, self.header, self._options = sheet, source, header, options
        titles = [cell for row in reversed(header.titles) for cell in row if cell]
        tab = [] if _UNNAMED_TAB.fullmatch(sheet.title) else [sheet.title]
        self.titles = [*tab, *titles] if source == sheet.name else [*titles, *tab]
        subjects = [title for title in self.titles if "=" not in title]  # and not a legend
        self._context = [*subjects, PurePosixPath(sheet.file).stem]
        self.columns = find_candidates(sheet, header, options)
        inferred.infer_from_words(self.columns, options)
        suppliers.tell_from_payee(self.columns, self._context, options)
        self._sums = sums.Sums(self.columns, options)

    @property
    def fields(self) -> set[Field]:
        return {column.field for column in self.columns if column.field}

    def values(self) -> Iterator[tuple[Field, str]]:
        """Some of the values in its columns and captions, each with its field."""
        for column in self.columns:
            if column.field == "project":
                jobs = numbers_and_names(jobs_alone(Column.of_texts(column.cells, column.name)), of_jobs=True)
                yield from zip(repeat("project_number"), jobs[0].texts)
                yield from zip(repeat("project"), jobs[1].texts)
            elif column.field in OWNER:
                yield from zip(repeat(column.field), set(column.cells))
        lacking = [names[0] for names in (PAYEE, JOB) if self.fields.isdisjoint(names)]
        for caption in self._captions() if lacking else ():
            is_a_name = len(lacking) == 1 and caption.bare and "total" not in caption.bare.lower()
            yield from (values_of(lacking[0], caption.bare) if is_a_name else caption.values).items()

    def _captions(self) -> Iterator[Caption]:
        body = self.header.body[:_ROWS_SEARCHED]
        for row in (row for row in tidy_rows(self.sheet, body.start, body.stop) if 0 < filled(row) <= 2):
            yield read_caption([cell for cell in row if cell], self._options.words)

    def settle(self, known: inferred.Known) -> None:
        options, listing = self._options, listing_of(self.titles, self._context[-1])
        self.job_in = partial(known.job_in, source=self.source)
        inferred.infer_list_of_jobs(self.columns, known, self.source, self._context)
        inferred.infer_from_cells(self.columns, known, self.source, options)
        suppliers.tell_from_payee(self.columns, self._context, options)
        suppliers.settle_if_alone(self.columns, self._captions(), options)
        if self.fields & {"item_class", "period"} and self.fields.isdisjoint(HOLD_SIGNS):
            are_payees = partial(known.has, "payee_name", source=self.source)
            self._own_firm = suppliers.find_own_firm(self.columns, are_payees)
        if options.is_check_run:
            listing = "unpaid"
            check_run.find_amount_to_pay(self.columns)
        is_all_held = listing in ("holds", "holds_by_name")
        if self.fields & {*HOLD_SIGNS, "application_ref", "draw_number"} or is_all_held:
            self._sums.infer()
        if self.fields & HOLD_SIGNS or is_all_held or options.is_check_run:
            inferred.infer_in_a_report(self.columns, options, is_all_held=is_all_held)
        tracked = [] if options.is_check_run else self.columns  # there, "GL" is the ledger's account
        self.tracking = tracking = logs.find_tracking(tracked, self._context, options)
        may_track = bool(tracking.tracked) and not self.fields & HOLD_SIGNS
        placed = any(options.requirements.find(one.requirement) or one.period for one in tracking.tracked)
        body = self.header.body
        first = [row for row in tidy_rows(self.sheet, body.start, min(body.start + 3, body.stop)) if any(row)]
        most = max(len(column.cells) for column in self.columns)
        remarks = [c for c in self.columns if options.words.is_remark(c.name)]
        memos = {cell for c in remarks for cell in c.cells} if "application_ref" in self.fields else set()
        self.clues = TableClues(
            file=self.sheet.file,
            fields=self.fields,
            tracking=tracking.kind,
            is_tracker=placed or tracking.kind == "suppliers" or (may_track and self._says(_SAYS_TRACKER)),
            may_be_tracker=may_track,
            has_captions=any(
                0 < filled(row) <= 2 or ":" in row[0] for row in [*self.header.titles[-1:], *first[:1]]
            ),
            listing=listing,
            ended=ended_state(self.sheet, self.header.titles),
            is_a_key=self._says(_SAYS_KEY),
            has_known_payees=any(
                c.field in PAYEE and known.has(c.field, c.cells, self.source) for c in self.columns
            ),
            is_all_invoices=any(
                c.field == "application_ref" and len(c.cells) >= most / 2 for c in self.columns
            ),
            has_held_rows=any(
                c.field == "payment_state" and content.looks_like("payment_state", c.cells, options)
                for c in self.columns
            ),
            has_memos=any(content.says_held(memo) or content.is_reason(memo, options) for memo in memos),
            has_held_memos=sum(map(content.says_held, memos)) > 1,
            repeats_jobs=any(c.field in JOB and len(set(c.cells)) < len(c.cells) for c in self.columns),
        )

    def read_as(self, kind: TableKind | None, source: str, given: dict[Field, str]) -> Detected:
        """`given` is what its tab or title gives for every row."""
        remarks = Remarks(source, self.header.body.start)
        layout = Layout(
            self.sheet.file,
            source,
            kind,
            remarks.header_line,
            self.header.names,
            {},
            given=given,
            own_firm=self._own_firm,
            ended=self.clues.ended,
        )
        tracked = [_in_the_year(one, self.sheet.title) for one in self.tracking.tracked]
        wide = replace(layout, tracked=tracked, row_is_suppliers=self.tracking.row_is_suppliers)
        taken = set(wide.tracked_headers if kind in WIDE or self.clues.is_tracker else ())
        columns = [c for c in self.columns if c.name not in taken or (c.field and kind not in WIDE)]
        chosen = choice.choose(columns, kind, self._same_cells, remarks)
        if kind in WIDE:
            layout = replace(wide, aside=frozenset(column.name for column in columns if column.field))
        elif kind == "holds":
            layout = self._as_holds(layout, columns, chosen, remarks)
        elif kind == "items":
            chosen = logs.periods_in_memos(columns, self._options) | chosen
            chosen |= logs.naming_columns(columns, self._options)
        elif kind == "jobs":
            chosen = logs.public_works_column(self.columns, self._options) | chosen
        elif kind == "register" and "reasons" in chosen and not chosen.keys() & {"item_ref", "item_class"}:
            chosen["item_class"] = chosen["reasons"]  # a row for each reason
        if kind:
            chosen = choice.read_in(kind, chosen)
            choice.report_guesses(columns, kind, chosen, self._same_cells, remarks)
            choice.report_unread_release(columns, chosen, self._options.words, remarks)
        if paid := chosen.get("paid_on") if kind else None:  # a draw paid by ACH has a date and no check
            others = [column.name for column in columns if column.field == "paid_on" and column is not paid]
            layout = replace(layout, further=layout.further | dict.fromkeys(others, "paid_on"))
        layout = replace(layout, columns={field: column.name for field, column in chosen.items()})
        return Detected(self.sheet, self.header, layout, remarks, self.job_in)

    def _says(self, pattern: re.Pattern[str]) -> bool:
        return any(map(pattern.search, self._context))

    def _same_cells(self, one: Candidate, other: Candidate) -> bool:
        body = slice(self.header.body.start, self.header.body.stop)
        return bool(self.sheet.columns[one.at][body].equals(self.sheet.columns[other.at][body]))

    def _as_holds(
        self, layout: Layout, columns: Sequence[Candidate], chosen: choice.Chosen, remarks: Remarks
    ) -> Layout:
        found = find_reasons(columns, self._options)
        texts: dict[Field, Candidate | None] = {
            "reasons": next(iter(found.memos), None),
            "hold_code": found.code,
            "description": found.description,
            "period": choice.billing_period(columns, chosen),
        }
        for field, column in texts.items():
            chosen.pop(field, None)
            chosen |= {field: column} if column else {}
        if chosen.keys().isdisjoint(AMOUNTS):
            choice.report_unread_money(columns, remarks)
        self._sums.report_doubts(chosen, remarks)
        words = self._options.words
        unread = [c for c in columns if not c.is_mapped and c.field in (None, *MONEY)]
        lines = [column for column in unread if vocabulary_key(column.name) in words.line_columns]
        amounts = [c for c in unread if c not in lines and content.mostly(c.cells[:9], content.is_amount)]
        return replace(
            layout,
            further={column.name: "reasons" for column in found.memos[1:]},
            possible_reasons=found.possible.name if found.possible else None,
            listing=self.clues.listing,
            memos_are_reasons=found.are_reasons,
            line_columns=[column.name for column in lines],
            other_amounts=[column.name for column in amounts if column.name],
        )


def _in_the_year(tracked: Tracked, tab: str) -> Tracked:
    """On a tab called "Waivers 2025", "Nov" is that year's."""
    years = _YEAR.findall(tab)
    if tracked.period and tracked.period.lower() in MONTHS and len(years) == 1:
        return replace(tracked, period=f"{tracked.period} {years[0]}")
    return tracked
