"""Which payments each problem touches, so that their verdicts can be marked as provisional."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from kit.domain.catalogue import Doubt
from kit.domain.columns import Bools, values_at
from kit.domain.facts import Facts
from kit.domain.masks import among, marked
from kit.domain.plain_values import chosen_rows, python_values
from kit.domain.problems import Problem
from kit.link.context import Context


def with_payments(
    problems: Sequence[Problem],
    facts: Facts,
    of_hold: "pd.Series[int]",
    items: pd.DataFrame,
    needed: pd.DataFrame,
) -> list[Problem]:
    """Gives each problem the payments on its rows. An error on no known row gets all of its source's."""
    sources_of = defaultdict(list)
    for table in facts.source_tables:
        sources_of[table.file].append(table.source)
    unplaced = [problem for problem in problems if not problem.payments]
    sources = {name for problem in unplaced for name in (problem.source, *sources_of[problem.source])}
    at_line = _payments_by_line(facts, of_hold, items, needed, sources) if sources else {}

    def touched(problem: Problem) -> Problem:
        lines = at_line.get(problem.source, {})
        known = [lines[line] for line in problem.lines or (problem.line,) if line in lines]
        if problem.everywhere or (not known and (problem.severity == "error" or problem.line is None)):
            tabs = sources_of[problem.source] or [problem.source]
            known = [payments for source in tabs for payments in at_line.get(source, {}).values()]
        return replace(problem, payments=tuple(sorted(set().union(*known) - {None})))

    return [problem if problem.payments else touched(problem) for problem in problems]


def with_doubts(payments: pd.DataFrame, problems: Sequence[Problem], context: Context) -> pd.DataFrame:
    """The payments, marked where a problem could change them or hide something that is open."""

    def touched(doubt: Doubt) -> Bools:
        ids = [payment for problem in problems if problem.doubt == doubt for payment in problem.payments]
        return marked(ids, len(payments))

    # A table that went unread, or a row that names nobody, may be the one that lists an open item.
    errors = {problem.code for problem in problems if problem.severity == "error"}
    unread_table = bool(errors & {"table_unread", "row_without_payee"})
    unsure = payments["lacks_subcontract"] | touched("unsure")
    unsure |= context.comes_from(payments, "holds") & unread_table
    return payments.assign(
        doubt=np.select([unsure, touched("provisional")], ["unsure", "provisional"], "none")
    )


def _payments_by_line(
    facts: Facts, of_hold: "pd.Series[int]", items: pd.DataFrame, needed: pd.DataFrame, sources: set[str]
) -> dict[str, dict[int | None, set[int]]]:
    """For each line that gave a hold, an item or a document, the payments that it bears on, if any."""
    found: defaultdict[str, defaultdict[int | None, set[int]]] = defaultdict(lambda: defaultdict(set))

    def note(source: "pd.Series[str]", line: "pd.Series[int]", payment: "pd.Series[Any]") -> None:
        rows = np.flatnonzero(among(source, sources))
        columns = (python_values(column.array.take(rows)) for column in (source, line, payment) if len(rows))
        for name, number, position in zip(*columns, strict=True):
            found[name][number].add(position)

    holds, of_row, of_line = facts.holds, facts.hold_rows["hold"], needed["item"]
    note(holds["source"], holds["line"], of_hold)
    note(values_at(holds["source"], of_row), facts.hold_rows["line"], values_at(of_hold, of_row))
    for source, line in (("source", "line"), ("evidence_source", "evidence_received_line")):
        note(values_at(items[source], of_line), values_at(items[line], of_line), needed["payment"])
    for frame in (facts.items, facts.receipts):
        named = among(frame["source"], sources) & frame["payee_name"].notna().to_numpy()
        for name, number in chosen_rows(frame, named, "source", "line"):
            found[name].setdefault(number, set())
    in_document = among(holds["source"], sources) & (holds["line"].notna() & holds["last_line"].notna())
    spans = chosen_rows(holds, in_document, "source", "line", "last_line")
    for (name, first, last), position in zip(spans, python_values(of_hold[in_document]), strict=True):
        for number in range(first, last + 1):
            found[name][number].add(position)
    return {source: dict(lines) for source, lines in found.items()}
