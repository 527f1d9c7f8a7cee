"""A workspace's earlier states: as known on a day, what has changed since, and the trends."""

from bisect import bisect_right
from collections.abc import Sequence
from contextlib import suppress
from datetime import date

import pandas as pd
from cachetools import LRUCache

from kit.decide.review import Review, review
from kit.domain.facts import Facts
from kit.domain.formatting import day
from kit.domain.imports import Import, before_latest_report, hold_reports, in_force
from kit.domain.moments import PRESENT, Moment
from kit.link.linker import link
from kit.link.parties.identity import IDENTITY_COLUMNS
from kit.link.portfolio import Portfolio
from kit.views.changes import Changes, changes
from kit.views.standings import standings
from kit.views.trends import DayFigures, day_figures, in_one_dollar
from kit.views.worklist import Filters
from kit.workspace import snapshot, stored
from kit.workspace.database import WorkspaceError, transaction
from kit.workspace.workspace import Workspace

_STATES_KEPT = 3
_AT_A_TIME = 10_000  # payments and items


class History:
    """Reviews of a workspace at earlier moments. Only the imports in force at those moments are read."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        with transaction(workspace.path) as connection:
            self.imports = stored.imports(connection)
            self.log = stored.entries(connection)
            self._changes_made = stored.changes_made(connection)
        self._linked: LRUCache[tuple[str, int], Portfolio] = LRUCache(_STATES_KEPT)

    def review_at(self, moment: Moment, judged_on: date | None = None) -> Review:
        """What was known at that moment, under the policy of the time, by default judged on its day."""
        judged_on = judged_on or moment.day
        return review(self.portfolio_at(moment, judged_on), as_of=judged_on)

    def portfolio_at(self, moment: Moment, today: date | None = None) -> Portfolio:
        """Log entries dated after `today` are left out."""
        key = self._state_key(moment), sum(entry.dated_after(today or date.max) for entry in self.log)
        if key not in self._linked:
            self._linked[key] = self.workspace.state(moment).portfolio(today)
        return self._linked[key]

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
            key = one.isoformat(), self._state_key(Moment(one))
            if key not in kept:
                kept[key] = day_figures(self.review_at(Moment(one)), one).model_dump_json()
                new.append((*key, kept[key]))
            found.append(DayFigures.model_validate_json(kept[key]))
        if new:  # a workspace that cannot be written to still shows its trends
            with suppress(WorkspaceError), transaction(self.workspace.path, write=True) as connection:
                connection.executemany("REPLACE INTO figures VALUES (?, ?, ?)", new)
        return in_one_dollar(found)

    def keep_standings(self, kept: Import) -> None:
        """Caches how each payment stood at an import, so that a history need not link every week again."""
        result = self.review_at(kept.moment)
        said = [one.model_dump_json() for part in result.parts(_AT_A_TIME) for one in standings(part)]
        table = result.portfolio.payments[IDENTITY_COLUMNS].assign(standing=said)
        with suppress(WorkspaceError), transaction(self.workspace.path, write=True) as connection:
            snapshot.store_parts(connection, kept.id, {self._standings_key(kept): snapshot.parquet_of(table)})

    def kept_standings(self, kept: Import) -> pd.DataFrame | None:
        """None if there are none, or if what was known at that import has changed since."""
        key = self._standings_key(kept)
        with transaction(self.workspace.path) as connection, suppress(snapshot.ChecksumError):
            return snapshot.frame_of(snapshot.checked_parts(connection, kept.id, [key])[key])
        return None

    def _standings_key(self, kept: Import) -> str:
        """Imports that were replaced count too, since they tell when a payment was first listed."""
        known = [one.id for one in self.imports if one.counts_at(kept.moment)]
        return f"standings {known} {self._state_key(kept.moment)}"

    def _state_key(self, moment: Moment) -> str:
        """A cache key for the state at a moment: the imports in force, and the number of other changes.

        A count is enough for those, since they are only ever appended.
        """
        imports = [one.id for one in in_force(self.imports, moment)]
        return f"{imports} {bisect_right(self._changes_made, moment)}"
