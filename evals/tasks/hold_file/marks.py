"""Marks a hold file's cells, the verdict on each cited item, and the verdicts on its payment."""

from collections.abc import Iterator

from evals.datasets.cells import ITEM_FIELDS, PAYMENT_FIELDS, UNKNOWN, Cell, Cells
from evals.datasets.gold import GoldPayment
from evals.grade.figures import Figure
from evals.grade.marks import NO_ANSWER, UNDETERMINED, Mark, Result, marked
from evals.run.record import FileRecord
from kit.domain.names import ref_key
from kit.views.words import FRESHNESS

CELLS = Figure("cells", "Cells", "detail")
GROUNDED = Figure("cells.after_grounding", "Cells after grounding", "detail")
VERDICTS = Figure("currency", "Verdicts")
REFRESH_DATES = Figure("refresh_due", "Refresh dates", "detail")
HOLDS = Figure("holds", "Holds", "conclusion")
ESCALATIONS = Figure("holds.escalate", "Escalations found", "conclusion")
# These two have no count of their own.
STATE = Figure("state", "The payment's state, as the rule saw it", "conclusion")
NO_ACTION = Figure("no_action", "No hold, or nothing to escalate", "conclusion")

ANSWERS = {name or UNDETERMINED: badge.words for name, badge in FRESHNESS.items()} | {NO_ANSWER: "No answer"}

_REFERENCES = ("application_ref", "hold_cited_refs", "item_ref")


def mark_hold_file(gold: GoldPayment | None, record: FileRecord) -> Iterator[Mark]:
    expected = Cells.of(gold) if gold else None
    yield from mark_cells(expected, record.returned)
    for mark in mark_cells(expected, _without_dropped_blocks(record.grounded, record.returned), GROUNDED):
        if mark.result != "invented":
            yield mark
        if mark.field == "payment_state":
            yield mark._replace(figure=STATE)
    yield from _rows(gold, record)
    yield from _payment(gold, record) if gold else _no_payment(record)


def mark_cells(gold: Cells | None, answer: Cells | None, figure: Figure = CELLS) -> Iterator[Mark]:
    """A dropped block's cells are missing, and a block that gold lacks is one invented cell."""
    blocks = answer.items if answer else ()
    unmatched = {
        _graded("item_ref", block.item_ref): block for block in reversed(blocks)
    }  # the first of each
    extra = list(blocks)
    for name in PAYMENT_FIELDS if gold else ():
        yield _cell(figure, None, name, gold, answer)
    for item in gold.items if gold else ():
        if block := unmatched.pop(_graded("item_ref", item.item_ref), None):
            extra.remove(block)
        yield from (_cell(figure, item.item_ref, name, item, block) for name in ITEM_FIELDS)
    yield from (
        Mark(figure, one.item_ref, "item_ref", None, _text(one.item_ref), "invented") for one in extra
    )


def _cell(figure: Figure, item_ref: str | None, name: str, gold: object, answer: object) -> Mark:
    expected = getattr(gold, name)
    if answer is None:
        return Mark(figure, item_ref, name, _text(expected), None, "missing")
    given = getattr(answer, name)
    is_right = given == expected or _graded(name, given) == _graded(name, expected)
    result: Result = "right" if is_right else "missing" if given == UNKNOWN else "wrong"
    return Mark(figure, item_ref, name, _text(expected), _text(given), result)


def _rows(gold: GoldPayment | None, record: FileRecord) -> Iterator[Mark]:
    unmatched = {ref_key(row.item_ref): row for row in record.rows}
    for row in gold.rows if gold else ():
        read = unmatched.pop(ref_key(row.item_ref), None)
        given = (read.currency or UNDETERMINED) if read else None
        yield _verdict(VERDICTS, row.item_ref, "currency", row.currency or UNDETERMINED, given, record)
        if row.refresh_due:
            due = read and (read.refresh_due or "none")
            yield from marked(REFRESH_DATES, row.item_ref, "refresh_due", row.refresh_due, due)
    for extra in unmatched.values():
        given, provisional = extra.currency or UNDETERMINED, record.provisional or not extra.currency
        yield Mark(VERDICTS, extra.item_ref, "currency", None, given, "invented", provisional)


def _payment(gold: GoldPayment, record: FileRecord) -> Iterator[Mark]:
    for name, figure, counts in (
        ("well_founded", HOLDS, gold.had_hold),
        ("escalate", ESCALATIONS, gold.escalate),
    ):
        given = _yes_or_no(getattr(record.verdict, name)) if record.verdict else None
        yield _verdict(
            figure if counts else NO_ACTION, None, name, _yes_or_no(getattr(gold, name)), given, record
        )


def _no_payment(record: FileRecord) -> Iterator[Mark]:
    """For a document that is not a hold file, the only right answer is to decline it."""
    has_verdict = any(value is not None for _, value in record.verdict or ())
    found = record.grounded or record.holds or has_verdict
    given = "yes" if found else "no" if record.declined and not record.error else None
    for mark in marked(NO_ACTION, None, "is_a_hold_file", "no", given):
        yield mark._replace(provisional=record.provisional or not has_verdict)


def _verdict(
    figure: Figure, ref: str | None, field: str, gold: str, given: str | None, record: FileRecord
) -> Mark:
    result: Result = "right" if given == gold else "missing" if given in (None, UNDETERMINED) else "wrong"
    return Mark(figure, ref, field, gold, given, result, record.provisional)


def _yes_or_no(value: bool | None) -> str:
    return UNDETERMINED if value is None else "yes" if value else "no"


def _text(cell: Cell) -> str:
    return (", ".join(cell) if isinstance(cell, tuple) else cell) or "none"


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
