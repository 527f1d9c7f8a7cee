"""The data as a visitor sees it: judged under one policy, on one date, through one filter."""

from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

from kit.app.session.data import Data
from kit.decide.review import Review, review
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

    @property
    def filtered_by(self) -> str:
        return words.filters(self.filters, self.policy)

    @cached_property
    def baseline(self) -> Review:
        """The review that a preview is compared with: under the saved policy, on the default date."""
        data = self.data
        return review(data.portfolio_for(data.policy, data.now), data.policy, data.now)

    @property
    def is_preview(self) -> bool:
        return self.policy != self.data.policy

    @property
    def preview_changes(self) -> list[str]:
        """How this differs from the saved policy and the default date, in words."""
        other_date = [f"judged on {words.judged(self.as_of)}"] * (self.as_of != self.data.now)
        return [*describe_changes(self.data.policy, self.policy), *other_date]
