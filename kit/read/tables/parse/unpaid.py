"""Which rows of a report are held, where no status or flag says. It may list every unpaid bill."""

import numpy as np

from kit.read.tables.arrays import Mask
from kit.read.tables.detect import content
from kit.read.tables.fields import Field
from kit.read.tables.parse import values
from kit.read.tables.parse.draws import are_paid
from kit.read.tables.table import Table
from kit.read.vocabulary import status_key

UNMARKED = "Listed with no reason"  # the word under "states" in a mapping that answers for such rows


def rows_filled(table: Table, field: Field) -> Mask:
    answers = table.options.words.answers
    return values.read_names(table, field).where(lambda text: text and answers.get(status_key(text)) != "no")


def rows_marked_held(table: Table) -> Mask:
    """The rows with a hold code, or a memo such as "HOLD"."""
    texts = (values.read_names(table, name) for name in ("reasons", "description"))
    return np.asarray(
        rows_filled(table, "hold_code") | np.any([one.where(content.says_held) for one in texts], axis=0)
    )


def rows_held(table: Table) -> Mask:
    """Of the rows with no hold date."""
    layout, marked = table.layout, rows_marked_held(table)
    has_reason = _rows_with_a_reason(table)
    if table.options.is_check_run and "amount_held" not in table:
        is_one = values.read_names(table, "reasons").where(
            lambda text: content.reads_as_a_reason(text, table.options)
        )
        return np.asarray(marked | (has_reason & (is_one | layout.memos_are_reasons)))
    is_paid = are_paid(table) & ~values.read_names(table, "paid_on").where(table.is_planned)
    every = ~is_paid | (is_paid.all() and layout.listing is not None)  # then it is the day planned for paying
    if "amount_held" in table:
        return np.asarray(marked | has_reason | table.columns["amount_held"].matches("[1-9]"))
    if layout.listing == "holds" or (layout.listing == "holds_by_name" and "hold_set_on" not in table):
        return np.asarray(marked | has_reason | every)
    if "hold_set_on" in table or ("hold_code" in table and layout.memos_are_reasons):
        return np.asarray(marked | has_reason)
    if layout.memos_are_reasons:
        is_a_hold_report = layout.listing != "unpaid" and 2 * has_reason.sum() >= len(table)
        return np.asarray(marked | has_reason | (every & is_a_hold_report))
    # One memo that happens to say "hold" does not make the other reasons idle.
    others = 0 if layout.listing == "unpaid" else (has_reason & ~marked).sum()
    if "hold_code" in layout.columns or marked.sum() > others:
        message = (
            "This memo may give a reason, but nothing marks the bill as held, so it was taken as not held. "
            'If it is held, add "HOLD" to the memo.'
        )
        table.report(has_reason & ~marked & every, "warning", "not_marked_held", message)
        return marked
    return _asked(table, marked | (has_reason & every), every)


def _rows_with_a_reason(table: Table) -> Mask:
    filled, memos = rows_filled(table, "reasons"), values.read_names(table, "reasons")
    if table.layout.memos_are_reasons or "reasons" not in table.layout.columns:
        return filled
    reads_as_one = memos.where(lambda text: content.reads_as_a_reason(text, table.options))
    is_other = filled & ~reads_as_one & ~memos.where(content.describes_work)
    # Among reasons, a memo that is not understood is taken for one too.
    return np.asarray(reads_as_one | (is_other & (reads_as_one.sum() >= is_other.sum())))


def _asked(table: Table, with_reason: Mask, every: Mask) -> Mask:
    """Nothing says which rows are held, so the user is asked."""
    answer = values.answers_on(table, "states").get(status_key(UNMARKED))
    takes_all = "reasons" not in table and table.layout.listing != "unpaid"
    table.remarks.ask("states", UNMARKED, table.layout.header_line, "held" if takes_all else "not_held")
    if answer is None:
        taken = "all were" if takes_all else "only those with a reason were"
        message = f"Nothing in this table says that its payments are on hold, and {taken} taken as held."
        table.remarks.on_header("warning", "assumed_held", message, everywhere=True)
    return np.asarray(with_reason | (every & (answer == "held" if answer else takes_all)))
