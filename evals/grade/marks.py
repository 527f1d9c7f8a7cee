"""Marks one file's answer against its gold. Verdicts come from the record and are never recomputed."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from evals.datasets.cells import ITEM_FIELDS, PAYMENT_FIELDS, UNKNOWN, Cell, Cells, ItemCells
from evals.datasets.gold import Gold, GoldRow
from evals.grade.task_marks import Mark, Outcome, mark_task, outcome_of
from evals.run.record import FileRecord, Row, Verdict
from evals.run.store import Run
from kit.domain.names import ref_key

UNDETERMINED = "undetermined"  # a row with no verdict
NO_ANSWER = "no_answer"  # no row at all

_REFERENCES = ("application_ref", "hold_cited_refs", "item_ref")


class CellMark(NamedTuple):
    item_ref: str | None  # null: a value of the payment itself
    field: str
    gold: Cell
    answer: Cell
    answered: bool  # false where the block, or the whole payment, was dropped

    @property
    def stated(self) -> bool:
        return self.answered and self.answer != UNKNOWN

    @property
    def right(self) -> bool:
        return self.answered and _graded(self.field, self.answer) == _graded(self.field, self.gold)


class RowMark(NamedTuple):
    gold: GoldRow
    answer: Row | None
    provisional: bool

    @property
    def expected(self) -> str:
        return self.gold.currency or UNDETERMINED

    @property
    def given(self) -> str:
        return NO_ANSWER if self.answer is None else self.answer.currency or UNDETERMINED

    @property
    def right(self) -> bool:
        return self.given == self.expected

    @property
    def decided(self) -> bool:
        return self.given not in (NO_ANSWER, UNDETERMINED)

    @property
    def refresh_due_right(self) -> bool:
        return self.answer is not None and self.answer.refresh_due == self.gold.refresh_due


@dataclass(frozen=True)
class FileMarks:
    gold: Gold
    record: FileRecord | None  # None where the run never reached the file
    cells: list[CellMark]
    grounded_cells: list[CellMark]
    invented_blocks: int
    rows: list[RowMark]
    invented_rows: list[Row]
    values: list[Mark]  # for any task but a hold file, which has the cells and rows above instead

    @property
    def verdict(self) -> Verdict | None:
        return self.record.verdict if self.record else None

    def verdict_right(self, name: str) -> bool:
        """Whether `well_founded` or `escalate` was given, and is gold's."""
        gold, given = self.gold.payment, self.verdict
        return gold is not None and given is not None and getattr(given, name) == getattr(gold, name)

    @property
    def rows_right(self) -> bool:
        """For a document that is not a hold file, the only right answer is to decline it."""
        if self.gold.task != "hold_file":
            return self.record is not None and outcome_of(self.values) == "right"
        if self.record is None or self.record.error:
            return False
        if self.gold.payment is None:
            return self.record.declined
        return not self.record.declined and not self.invented_rows and all(row.right for row in self.rows)

    @property
    def right(self) -> bool:
        verdicts = self.gold.payment is None or all(map(self.verdict_right, Verdict.model_fields))
        return self.rows_right and verdicts

    @property
    def outcome(self) -> Outcome | None:
        """None for a file that the run has not reached."""
        if self.record is None:
            return None
        if self.gold.task != "hold_file":
            return "wrong" if self.record.crashed else outcome_of(self.values)
        return "right" if self.right else "declined" if self.record.declined else "wrong"

    @property
    def escalation_follows(self) -> bool | None:
        """Whether the answer's escalation follows from its own rows. This needs no gold."""
        record = self.record
        if record is None or record.verdict is None or record.grounded is None:
            return None
        none_current = all(row.currency not in ("current", None) for row in record.rows)
        notice_read = bool(record.rows) and record.grounded.hold_cited_refs != UNKNOWN
        warranted = record.grounded.payment_state == "held" and notice_read and none_current
        return bool(record.verdict.escalate) == warranted


def mark_run(run: Run, ids: Collection[str] | None = None, repeat: int = 1) -> list[FileMarks]:
    """Marks one reading of each file, so that repeats do not inflate the totals."""
    records = run.reading(repeat)
    return [
        mark_file(gold, records.get(gold.id)) for gold in run.gold.values() if ids is None or gold.id in ids
    ]


def mark_file(gold: Gold, record: FileRecord | None) -> FileMarks:
    returned, grounded = (record.returned, record.grounded) if record else (None, None)
    expected = Cells.of(gold.payment) if gold.payment else None
    unmatched = {ref_key(row.item_ref): row for row in record.rows} if record else {}
    rows = [
        RowMark(row, unmatched.pop(ref_key(row.item_ref), None), record is not None and record.provisional)
        for row in (gold.payment.rows if gold.payment else ())
    ]
    cells = list(mark_cells(expected, returned))
    blocks_found = sum(cell.answered for cell in cells if cell.field == "item_ref")
    return FileMarks(
        gold,
        record,
        cells,
        grounded_cells=list(mark_cells(expected, _without_dropped_blocks(grounded, returned))),
        invented_blocks=len(returned.items) - blocks_found if returned else 0,
        rows=rows,
        invented_rows=list(unmatched.values()),
        values=mark_task(gold, record),
    )


def mark_cells(gold: Cells | None, answer: Cells | None) -> Iterator[CellMark]:
    if gold is None:
        return
    for name in PAYMENT_FIELDS:
        yield CellMark(None, name, getattr(gold, name), getattr(answer, name, None), answer is not None)
    blocks: dict[Cell, ItemCells] = {}
    for item in answer.items if answer else ():
        blocks.setdefault(_graded("item_ref", item.item_ref), item)
    for item in gold.items:
        block = blocks.pop(_graded("item_ref", item.item_ref), None)
        for name in ITEM_FIELDS:
            yield CellMark(item.item_ref, name, getattr(item, name), getattr(block, name, None), bool(block))


def _without_dropped_blocks(grounded: Cells | None, returned: Cells | None) -> Cells | None:
    """Grounding adds back any block that the model dropped. The model gets no marks for it."""
    if grounded is None or returned is None:
        return grounded
    given = {ref_key(item.item_ref or "") for item in returned.items}
    kept = tuple(item for item in grounded.items if ref_key(item.item_ref or "") in given)
    return grounded.model_copy(update={"items": kept})


def _graded(field: str, cell: Cell) -> Cell:
    """A cell as it is compared: trimmed, and a reference as the product matches it, in any case."""
    if cell is None or cell == UNKNOWN:
        return cell
    tidy = ref_key if field in _REFERENCES else str.strip
    return tuple(map(tidy, cell)) if isinstance(cell, tuple) else tidy(cell)
