"""Asks the user about payee names that may have been matched wrongly, or missed."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import permutations

import pandas as pd

from kit.domain.facts import TRACKING, TableKind
from kit.domain.names import word_key
from kit.domain.plain_values import chosen_rows
from kit.domain.problems import Problem, Question, quoted
from kit.link.context import Context
from kit.link.parties.jobs import is_numbered
from kit.link.parties.near_names import NearNames
from kit.link.parties.owners import Owners
from kit.link.parties.payees import Payees, Spelling, are_unlike
from kit.text.firms import DBA, has_ending, is_short_for, loose_key, name_words

_MANY_PAYEES = 5
_PLACED = ["id", "payee", "payee_name", "source", "line"]
# "Ace Tile (new)" and "Ace Tile dba Stone Co" are second rows, and no second firms.
_WITH_A_REMARK = re.compile(rf"(?i)[(*]| [-–—] | {DBA} ")
_MESSAGES = {
    "near_name": "Is {} the same payee as {} in {}? They were kept apart.",
    "number_with_other_name": (
        "{} has the same vendor number as {} in {}, so they were taken for one payee. Is that right?"
    ),
}


def ask_about_names(payments: pd.DataFrame, payees: Payees, context: Context) -> None:
    """For each held payee: a similar name kept apart, an unlike one joined, or no row in any tracker."""
    if not context.sources(*TRACKING, "documents"):
        return
    with_payments, trackers = set(payments["payee"].dropna().tolist()), context.sources(*TRACKING)
    spellings_of: defaultdict[int, list[Spelling]] = defaultdict(list)
    unmatched: defaultdict[str, list[Spelling]] = defaultdict(list)  # by name: those that have no payment
    answered = context.mapping.meanings("payees")
    for spelling, payee in payees.spellings():
        spellings_of[payee].append(spelling)
        if spelling.name and payee not in with_payments and word_key(spelling.name) not in answered:
            unmatched[spelling.name].append(spelling)

    held = payments.loc[payments["payment_state"] != "not_held", _PLACED].dropna(
        subset=["payee", "payee_name"]
    )
    ids, rows_of = held["id"].to_numpy(), held.groupby("payee").indices
    kinds = {table.source: table.kind for table in context.tables}
    near_names, tables = NearNames(unmatched), {one.table for own in unmatched.values() for one in own}
    # Where a payee is found already, only a second row matters: one that has a remark, or starts alike.
    has_remarks = any(map(_WITH_A_REMARK.search, unmatched))
    starts = {start for name in unmatched for start in _starts(name)}
    first_rows = chosen_rows(held, ~held["payee"].duplicated(), "payee", "payee_name", "source", "line")
    for payee, name, source, line in first_rows:
        own = spellings_of[payee]
        settled = _settled_tables(own, kinds)
        is_in_doubt = not settled >= tables or has_remarks or not starts.isdisjoint(_starts(name))
        near = [
            one
            for other in (near_names.near(name) if is_in_doubt else ())
            for one in unmatched[other]
            if one.table not in settled or _may_be_a_second_row(name, other)
        ]
        for code, found in (("near_name", near), ("number_with_other_name", _unlike_names(name, own))):
            if not found:
                continue
            other_name, table = found[0].name or "", found[0].table
            # A name has one answer, so a third spelling is asked about under its own.
            is_third = code == "near_name" and answered.get(word_key(name))
            word, proposed = (other_name, name) if is_third else (name, other_name)
            context.questions.append(Question("payees", word, source, line, proposed))
            if answered.keys().isdisjoint({word_key(word), word_key(other_name)}):
                said = _MESSAGES[code].format(quoted(name), quoted(other_name), table)
                touched = tuple(ids[rows_of[payee]].tolist())
                context.problems.append(Problem(source, line, "warning", said, code, payments=touched))
        if trackers and kinds.get(source) == "holds" and trackers.isdisjoint(one.table for one in own):
            context.questions.append(Question("payees", name, source, line))


def withdraw_rival_jobs(owners: Owners, context: Context) -> None:
    """Where one job would be proposed for two numbers, the user is asked with nothing proposed."""
    numbers: defaultdict[str, set[str]] = defaultdict(set)
    open_ones = {
        at: one
        for at, one in enumerate(context.questions)
        if one.topic == "jobs" and one.word not in owners.alike["jobs"]
    }
    for one in open_ones.values():
        for name, other in permutations((one.word, str(one.proposed))):
            if is_numbered(key := owners.jobs.key(other)):
                numbers[word_key(name)].add(str(key))
    for at, one in open_ones.items():
        if any(len(numbers[word_key(name)]) > 1 for name in (one.word, str(one.proposed))):
            context.questions[at] = replace(one, proposed=None)


def report_strangers(payments: pd.DataFrame, payees: Payees, context: Context) -> None:
    """A tracking table that shares no payee with any other was misread, and may hide what is open."""
    tables_of, payees_in = defaultdict(set), defaultdict(set)
    for spelling, payee in payees.spellings():
        tables_of[payee].add(spelling.table)
        payees_in[spelling.table].add(payee)
    for table in sorted(context.sources(*TRACKING)) if context.sources("holds") else ():
        own = payees_in[table]
        if len(own) >= _MANY_PAYEES and all(len(tables_of[payee]) == 1 for payee in own):
            touched = tuple(payments["id"][context.comes_from(payments, "holds")].tolist())
            said = "None of the payees in this table is in any other, so what it says reached no payment."
            context.problems.append(
                Problem(table, None, "warning", said, "payees_unmatched", payments=touched)
            )


def report_alike(payments: pd.DataFrame, owners: Owners, context: Context) -> None:
    """Names that were taken for one are shown, so that the user can part them."""
    for topic, alike in owners.alike.items():
        rows_of = payments.groupby(topic.removesuffix("s"), observed=True).indices if alike else {}
        for written, held_as, table in alike.values():
            key = owners.payees.find(held_as) if topic == "payees" else owners.jobs.key(held_as)
            said = was_taken_for(written, held_as)
            touched = tuple(map(int, rows_of.get(key, ())))
            context.questions.append(Question(topic, written, table, None, held_as))
            context.problems.append(
                Problem(table, None, "warning", said, f"names_joined.{topic}", payments=touched)
            )


def was_taken_for(written: str, held_as: str) -> str:
    return f"{quoted(written)} was taken for {quoted(held_as)}, so the verdict is provisional."


def _settled_tables(own: Sequence[Spelling], kinds: Mapping[str, TableKind]) -> set[str]:
    """The tables in which a similar name must be another payee.

    This payee is already found there by its vendor number, on its one row of a tracker, or in a hold file.
    """
    return {one.table for one in own if one.number or kinds.get(one.table) in (None, "tracker")}


def _starts(name: str) -> tuple[str, ...]:
    return loose_key(name), *name_words(name)[:1]


def _may_be_a_second_row(one: str, other: str) -> bool:
    """As "Ace Tile" or "Ace Tl." beside "Ace Tile Co". "Ace Tile LLC" would be a second firm."""
    if _WITH_A_REMARK.search(other):
        return True
    if loose_key(one) == loose_key(other):
        return has_ending(one) != has_ending(other)
    return is_short_for(one, other)


def _unlike_names(name: str, own: Sequence[Spelling]) -> list[Spelling]:
    """The spellings that share this name's vendor number, but look like another firm."""
    if not any(one.name == name and one.number for one in own):
        return []
    return [one for one in own if one.name and one.number and are_unlike(name, one.name)]
