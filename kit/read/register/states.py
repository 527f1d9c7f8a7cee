"""Whether each payment is held: from its state, or else a yes-or-no column, or else its dates."""

import numpy as np

from kit.read.mapping import word_key
from kit.read.register.arrays import ABSENT, BLANK, UNKNOWN, Ints, Mask, any_in, stated
from kit.read.register.grouped import Payments
from kit.read.register.values import NO, STATES, YES, read_answers, read_words

HELD, RELEASED, NOT_HELD = map(STATES.index, ("held", "released", "not_held"))


def read_states(payments: Payments) -> Ints:
    table, held_on, released_on = payments.table, payments["hold_set_on"], payments["released_on"]
    undated = np.isin(held_on, (BLANK, ABSENT)) | ("hold_set_on" not in table)
    ended = stated(released_on) & (released_on >= held_on)  # an earlier release was of an earlier hold
    if "payment_state" in table:
        words = read_words(table, "payment_state", "states", table.options.words.states, STATES)
        states = payments.agreed("payment_state", words)
    elif "on_hold" in table:
        ticks = payments.agreed("on_hold", read_answers(table, "on_hold"))
        lifted = np.select([stated(released_on), released_on == UNKNOWN], [RELEASED, UNKNOWN], NOT_HELD)
        states = np.select([ticks == YES, ticks == NO], [HELD, lifted], ticks)
    else:
        states = np.select(
            [released_on == UNKNOWN, ended, stated(released_on), ~undated, _speaks_of_a_hold(payments)],
            [UNKNOWN, RELEASED, BLANK, np.where(stated(held_on), HELD, UNKNOWN), BLANK],
            NOT_HELD if "hold_set_on" in table else BLANK,
        )
    contradicted = (states == HELD) & ended & stated(held_on)
    table.report(
        payments.first_row[np.isin(states, (BLANK, ABSENT))],
        "error",
        "Whether this payment is held cannot be told. Give its state, or a hold date with no earlier "
        "release.",
    )
    table.report(
        payments.first_row[contradicted],
        "error",
        "This payment is held, yet has a release date since the hold. Correct one of them.",
    )
    table.report(
        payments.first_row[(states == HELD) & undated],
        "warning",
        "This payment is held with no hold date, so its flags cannot be aged at that date. Add the date, "
        "or give --as-of.",
    )
    return np.where(stated(states) & ~contradicted, states, UNKNOWN)


def _speaks_of_a_hold(payments: Payments) -> Mask:
    table, words = payments.table, payments.table.options.words
    column = table.columns.get("holding") or table.columns.get("reasons")
    if column is None:
        return np.zeros(len(payments), bool)
    denies = [words.is_absent(text) or words.answers.get(word_key(text)) == "no" for text in column.texts]
    return any_in(payments.of_row, column.per_row(denies) == 0)
