"""Whether each payment is held, and since when: from its state, a yes-or-no column, or else its dates."""

from typing import NamedTuple

import numpy as np

from kit.domain.grouping import group_numbers
from kit.domain.names import name_key
from kit.read.tables.arrays import ABSENT, BLANK, UNKNOWN, Ints, Mask, any_in, nearest_above, stated
from kit.read.tables.fields import Field
from kit.read.tables.parse.grouped import Groups
from kit.read.tables.parse.values import NO, STATES, YES, read_answers, read_dates, read_words
from kit.read.tables.table import Table
from kit.read.vocabulary import status_key

HELD, RELEASED, NOT_HELD = map(STATES.index, ("held", "released", "not_held"))

_OF_ONE_HOLD: tuple[Field, ...] = ("payment_state", "on_hold", "hold_set_on", "released_on")
_LIVE = ("open", "active", "unpaid")
_PAYABLE = ("open", "unpaid", "approved", "posted", "ready", "ok")


class States(NamedTuple):
    state: Ints  # this and the two dates have an entry for each payment
    hold_set_on: Ints
    released_on: Ints
    counts: Mask  # for each row: false for a hold that was lifted while another still stands


def read_states(payments: Groups) -> States:
    holds = _each_hold(payments)
    states = _read(holds)
    if holds is not payments:
        states = _combine_holds(payments, holds, states)
    if "hold_set_on" in payments.table:
        payments.report(
            (states.state == HELD) & np.isin(states.hold_set_on, (BLANK, ABSENT)),
            "warning",
            "no_hold_date.row",
            "This payment is held with no hold date, so it cannot be judged on that day.",
        )
    return states


def _each_hold(payments: Groups) -> Groups:
    """In a report of holds, each row with a state or a date is a hold. In a register, a payment has one."""
    table = payments.table
    if table.layout.kind != "holds" or len(payments) == len(table):
        return payments
    starts = np.diff(payments.of_row, prepend=-1) != 0
    for name in _OF_ONE_HOLD:
        if name in table:
            starts |= ~table.columns[name].blank
    return Groups(table, group_numbers(nearest_above(starts)).astype(np.int64))


def _read(holds: Groups) -> States:
    table = holds.table
    set_on, lifted_on = read_dates(table, "hold_set_on", otherwise=UNKNOWN), read_dates(table, "released_on")
    # A row with its own hold date and no release says that its hold stands, whatever another row says.
    lifted_on[(lifted_on == BLANK) & stated(set_on)] = ABSENT
    held_on, released_on = holds.agreed("hold_set_on", set_on), holds.agreed("released_on", lifted_on)
    ended = stated(released_on) & (released_on >= held_on)  # an earlier release was of an earlier hold
    if "payment_state" in table:
        words = read_words(table, "payment_state", "states", _state_words(table), STATES)
        states = holds.agreed("payment_state", words)
        if name_key(table.columns["payment_state"].header) == "released":
            states[states == BLANK] = HELD
        states = _blank_is_no(holds, states, HELD, NOT_HELD)
    elif "on_hold" in table:
        ticks = _blank_is_no(holds, holds.agreed("on_hold", read_answers(table, "on_hold")), YES, NO)
        lifted = np.select([stated(released_on), released_on == UNKNOWN], [RELEASED, UNKNOWN], NOT_HELD)
        states = np.select([ticks == YES, ticks == NO], [HELD, lifted], ticks)
    else:
        states = np.select(
            [released_on == UNKNOWN, ended, stated(released_on), stated(held_on)],
            [UNKNOWN, RELEASED, BLANK, HELD],
            _without_a_date(holds, held_on),
        )
    contradicted = (states == HELD) & ended & stated(held_on)
    holds.report(
        np.isin(states, (BLANK, ABSENT)),
        "error",
        "state_unknown",
        "Whether this payment is held is not known. Give its state, or a hold date with no earlier release.",
    )
    message = "This payment is held, yet has a release date since the hold. Correct one of them."
    holds.report(contradicted, "error", "state_unknown", message)
    states = np.where(stated(states) & ~contradicted, states, UNKNOWN)
    return States(states, held_on, released_on, np.ones(len(table), bool))


def _state_words(table: Table) -> dict[str, str]:
    """In a report, what "Open" means depends on the header and on the other words in its column."""
    column, known = table.columns["payment_state"], table.options.words.table_states
    if name_key(column.header) == "released":
        answers = table.options.words.answers
        return {word: "released" if answer == "yes" else "held" for word, answer in answers.items()} | known
    if table.layout.kind != "holds":
        return known
    says_held = any(known.get(status_key(text)) == "held" for text in column.texts)
    if "hold" in column.header.lower():
        return {"closed": "released"} | dict.fromkeys(() if says_held else _LIVE, "held") | known
    return (dict.fromkeys(_PAYABLE, "not_held") if says_held else dict.fromkeys(_LIVE, "held")) | known


def _blank_is_no(holds: Groups, answers: Ints, yes: int, no: int) -> Ints:
    """If a column marks only the held payments, a blank means not held, unless its row gives a reason."""
    if not (answers == yes).any() or (answers == no).any():
        return answers
    return np.where((answers == BLANK) & ~_has_a_reason(holds), no, answers)


def _without_a_date(holds: Groups, held_on: Ints) -> Ints:
    """The state of a payment that has no state column and no readable date."""
    table, has_reason = holds.table, _has_a_reason(holds)
    if table.layout.kind == "holds":
        listed = np.full(len(table), table.layout.lists_holds)
        if "amount_held" in table:
            listed = table.columns["amount_held"].matches("[1-9]")
        is_dated = (held_on == UNKNOWN) & ("hold_set_on" in table)
        return np.where(has_reason | is_dated | any_in(holds.of_row, listed), HELD, NOT_HELD)
    if "hold_set_on" not in table:
        return np.full(len(holds), BLANK)
    return np.select([held_on == UNKNOWN, has_reason], [UNKNOWN, BLANK], NOT_HELD)


def _has_a_reason(holds: Groups) -> Mask:
    table, words = holds.table, holds.table.options.words
    has_reason = np.zeros(len(table), bool)
    for name in table.columns.keys() & {"holding", "reasons", "hold_code"}:
        column = table.columns[name]
        denies = [
            words.is_absent(text) or words.answers.get(status_key(text)) == "no" for text in column.texts
        ]
        has_reason |= column.per_row(denies) == 0
    return any_in(holds.of_row, has_reason)


def _combine_holds(payments: Groups, holds: Groups, each: States) -> States:
    """Each payment's state from its holds': it is held while any is, since the earliest of those."""
    payment = payments.of_row[holds.first_row]
    precedence = [HELD, UNKNOWN, RELEASED]
    state = np.select([any_in(payment, each.state == one) for one in precedence], precedence, NOT_HELD)
    counts = (each.state == state[payment]) | (each.state == UNKNOWN)

    def extreme(days: Ints, sign: int) -> Ints:
        dated = counts & stated(days)
        found = np.full(len(payments), BLANK)
        np.maximum.at(found, payment[dated], sign * days[dated])
        found = np.where(stated(found), sign * found, BLANK)
        return np.where(any_in(payment, counts & (days == UNKNOWN)), UNKNOWN, found)

    return States(state, extreme(each.hold_set_on, -1), extreme(each.released_on, 1), counts[holds.of_row])
