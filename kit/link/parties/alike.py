"""Payees and jobs that two tables write differently, where the tables' other rows show that they are one."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from kit.domain.names import word_key
from kit.link.parties.jobs import are_two_numbers, may_be_one_job
from kit.text.firms import is_short_for, name_words

_ENOUGH_PAYEES = 5  # found in a table, before a missing one is taken to be there under a shorter name
_MOST_NAMESAKES = 40  # spellings with one first word, beyond which a short name tells nothing


class PayeeOnJob(NamedTuple):
    """A payee on a job, as one table has it. `payee` and `job` are keys."""

    table: str
    is_hold: bool
    name: str | None
    number: str | None
    payee: int | None
    project: str | None  # the job as written: its number, or else its name
    job: str | None


class AlikeName(NamedTuple):
    written: str  # in a tracker, log or list
    held_as: str  # in the hold report
    table: str


def shortened_payees(mentions: Sequence[PayeeOnJob], answered: Collection[str]) -> Iterator[AlikeName]:
    """ "Ansgar Elec" is "Ansgar Electric" if no other name fits, and something else bears it out.

    That is a job on which both have rows, or a table that lacks few of the other held payees.
    """
    held = {one.payee for one in mentions if one.is_hold}
    in_table: defaultdict[str, set[int | None]] = defaultdict(set)
    by_first_word: defaultdict[str, list[PayeeOnJob]] = defaultdict(list)
    for one in mentions:
        in_table[one.table].add(one.payee)
        if one.name and (words := name_words(one.name)):
            by_first_word[words[0]].append(one)
    found = {table: len(payees & held) for table, payees in in_table.items()}
    for namesakes in by_first_word.values():
        if (
            len({one.payee for one in namesakes}) < 2
            or len({one.name for one in namesakes}) > _MOST_NAMESAKES
        ):
            continue
        pairs = {
            (ours, theirs)
            for ours in namesakes
            for theirs in namesakes
            if ours.is_hold and theirs.payee not in held and ours.payee not in in_table[theirs.table]
        }
        for ours, theirs in sorted(pairs, key=str):
            names = ours.name or "", theirs.name or ""
            is_borne_out = (ours.job and ours.job == theirs.job) or found[theirs.table] >= max(
                _ENOUGH_PAYEES, len(held) / 2
            )
            is_open = not (ours.number and theirs.number) and all(
                word_key(name) not in answered for name in names
            )
            if is_borne_out and is_open and is_short_for(*names) and _fit_no_other(names, namesakes):
                yield AlikeName(names[1], names[0], theirs.table)


def _fit_no_other(names: Sequence[str], namesakes: Sequence[PayeeOnJob]) -> bool:
    fitting = {
        (one.table, one.payee): one.name or ""
        for one in namesakes
        if any(is_short_for(one.name or "", name) for name in names)
    }
    is_one_a_table = len({table for table, _ in fitting}) == len(fitting)
    return is_one_a_table and all(is_short_for(*pair) for pair in combinations(fitting.values(), 2))


def renamed_jobs(mentions: Sequence[PayeeOnJob], answered: Collection[str]) -> Iterator[AlikeName]:
    """The report numbers a job and a log names it. It is the one there that has all the same payees."""
    on_job: defaultdict[str, defaultdict[str, set[int | None]]] = defaultdict(lambda: defaultdict(set))
    written: dict[str, str] = {}
    for one in mentions:
        if one.job and one.project:
            on_job["" if one.is_hold else one.table][one.job].add(one.payee)
            written.setdefault(one.job, one.project)
    held = on_job.pop("", defaultdict(set))
    for table, jobs in on_job.items():
        strays = {job: payees for job, payees in jobs.items() if job not in held}
        listed, matched = set().union(*jobs.values()), {}
        for job in (job for job in held if job not in jobs and strays):
            payees = held[job] & listed
            fitting = [other for other, theirs in strays.items() if payees <= theirs]
            if len(payees) > 1 and len(fitting) == 1 and may_be_one_job(written[job], written[fitting[0]]):
                matched[job] = fitting[0]
        uses = Counter(matched.values())
        for job, other in matched.items():
            if (
                uses[other] == 1
                and not are_two_numbers(job, other)
                and word_key(written[other]) not in answered
            ):
                yield AlikeName(written[other], written[job], table)
