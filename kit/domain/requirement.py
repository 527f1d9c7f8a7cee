"""The key of a requirement: what is owed, for which period, and by which supplier."""

import calendar
from datetime import date, timedelta
from functools import cache, cached_property
from typing import NamedTuple, final

from kit.domain.formatting import day

# For each kind of waiver that may be required, the kinds that serve for it.
SERVED_BY = {
    "conditional": {"conditional", "unconditional", "conditional_final", "unconditional_final"},
    "unconditional": {"unconditional", "unconditional_final"},
    "conditional_final": {"conditional_final", "unconditional_final"},
    "unconditional_final": {"unconditional_final"},
    "final": {"final", "conditional_final", "unconditional_final"},
}
WAIVER = "lien_waiver_prior_cycle"
MAIN_COVERAGE = "general_liability"  # what plain "insurance" must include
EARLIEST_CUT_OFF = 20  # many offices close each month's billing on the 20th or the 25th
SUPPLIERS_WAIVER = "lower_tier"


class _Span(NamedTuple):
    end: date
    is_month: bool


@final
class Period(_Span):
    """A month, or else a week or a draw by its last day."""

    written = ""  # as a file or a person wrote it; no part of what makes two periods equal

    @staticmethod
    @cache
    def month_of(when: date) -> "Period":
        return Period(when.replace(day=calendar.monthrange(when.year, when.month)[1]), is_month=True)

    def as_written(self, text: str) -> "Period":
        period = Period(*self)
        period.written = text
        return period

    def __str__(self) -> str:
        return self._iso

    @cached_property
    def _iso(self) -> str:
        return f"{self.end:%Y-%m}" if self.is_month else self.end.isoformat()

    @cached_property
    def month(self) -> "Period":
        return self.month_of(self.end)

    @cached_property
    def month_before(self) -> "Period":
        return self.month_of(self.end.replace(day=1) - timedelta(1))

    @property
    def in_words(self) -> str:
        return f"{self.end:%B %Y}" if self.is_month else f"the week ending {day(self.end)}"

    @property
    def label(self) -> str:
        return f"{self.end:%b %Y}" if self.is_month else f"to {day(self.end)}"

    def overlaps(self, other: "Period") -> bool:
        """The same period, or a day and the month that it falls in."""
        return self.end == other.end or (self.is_month != other.is_month and self.month == other.month)


class Requirement(NamedTuple):
    item_class: str  # a key of the policy, or else other paperwork in the office's own words
    part: str | None = None
    period: Period | None = None
    supplier: str | None = None

    @property
    def key(self) -> str:
        """Its class or part, as a policy or a mapping names it."""
        return self.part or self.item_class

    @property
    def kind(self) -> "Requirement":
        """Without its period and supplier."""
        return Requirement(self.item_class, self.part)

    @property
    def answer(self) -> str:
        """As a mapping's `reasons` keeps it: "conditional Oct", or "lower_tier from Keel Lumber"."""
        period = self.period and (self.period.written or str(self.period))
        return " ".join(filter(None, [self.key, period, self.supplier and f"from {self.supplier}"]))

    @property
    def reference(self) -> str:
        return reference_of(self.item_class, self.part, self.period and str(self.period), self.supplier)

    @property
    def columns(self) -> dict[str, str | None]:
        """As the tables and the log keep it."""
        return {
            "item_class": self.item_class or None,
            "part": self.part,
            "period": self.period and str(self.period),
            "supplier": self.supplier,
        }

    def for_period(self, period: Period | None) -> "Requirement":
        return Requirement(self.item_class, self.part, period, self.supplier)


def reference_of(item_class: str | None, *within: str | None) -> str:
    """The `item_ref` of an item with no reference of its own, from its class, part, period and supplier."""
    details = ", ".join(filter(None, within))
    return (item_class or "item") + (f" ({details})" if details else "")
