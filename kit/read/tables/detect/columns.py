"""The field that each column could give, judged by its name and, if that is ambiguous, by its cells."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from kit.domain.names import header_key, name_key
from kit.formats.sheet import Sheet
from kit.read.options import ReadOptions
from kit.read.tables.detect import content
from kit.read.tables.detect.content import Cells
from kit.read.tables.detect.headers import Header
from kit.read.tables.detect.headings import read_heading
from kit.read.tables.detect.labels import Label
from kit.read.tables.fields import JOB, OWNER, Field
from kit.read.tables.grid import filled, tidy_rows
from kit.read.vocabulary import ColumnName, status_key

_MAPPED = -1  # a rank ahead of every name in the vocabulary
_BY_CELLS = 100_000  # and one behind them all
_NUMBER_OF: dict[Field, Field] = {"payee_name": "payee_number", "project": "project_number"}
_SAMPLE_ROWS = 200


@dataclass(eq=False)
class Candidate:
    """A column, with a sample of its cells and the field that it may give."""

    at: int
    name: str
    label: Label
    cells: Cells
    by_row: Cells  # with its blanks, so that the columns line up
    meaning: ColumnName | None = None
    is_mapped: bool = False  # to a field, or to none
    is_aside: bool = False  # its cells show that it gives no field, whatever its header says

    @property
    def field(self) -> Field | None:
        return self.meaning.field if self.meaning else None

    @property
    def is_spare(self) -> bool:
        return bool(self.name) and not (self.meaning or self.is_mapped or self.is_aside)

    @property
    def is_inferred(self) -> bool:
        """Whether no list has its header, so that its words or cells gave the field."""
        return self.meaning is not None and self.meaning.rank >= _BY_CELLS and not self.meaning.obvious

    def take_for(self, field: Field, *, obvious: bool = True) -> None:
        self.meaning = ColumnName(field, _BY_CELLS + self.at, obvious)

    def set_aside(self) -> None:
        self.meaning, self.is_aside = None, True


def find_candidates(sheet: Sheet, header: Header, options: ReadOptions) -> list[Candidate]:
    mapped = options.mapping.columns_for(header.names)
    columns = []
    for at, by_row in enumerate(_samples(sheet, header)):
        cells = [cell for cell in by_row if cell == "-" or cell.strip("-=_ ")]
        column = Candidate(at, header.names[at], header.labels[at], cells, by_row)
        keys = map(header_key, (column.name, *column.label.parts[1:][-1:]))
        if answered := next((key for key in keys if key in mapped), None):
            field = mapped[answered]
            column.meaning, column.is_mapped = ColumnName(field, _MAPPED, True) if field else None, True
        elif column.name:
            _read_name(column, options)
            if column.field == "evidence_received" and cells and content.fits("complied", cells, options):
                column.take_for("complied")  # it says whether, and not when
        columns.append(column)
    _free_spare_references(columns)
    _settle_state_columns(columns, options)
    tell_numbers_from_names(columns, options)
    settle_description(columns, options)
    return columns


def settle_description(columns: Sequence[Candidate], options: ReadOptions) -> None:
    """In a list of requirements, a "Description" that names them is no reason for a hold."""
    fields = {column.field for column in columns}
    for column in (c for c in columns if c.field in ("reasons", "description") and not c.is_mapped):
        if "reasons" not in options.words.columns_by_cells(column.name):
            continue
        if "item_class" in fields:
            column.take_for("description")
        elif fields & {"complied", "expires_on"} and column.field == "reasons":
            column.take_for("item_class")


def _samples(sheet: Sheet, header: Header) -> Iterator[Cells]:
    """Each column's first cells, from the fuller rows: captions and totals say nothing about a column."""
    rows = tidy_rows(sheet, header.body.start, header.body[:_SAMPLE_ROWS].stop)
    most = max(map(filled, rows), default=0)
    full = [row for row in rows if filled(row) > min(most // 2, 3)]
    for at in range(len(header.names)):
        again = {row[at] for row in header.rows}
        yield ["" if row[at] in again else row[at][:300] for row in full]


def _read_name(column: Candidate, options: ReadOptions) -> None:
    words, parts = options.words, column.label.parts
    names = [" ".join(parts)]
    if len(parts) > 1:
        bands = (read_heading(band, options) for band in parts[:-1])
        leaf = words.column_name(parts[-1])
        if (leaf and leaf.field in OWNER) or not any(band.requirements or band.period for band in bands):
            names.append(parts[-1])
    for name in names:
        column.meaning = words.column_name(name)
        choices = words.columns_by_cells(name)
        fitting = next((field for field in choices if content.fits(field, column.cells, options)), None)
        if fitting and fitting != column.field:
            column.take_for(fitting)
        if column.meaning or choices:
            break
    if column.cells and _cells_belie_name(column, options):
        column.meaning = None


def _cells_belie_name(column: Candidate, options: ReadOptions) -> bool:
    cells = column.cells
    match column.field:
        case "subcontract":
            return content.are_marks(cells, options)  # it says whether the subcontract is signed
        case "contact":
            return not content.looks_like("contact", cells, options)
        case "item_class" if column.meaning and not column.meaning.obvious:
            return len(set(cells)) == 1 and cells[0].isdecimal()  # a "Comp Code" may be the company's
    return False


def _free_spare_references(columns: Sequence[Candidate]) -> None:
    """Beside the invoice's own column, a "Reference" may have anything: the subcontract, or a memo."""
    references = {c: c.meaning.obvious for c in columns if c.meaning and c.field == "application_ref"}
    for column in references if any(references.values()) else ():
        if not references[column] and name_key(column.name).startswith("ref"):
            column.meaning = None


def _settle_state_columns(columns: list[Candidate], options: ReadOptions) -> None:
    """A "Status" may be the payment's state or the item's status, and a "State" may hold "TX"."""
    fields = {column.field for column in columns}
    has_on_hold, has_items = (
        "on_hold" in fields,
        not fields.isdisjoint(("item_class", "item_ref", "last_verified")),
    )
    of_bills = options.words.unpaid_states | options.words.table_states.keys()
    is_itemised = "last_verified" in fields or any(
        column.field == "item_class" and content.looks_like("item_class", column.cells, options)
        for column in columns
    )
    stating = (c for c in columns if c.field == "payment_state" or name_key(c.name) in ("status", "released"))
    for column in (column for column in stating if not column.is_mapped):
        key, has_states = name_key(column.name), content.fits("payment_state", column.cells, options)
        flags = options.words.marks if is_itemised else options.words.flags
        has_flags = has_items and any(status_key(cell) in flags for cell in column.cells)
        is_of_bills = content.mostly(column.cells, lambda cell: status_key(cell) in of_bills)
        if key == "status" and has_states and (not has_flags or (is_of_bills and not is_itemised)):
            column.take_for("payment_state")
        if key == "released" and content.fits("on_hold", column.cells, options):
            column.take_for("payment_state")  # as yes or no
        geographic = key == "state" and all(len(cell) == 2 for cell in column.cells)
        if column.field == "payment_state" and not has_states and (has_on_hold or geographic):
            column.meaning = None


def tell_numbers_from_names(columns: Sequence[Candidate], options: ReadOptions) -> None:
    """A "Vendor" or "Job" may hold codes, with the name beside it under "Name" or "Description"."""
    named = [column for column in columns if column.name]
    for field, number in _NUMBER_OF.items():
        coded = [c for c in named if c.field == field and not c.is_mapped and content.are_codes(c.cells)]
        has_name = any(column.field == field and column not in coded for column in named)
        for left, column in zip([None, *named], named, strict=False):
            may_name = field in options.words.columns_beside_numbers(column.label.parts[-1])
            if has_name or column.is_mapped or not may_name or column.field in (*OWNER, "item_class"):
                continue
            if left and (left.field == number or left in coded):
                is_of_the_work = field == "project" and content.mostly(
                    column.cells, content.only_describes_work
                )
                has_name = _names_each(left, column) and not is_of_the_work
            else:
                is_numbered = all(content.mostly(one.cells, str.isdecimal) for one in coded)
                has_name = field == "payee_name" and is_numbered and not (left and left.field in JOB)
            if has_name:
                column.take_for(field)
        for column in coded:
            if has_name or (field == "payee_name" and all(map(str.isdecimal, column.cells))):
                column.take_for(number)


def _names_each(codes: Candidate, names: Candidate) -> bool:
    """A column beside a job's number is its name only if it varies no more than the number does."""
    is_a_payees = codes.field not in JOB and name_key(names.label.parts[-1]) == "name"  # in any spelling
    numbered = {name for code, name in zip(codes.by_row, names.by_row, strict=True) if code and name}
    return is_a_payees or len(numbered) <= len(set(codes.cells))
