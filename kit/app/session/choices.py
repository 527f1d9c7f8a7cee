"""The date, filters and policy changes that a visitor has chosen, and how the URL stores them."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Self

from kit.app.session.unsaved import store_policy, stored_policy
from kit.policy import MAX_WINDOW_DAYS, Policy
from kit.policy.changes import merged, named_as_changed, with_trials
from kit.views.worklist import Filters

FIRST_DAY, LAST_DAY = date(1970, 1, 1), date(2099, 12, 31)
# The filter for each URL parameter. Plain "project" and "payee" are taken: they identify a payment.
_FILTERS = {
    "only_project": "projects",
    "only_manager": "managers",
    "only_payee": "payees",
    "only_requirement": "classes",
    "only_action": "actions",
}


@dataclass
class Choices:
    day: date | None = None  # None for the data's usual date
    windows: dict[tuple[str, str | None], int] = field(default_factory=dict)  # on trial, by class and regime
    edited: Policy | None = None  # not saved yet
    filters: Filters = field(default_factory=Filters)
    # These are part of the keys of the policy editor's widgets and the filter's, so raising one resets them.
    edits: int = 0
    clearings: int = 0
    seen: Policy | None = None  # the saved policy that the changes were made to
    is_overtaken: bool = False  # someone has just saved a change to something that is changed here too

    @classmethod
    def from_address(cls, query: Mapping[str, Sequence[str]]) -> Self:
        """An invalid parameter is ignored."""
        choices = cls(
            edited=stored_policy(query.get("edit", ())), seen=stored_policy(query.get("edit_of", ()))
        )
        for text in query.get("on", ()):
            with suppress(ValueError):
                choices.day = min(max(date.fromisoformat(text), FIRST_DAY), LAST_DAY)
        for window in query.get("window", ()):
            name, _, days = window.rpartition("=")
            regime, _, item_class = name.rpartition(":")
            if days.isdecimal() and len(days) < 9 and int(days) <= MAX_WINDOW_DAYS:
                choices.windows[item_class, regime or None] = int(days)
        chosen = {own: tuple(query.get(name, ())) for name, own in _FILTERS.items()}
        choices.filters = Filters(**chosen, search=" ".join(query.get("search", ())))  # type: ignore[arg-type]
        return choices

    def address(self) -> dict[str, list[str]]:
        query = {
            "on": [self.day.isoformat()] if self.day else [],
            "window": [
                f"{regime}:{item_class}={days}" if regime else f"{item_class}={days}"
                for (item_class, regime), days in self.windows.items()
            ],
            "edit": store_policy(self.edited),
            "edit_of": store_policy(self.edited and self.seen),
            "search": [self.filters.search] if self.filters.search else [],
            **{name: list(getattr(self.filters, own)) for name, own in _FILTERS.items()},
        }
        return {name: values for name, values in query.items() if values}

    def filter_by(self, name: str, value: object) -> None:
        self.filters = replace(self.filters, **{name: value})  # type: ignore[arg-type]

    def clear_filters(self) -> None:
        self.filters, self.clearings = Filters(), self.clearings + 1

    def follow(self, saved: Policy) -> None:
        """Carries the changes over to a policy that was saved elsewhere, so that Save undoes none of it."""
        seen, self.seen, self.is_overtaken = self.seen, saved, False
        if seen is None or seen == saved:
            return
        _, self.is_overtaken = merged(seen, self.unsaved_policy(seen), saved)
        self.edited = self.edited and merged(seen, self.edited, saved)[0]
        self.edits += 1

    def try_window(self, item_class: str, regime: str | None, days: int | None) -> None:
        """With no days, the trial is over."""
        self.windows.pop((item_class, regime), None)
        self.windows |= {} if days is None else {(item_class, regime): days}
        self.edits += 1

    def unsaved_policy(self, saved: Policy) -> Policy:
        """What Save would keep."""
        return with_trials(self.edited or saved, self.windows)

    def trial_policy(self, saved: Policy) -> Policy:
        """The unsaved policy, renamed so that no export can pass it off as the saved one."""
        return named_as_changed(saved, self.unsaved_policy(saved))

    def edit(self, policy: Policy | None, *, is_shown: bool = False) -> None:
        """The edit was made to the policy as shown, so it already has the trial windows.

        The editor's widgets are kept if they show the edit already, since the visitor may still be typing.
        """
        self.edited, self.windows, self.edits = policy, {}, self.edits + (not is_shown)

    def reset(self) -> None:
        self.day = None
        self.edit(None)
