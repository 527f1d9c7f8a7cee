"""What each file was recognised as, for the table on Your data."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from kit.app.files.intake import Intake
from kit.app.session.data import Data
from kit.domain.document_kinds import KINDS
from kit.domain.formatting import count
from kit.domain.problems import Problem
from kit.read.intake import OWN_OUTPUT
from kit.read.tables.layout import Layout


class FileSummary(NamedTuple):
    source: str
    taken_for: str
    payments: int | None  # None where it gave none
    problems: str


def file_summaries(intake: Intake) -> list[FileSummary]:
    """A line for each document and each table, those with errors first."""
    payments = intake.portfolio.payments["source"].value_counts()
    problems_of = Counter((problem.source, problem.severity) for problem in intake.portfolio.problems)
    lines = [
        FileSummary(
            source,
            taken_for,
            int(payments.get(source, 0)) or None,
            ", ".join(
                count(problems_of[source, kind], kind)
                for kind in ("error", "warning")
                if problems_of[source, kind]
            ),
        )
        for source, taken_for in _sources(intake)
    ]
    return sorted(lines, key=lambda line: (not problems_of[line.source, "error"], line.source.casefold()))


def problems_in(intake: Intake, source: str) -> list[Problem]:
    """Those that its line counts."""
    return [problem for problem in intake.portfolio.problems if problem.source == source]


def unread_in(data: Data) -> dict[str, Problem | None]:
    """The files that gave nothing, each with the problem that says why."""
    problems = {one.source: one for one in reversed(data.portfolio.problems) if one.severity == "error"}
    if data.intake is None:  # a workspace keeps them among its documents, until each is dealt with
        waiting = (one.document for one in data.portfolio.documents if one.status == "waiting")
        return dict.fromkeys(one.source for one in waiting if one.kind == "other")
    return {name: problems.get(name) for name in data.portfolio.unread}


def _sources(intake: Intake) -> Iterator[tuple[str, str]]:
    tables: defaultdict[str, list[Layout]] = defaultdict(list)
    for layout in intake.layouts:
        tables[layout.file].append(layout)
    unread = set(intake.portfolio.unread)
    letters = {letter.source for letter in intake.facts.letters}
    kinds: defaultdict[str, list[str]] = defaultdict(list)
    for document in intake.facts.documents:
        kinds[document.source].append(KINDS[document.kind].label)
    for name, form in intake.formats.items():
        if name in tables:
            yield from (
                (layout.source, f"{layout.taken_for.capitalize()} ({form})") for layout in tables[name]
            )
        elif name in unread:
            yield name, f"Not a hold file ({form})" if form else "Could not be opened"
        elif form == OWN_OUTPUT:
            yield name, "An export, left out"
        elif name in letters:
            yield name, f"Letter ({form})"
        elif name in kinds:
            yield name, ", ".join(dict.fromkeys(kinds[name]))
        elif name not in intake.portfolio.texts:
            yield name, "E-mail with attachments"
        else:
            yield name, f"Hold file ({form})"
