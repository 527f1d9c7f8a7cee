"""What an item and a payment are called on screen."""

from collections.abc import Mapping
from datetime import date, timedelta
from typing import Any

from kit.decide.review import Review
from kit.decide.windows import class_keys
from kit.domain.columns import values_at
from kit.domain.formatting import day
from kit.domain.plain_values import python_rows
from kit.domain.requirement import SUPPLIERS_WAIVER, Period
from kit.link.portfolio import REQUIREMENT, Portfolio, Positions
from kit.policy import Policy
from kit.reasons.trade_words import part_labels
from kit.text.periods import parse_period

Values = Mapping[str, Any]

NAMED_BY = ["item_ref", *REQUIREMENT]  # the columns of an item, a checklist's line or a log entry
_MONTHS_OFFERED = 24


def item_name(policy: Policy, item: Values) -> str:
    """As in "Conditional waiver (Oct 2026)". An item's own reference comes first: "CI-4 · Bond rider"."""
    period = period_of(item["period"])
    written = period.label if period else item["period"]
    return _with_reference(item, _label(policy, item) + (f" ({written})" if written else ""))


def requirement_label(policy: Policy, item_class: str, part: str | None, supplier: str | None) -> str:
    if supplier and part == SUPPLIERS_WAIVER:
        return f"Waiver from {supplier}"
    label = part_labels().get(part, part) if part else policy.class_label(item_class)
    return f"{label}, {supplier}" if supplier else label


def period_of(column: str | None) -> Period | None:
    """A table's `period` is a month or a day in ISO form, or else words that are neither."""
    return parse_period(column, date.today()) if column and column[:4].isdecimal() else None


def months_around(month: str) -> dict[str, str]:
    """The months to choose among, in words: from three after this one, back for two years."""
    months = [Period.month_of(date.fromisoformat(f"{month}-01") + timedelta(93))]
    while len(months) < _MONTHS_OFFERED:
        months.append(months[-1].month_before)
    return {str(one): one.in_words for one in months}


def cited_names(review: Review, rows: Positions) -> list[str]:
    """For positions in `Review.checks`."""
    cited, items = review.checks.take(rows), review.portfolio.items
    items = items.assign(item_class=class_keys(items, review.policy))
    named = cited[["item_ref"]].assign(
        **{name: values_at(items[name], cited["item"]) for name in REQUIREMENT}
    )
    asked_for = python_rows(review.portfolio.citations[NAMED_BY].take(cited["citation"].to_numpy()))
    return [
        item_name(review.policy, item if is_on_file else asked)
        for item, asked, is_on_file in zip(python_rows(named), asked_for, cited["item"].notna(), strict=True)
    ]


def other_paperwork(portfolio: Portfolio) -> list[str]:
    """What the office tracks, or its holds name, beside the policy's requirements."""
    return sorted(portfolio.items.loc[portfolio.items["is_paperwork"], "item_class"].unique())


def payment_name(payment: Values) -> str:
    """Its reference, which tells an invoice's retainage line from its progress line. Empty if it has none."""
    reference: str = payment["application_ref"] or ""
    return f"{reference} (retainage)" if reference and payment["is_retainage"] else reference


def _label(policy: Policy, item: Values) -> str:
    if not item["item_class"]:
        return ""
    return requirement_label(policy, item["item_class"], item["part"], item["supplier"])


def _with_reference(item: Values, label: str) -> str:
    reference: str = item["item_ref"] or ""
    if not (item_class := item["item_class"]):
        return reference
    # An item with no reference of its own is given one from its class, with "-2" for a second.
    first, _, number = reference.rpartition("-")
    if not number.isdecimal() or reference == item_class:
        first, number = reference, ""
    if first == item_class or first.startswith(f"{item_class} ("):
        return f"{label}-{number}" if number else label
    return f"{reference} · {label}"


def lapse(last_day: date, is_cancelled: bool) -> str:
    return f"cancelled from {day(last_day + timedelta(1))}" if is_cancelled else f"expired on {day(last_day)}"
