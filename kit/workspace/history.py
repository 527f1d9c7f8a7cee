"""A workspace's earlier states: as known on a day, what has changed since, and the trends."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from functools import cached_property

from kit.decide.review import Review, review
from kit.domain.entries import Entry
from kit.domain.facts import Facts
from kit.domain.formatting import day
from kit.domain.imports import before_latest_report, hold_reports, in_force
from kit.domain.moments import PRESENT, Moment
from kit.link.linker import link
from kit.views.changes import Changes, changes
from kit.views.trends import DayFigures, day_figures, in_one_dollar
from kit.views.worklist import Filters
from kit.workspace.database import WorkspaceError, transaction
from kit.workspace.workspace import Workspace


class History:
    """Reviews of a workspace at earlier moments. Only the imports in force at those moments are read."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.editions = workspace.editions()
        self.imports = self.editions.imports

    @cached_property
    def log(self) -> list[Entry]:
        return self.workspace.entries()

    def review_at(self, moment: Moment, judged_on: date | None = None) -> Review:
        """What was known at that moment, under the policy of the time, by default judged on its day."""
        judged_on = judged_on or moment.day
        return review(self.workspace.linked(moment, judged_on).portfolio, as_of=judged_on)

    def changes(self, since: date | None = None, today: date | None = None) -> Changes:
        """From the state on a day, by default that of the hold report before the latest, to the present."""
        until = max([today or date.today(), *(one.dated for one in in_force(self.imports))])
        return self.changes_to(self.review_at(PRESENT, until), until, since, Filters())

    def changes_to(
        self, after: Review, until: date, since: date | None, filters: Filters, known: Moment = PRESENT
    ) -> Changes:
        """Up to a review of what was `known` at some moment."""
        if since and since > until:
            raise WorkspaceError(f"{day(since)} is still to come. Give a day up to {day(until)}.")
        imports = [one for one in self.imports if one.moment <= known]
        start = Moment(since) if since else before_latest_report(imports)
        before = self.review_at(start) if start else review(link(Facts(), after.policy), as_of=until)
        log, mapping = [entry for entry in self.log if entry.moment <= known], self.workspace.mapping()
        return changes(before, after, start.day if start else None, until, log, mapping, filters)

    def report_days(self) -> list[date]:
        return sorted({one.dated for one in hold_reports(self.imports)})

    def trends(self, days: Sequence[date] | None = None) -> list[DayFigures]:
        """The figures of each day with a hold report. They are cached until that day's state changes."""
        with transaction(self.workspace.path) as connection:
            kept = {(row[0], row[1]): row[2] for row in connection.execute("SELECT * FROM figures")}
        found, new = [], []
        for one in self.report_days() if days is None else days:
            key = one.isoformat(), self.editions.at(Moment(one))
            if key not in kept:
                kept[key] = day_figures(self.review_at(Moment(one)), one).model_dump_json()
                new.append((*key, kept[key]))
            found.append(DayFigures.model_validate_json(kept[key]))
        if new:  # a workspace that cannot be written to still shows its trends
            with suppress(WorkspaceError), transaction(self.workspace.path, write=True) as connection:
                connection.executemany("REPLACE INTO figures VALUES (?, ?, ?)", new)
        return in_one_dollar(found)
