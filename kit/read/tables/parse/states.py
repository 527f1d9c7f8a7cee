"""Whether each payment is held, and since when: from its state, a yes-or-no column, or else its dates."""

from typing import NamedTuple

import numpy as np

from kit.domain.grouping import group_numbers
from kit.domain.names import name_key
from kit.read.tables.arrays import ABSENT, BLANK, UNKNOWN, Ints, Mask, any_in, nearest_above, stated
from kit.read.tables.detect import content
from kit.read.tables.fields import Field
from kit.read.tables.parse.grouped import Groups
from kit.read.tables.parse.unpaid import rows_filled, rows_held, rows_marked_held
from kit.read.tables.parse.values import (
    NO,
    STATES,
    YES,
    answers_on,
    read_answers,
    read_dates,
    read_words,
)
from kit.read.tables.table import Table
from kit.read.vocabulary import status_key

HELD, RELEASED, NOT_HELD = map(STATES.index, ("held", "released", "not_held"))

_OF_ONE_HOLD: tuple[Field, ...] = ("payment_state", "on_hold", "hold_set_on", "released_on")
_LIVE = ("open", "active", "unpaid")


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
    set_on, lifted_on = read_dates(table, "hold_set_on", otherwise=UNKNOWN), _releases(table)
    # A row with its own hold date and no release says that its hold stands, whatever another row says.
    lifted_on[(lifted_on == BLANK) & stated(set_on)] = ABSENT
    held_on, released_on = holds.agreed("hold_set_on", set_on), holds.agreed("released_on", lifted_on)
    ended = stated(released_on) & (released_on >= held_on)  # an earlier release was of an earlier hold
    by_dates = np.select(
        [released_on == UNKNOWN, ended, stated(released_on), stated(held_on)],
        [UNKNOWN, RELEASED, BLANK, HELD],
        ABSENT,
    )
    if table.layout.kind == "holds":
        states = _in_a_report(holds, by_dates, held_on, released_on)
    elif "payment_state" in table:
        states = _blank_is_no(holds, _by_state(holds), HELD, NOT_HELD)
    elif "on_hold" in table:
        states = _by_flag(holds, released_on)
    else:
        states = np.where(by_dates == ABSENT, _without_a_date(holds, held_on), by_dates)
    listed_as = table.listed_as.per_row([*map(STATES.index, table.listed_as.texts)])[holds.first_row]
    if (listed_as != HELD).any():
        table.remarks.notes.append('Rows under a name such as "Paid" or "Released" were taken as not held.')
        states = np.where((listed_as == HELD) | np.isin(states, (RELEASED, NOT_HELD)), states, listed_as)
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


def _releases(table: Table) -> Ints:
    """Each row's release date. One after today, and after any export date, is only planned."""
    days = read_dates(table, "released_on")
    if "released_on" not in table:
        return days
    is_planned = table.columns["released_on"].without_times.where(table.is_planned)
    is_planned &= days > read_dates(table, "drawn_on").max(initial=BLANK)
    message = "This release date is after today, so it was taken as planned, and the hold as standing."
    table.report(is_planned, "warning", "planned_release", message)
    return np.where(is_planned, ABSENT, days)


def _in_a_report(holds: Groups, by_dates: Ints, held_on: Ints, released_on: Ints) -> Ints:
    """By its status, else its flag, else its dates. Failing those, by its code, its memo or the title."""
    table = holds.table
    if chosen := table.options.mapping.held_in(table.layout.headers):
        has_words = any_in(holds.of_row, rows_filled(table, "reasons") | rows_filled(table, "hold_code"))
        return np.select([by_dates == RELEASED, has_words | (chosen == "all")], [RELEASED, HELD], NOT_HELD)
    said = _by_state(holds) if "payment_state" in table else np.full(len(holds), BLANK)
    flagged = _by_flag(holds, released_on) if "on_hold" in table else np.full(len(holds), BLANK)
    is_sorted = bool((said == HELD).any())  # the status tells the held rows from the rest
    is_marked = any_in(holds.of_row, rows_marked_held(table))
    has_reason = _has_a_reason(holds)
    if is_sorted:
        is_blank = any_in(holds.of_row, table.columns["payment_state"].blank) & (said == BLANK)
        rest = np.select([is_marked, is_blank & has_reason], [HELD, BLANK], NOT_HELD)
    elif "on_hold" in table:
        rest = flagged
    else:
        is_dated = (held_on == UNKNOWN) & ("hold_set_on" in table)
        listed = any_in(holds.of_row, rows_held(table)) | is_dated
        rest = np.where(by_dates == ABSENT, np.where(listed, HELD, NOT_HELD), by_dates)
    is_flagged = (flagged == HELD) & (said == BLANK)
    return np.where(is_flagged, HELD, np.where(said == BLANK, rest, said))


def _by_state(holds: Groups) -> Ints:
    """BLANK where a report's word, such as "Open", says nothing about a hold."""
    table, words = holds.table, holds.table.options.words
    column, known = table.columns["payment_state"], words.table_states
    if name_key(column.header) == "released":
        known = {
            word: "released" if answer == "yes" else "held" for word, answer in words.answers.items()
        } | known
    elif table.layout.kind == "holds" and "hold" in column.header.lower():
        says_held = any(known.get(status_key(text)) == "held" for text in column.texts)
        known = {"closed": "released"} | dict.fromkeys(() if says_held else _LIVE, "held") | known
    elif table.layout.kind == "holds":
        worded = {status_key(text): "held" for text in column.texts if content.says_held(text)}
        if "dispute" in map(status_key, column.texts):
            worded["review"] = "held"  # the system that has both pays neither
        unsaid = words.unpaid_states - answers_on(table, "states").keys() - worded.keys()
        known = {"closed": "not_held"} | worded | known
        column = column.without([text for text in column.texts if status_key(text) in unsaid])
    states = holds.agreed(
        "payment_state", read_words(table, "payment_state", column, "states", known, STATES)
    )
    return np.where(states == BLANK, HELD, states) if name_key(column.header) == "released" else states


def _by_flag(holds: Groups, released_on: Ints) -> Ints:
    table = holds.table
    ticks = holds.agreed("on_hold", read_answers(table, "on_hold"))
    if table.layout.kind == "holds":
        is_marked = any_in(holds.of_row, rows_marked_held(table)) | (
            table.layout.listing == "holds" and not stated(ticks).any()
        )
        ticks = np.where(
            np.isin(ticks, (BLANK, ABSENT)),
            np.select([is_marked, _has_a_reason(holds)], [YES, BLANK], NO),
            ticks,
        )
    else:
        ticks = _blank_is_no(holds, ticks, YES, NO)
    lifted = np.select([stated(released_on), released_on == UNKNOWN], [RELEASED, UNKNOWN], NOT_HELD)
    return np.select([ticks == YES, ticks == NO], [HELD, lifted], ticks)


def _blank_is_no(holds: Groups, answers: Ints, yes: int, no: int) -> Ints:
    """If a column marks only the held payments, a blank means not held, unless its row gives a reason."""
    if not (answers == yes).any() or (answers == no).any():
        return answers
    return np.where((answers == BLANK) & ~_has_a_reason(holds), no, answers)


def _without_a_date(holds: Groups, held_on: Ints) -> Ints:
    """The state of a register's payment that has no state column and no readable date."""
    if "hold_set_on" not in holds.table:
        return np.full(len(holds), BLANK)
    return np.select([held_on == UNKNOWN, _has_a_reason(holds)], [UNKNOWN, BLANK], NOT_HELD)


def _has_a_reason(holds: Groups) -> Mask:
    """A report's plain memo is not counted, since it may say anything."""
    table = holds.table
    counts = table.layout.kind != "holds" or table.layout.memos_are_reasons
    names: list[Field] = ["holding", "hold_code", "reasons"] if counts else ["hold_code"]
    return any_in(holds.of_row, np.any([rows_filled(table, name) for name in names], axis=0))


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
