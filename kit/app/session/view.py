"""The data as a visitor sees it: judged under one policy, on one date, through one filter."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property

from kit.app.session.data import Data
from kit.decide.review import Review, review
from kit.domain.entries import Entry
from kit.domain.problems import Problem
from kit.link.portfolio import Portfolio
from kit.policy import Policy
from kit.policy.changes import describe_changes
from kit.views import words
from kit.views.worklist import Filters, select


@dataclass(frozen=True)
class View:
    data: Data
    policy: Policy  # with any unsaved changes
    as_of: date
    filters: Filters = field(default_factory=Filters)

    @property
    def portfolio(self) -> Portfolio:
        return self.review.portfolio

    @cached_property
    def review(self) -> Review:
        """Of every payment, whatever the filter."""
        return review(self.data.portfolio_for(self.policy, self.as_of), self.policy, self.as_of)

    @cached_property
    def shown(self) -> Review:
        """Of the payments that pass the filter."""
        return self.review.take(select(self.review, self.filters)) if self.filtered_by else self.review

    @property
    def problems(self) -> list[Problem]:
        """Those of the payments that pass the filter, and those that concern no payment."""
        if not self.filtered_by:
            return self.review.problems
        ids = set(self.shown.portfolio.payments["id"].tolist())
        return [one for one in self.review.problems if not one.payments or not ids.isdisjoint(one.payments)]

    def entries_shown(self, log: Sequence[Entry]) -> Sequence[Entry]:
        """Those on the payments that pass the filter, and those that name its projects and payees."""
        if not self.filtered_by:
            return log
        on_payment, filters = self.portfolio.entries, self.filters
        ids = {
            one.id for id_ in self.shown.portfolio.payments["id"].tolist() for one in on_payment.get(id_, ())
        }
        # A payment that was paid is no longer there to be filtered.
        if not words.filters(replace(filters, projects=(), payees=()), self.policy):
            ids |= {
                one.id
                for one in log
                if (not filters.projects or one.project in filters.projects)
                and (not filters.payees or one.payee_name in filters.payees)
            }
        return [one for one in log if one.id in ids or one.withdraws in ids]

    @property
    def filtered_by(self) -> str:
        return words.filters(self.filters, self.policy)

    def as_saved(self) -> "View":
        """Under the saved policy, on the default date, with no filter. A preview is never acted on."""
        return View(self.data, self.data.policy, self.data.now)

    @cached_property
    def baseline(self) -> Review:
        """The review that a preview is compared with: under the saved policy, on the default date."""
        return self.as_saved().review

    @property
    def is_preview(self) -> bool:
        return self.policy != self.data.policy

    @property
    def preview_changes(self) -> list[str]:
        """How this differs from the saved policy and the default date, in words."""
        other_date = [f"judged on {words.judged(self.as_of)}"] if self.as_of != self.data.now else []
        return [*describe_changes(self.data.policy, self.policy), *other_date]
