"""Chooses the column to read for each field, and warns of guesses and of columns left unread."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence

from kit.domain.catalogue import remedy_of
from kit.domain.facts import TableKind
from kit.domain.names import name_key
from kit.domain.problems import quoted
from kit.read.tables.detect import content
from kit.read.tables.detect.columns import Candidate
from kit.read.tables.fields import AMOUNTS, DEDUCTIONS, JOB, KIND_LABELS, LABELS, MONEY, READ_IN, Field
from kit.read.tables.remarks import Remarks
from kit.read.vocabulary import Vocabulary
from kit.text.dates import DATE_IN_TEXT
from kit.text.periods import PERIOD

Chosen = dict[Field, Candidate]
Alike = Callable[[Candidate, Candidate], bool]  # whether two columns have the same cells

_SEVERAL_JOBS = re.compile(r"\d\s?(?:[,;/&+]|and)\s?[A-Z]{0,3}-?\d{2}")
# A wrong guess at one of these changes a verdict, so the user is warned of it.
_DECISIVE: set[Field] = {"hold_set_on", "released_on", "drawn_on", "last_verified", "evidence_received"}
# Of two columns for one of these, the first will do.
_HARMLESS: set[Field] = {"description", "pay_type", "contact", "paid_on", "draw_number", "public_works"}
_AN_INVOICE = re.compile(r"(?i)inv|bill\b|\bap ?ref|voucher")
_A_DRAW = re.compile(r"(?i)(?:[a-z .]*#?[ -]?)\d\d?[a-z]?|\D*")
_A_MONTH = ("period", "month")
# Where a table has the first, the others are not read.
_OUTRANKS: dict[Field, Sequence[Field]] = {
    "flag_status": ["complied"],
    "holding": ["reasons", "hold_code"],
    "amount_held": [*AMOUNTS[1:], *DEDUCTIONS],
    "amount_due": [*AMOUNTS[2:], *DEDUCTIONS],
}


def choose(columns: Sequence[Candidate], kind: TableKind | None, alike: Alike, remarks: Remarks) -> Chosen:
    """The best column for each field. If two are equally good and their cells differ, neither is read."""
    found: defaultdict[Field, list[Candidate]] = defaultdict(list)
    for column in sorted(columns, key=lambda column: column.meaning or ()):
        if field := _field_in(kind, column):
            found[field].append(column)
    chosen = {}
    for field, (best, *others) in found.items():
        tied = next(
            (other for other in others if other.meaning == best.meaning and not alike(best, other)), None
        )
        if tied is None or field in _HARMLESS or (kind == "items" and field == "item_class"):
            chosen[field] = best
        elif kind is None or field in READ_IN[kind]:
            message = (
                f"Both {quoted(best.name)} and {quoted(tied.name)} could give the {LABELS[field]}, so "
                f"neither was read."
            )
            remarks.on_header("error", "two_columns", message, everywhere=True)
    if "project" not in chosen and "project_number" in chosen:
        chosen["project"] = chosen.pop("project_number")
    return chosen


def read_in(kind: TableKind, chosen: Chosen) -> Chosen:
    """The chosen columns that this kind of table uses, without those that another outranks."""
    fields = [field for field in READ_IN[kind] if field in chosen]
    spare = {lesser for field in fields for lesser in _OUTRANKS.get(field, ())}
    if kind == "register" and "payment_state" in fields:
        spare.add("on_hold")
    if kind in ("items", "waiver_log"):
        spare.discard("amount_paid")  # it tells whether the draw was paid
    return {field: chosen[field] for field in fields if field not in spare}


def billing_period(columns: Sequence[Candidate], chosen: Chosen) -> Candidate | None:
    """A hold report's column for it. A bare "Period" of numbers is the month of posting."""
    for column in sorted(
        (c for c in columns if c.field == "period"), key=lambda c: name_key(c.name) in _A_MONTH
    ):
        is_worded = content.mostly(column.cells, lambda cell: cell[0].isalpha() or DATE_IN_TEXT.search(cell))
        is_a_period = "billing" in name_key(column.name) or content.mostly(column.cells, PERIOD.search)
        may_be_posting = name_key(column.name) in _A_MONTH and "invoice_date" in chosen and not is_worded
        if column.is_mapped or (is_a_period and not may_be_posting):
            return column
    return None


def report_guesses(
    columns: Sequence[Candidate], kind: TableKind, chosen: Chosen, alike: Alike, remarks: Remarks
) -> None:
    """Tells the user of columns whose names were not obvious, or that were preferred to another."""

    def is_a_guess(column: Candidate) -> bool:
        rivals = (other for other in columns if other.field == column.field and other is not column)
        is_obvious = (
            column.meaning and column.meaning.obvious and all(alike(column, rival) for rival in rivals)
        )
        return not column.is_mapped and not is_obvious

    guessed = [
        field
        for field, column in chosen.items()
        if is_a_guess(column) and (field not in (*MONEY, *_HARMLESS) or column.is_inferred)
    ]
    taken = ", ".join(f"{quoted(chosen[field].name)} for the {LABELS[field]}" for field in guessed)
    message = f"Read as a {KIND_LABELS[kind]}, taking {taken}."
    if _DECISIVE.intersection(field for field in guessed if not chosen[field].is_inferred):
        remarks.on_header("warning", "column_guessed", message)
    elif guessed:
        remarks.notes.append(f"{message} {remedy_of('column_guessed').command}")


def report_unread_release(
    columns: Sequence[Candidate], chosen: Chosen, words: Vocabulary, remarks: Remarks
) -> None:
    """Warns of an unread column that may be the release date, as its payments would look held."""
    if "hold_set_on" not in chosen or chosen.keys() & {"payment_state", "on_hold", "released_on"}:
        return
    for column in columns:
        if words.misleading_columns.get(name_key(column.name)) == "released_on" and not column.is_mapped:
            message = f"{quoted(column.name)} was not read, because some systems put a planned end there."
            remarks.on_header("warning", "release_date_unread", message)


def report_unread_money(columns: Sequence[Candidate], remarks: Remarks) -> None:
    spare = (column for column in columns if column.is_spare)
    if column := next((column for column in spare if content.mostly(column.cells, content.is_amount)), None):
        message = f"No column is known to give the amount, though {quoted(column.name)} may."
        remarks.on_header("warning", "no_amount", message)
        remarks.ask("columns", column.name, remarks.header_line, "amount_held")


def _field_in(kind: TableKind | None, column: Candidate) -> Field | None:
    if kind == "tracker" and column.field in ("flag_status", "complied", "payment_state"):
        return "overall_status"
    if kind in ("waiver_log", "suppliers", "items") and column.field == "application_ref":
        is_a_draw = not _AN_INVOICE.search(column.name) and content.mostly(column.cells, _A_DRAW.fullmatch)
        return "draw_number" if is_a_draw and not column.is_mapped else column.field
    if kind in ("tracker", "items") and column.field in JOB and not column.is_mapped:
        is_plural = column.name.lower().endswith(("jobs", "projects", "(s)"))
        if is_plural or any(map(_SEVERAL_JOBS.search, column.cells)):
            return None  # the payee's jobs, and not the one job that the row is for
    return column.field
