"""What would change with another re-check window."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from kit.decide.review import Review, review
from kit.decide.windows import policy_keys
from kit.domain.columns import Ints, values_at
from kit.domain.masks import is_true, marked
from kit.domain.plain_values import python_tuples
from kit.policy import MAX_WINDOW_DAYS
from kit.views import words
from kit.views.names import cited_names
from kit.views.sections import sections
from kit.views.tally import Held, tally
from kit.views.worklist import in_order

_CURVE_POINTS = 40


class CurvePoint(NamedTuple):
    window_days: int
    no_current_reason: Held
    with_open_item: Held  # those of them that have an uncited open item


def changed_payments(before: Review, after: Review) -> Ints:
    """Of two reviews of the same payments: the held ones whose verdict, or a cited row's, differs."""
    was, now = (
        one.checks[["payment", "citation"]].assign(code=one.checks["freshness"].cat.codes)
        for one in (before, after)
    )
    if was["citation"].equals(now["citation"]) and was["payment"].equals(now["payment"]):
        payments = was.loc[was["code"] != now["code"], "payment"]
    else:
        rows = [one.checks[["payment", "item_ref", "freshness"]].drop_duplicates() for one in (before, after)]
        payments = pd.concat(rows).drop_duplicates(keep=False)["payment"]
    section = sections(after).codes
    changed = (marked(payments, len(section)) & (section >= 0)) | (sections(before).codes != section)
    order = in_order(after)
    return np.asarray(order[changed[order]])


def effect(before: Review, after: Review, changed: Ints) -> str:
    """What a preview does to the verdicts and the money. `changed` is from `changed_payments`."""
    moved = tally(after.portfolio, sections(before).codes != sections(after).codes)
    was, now = (tally(one.portfolio, one.verdicts["no_current_reason"]) for one in (before, after))
    if moved.payments:
        said = f"The verdict changes on {moved}."
    elif len(changed):
        said = f"A cited requirement changes on {tally(after.portfolio, changed)}."
    else:
        said = "No verdict changes."
    amount = f"still {now.money}" if was == now else f"{was.money} → {now.money}"
    return f"{said} {words.NO_CURRENT_REASON.words}: {amount}."


def earlier_verdicts(before: Review, after: Review) -> list[str]:
    """What each payment was, to go under what it becomes. Empty where that is no different."""
    reasons = zip(*(one.verdicts["no_current_reason"].tolist() for one in (before, after)), strict=True)
    return [
        f"Was: {old.words.lower()}"
        if old != new
        else f"Now has {'no' if lacks else 'a'} current reason" * (lacked != lacks)
        for old, new, (lacked, lacks) in zip(
            words.verdicts(before), words.verdicts(after), reasons, strict=True
        )
    ]


def changed_requirements(before: Review, after: Review) -> list[str]:
    """For each payment, as in "Certified payroll: check is out of date → still open"."""
    names = ["payment", "item_ref", "freshness"]
    known = {(at, item): freshness for at, item, freshness in python_tuples(before.checks[names])}
    changed: list[list[str]] = [[] for _ in range(len(after.portfolio))]
    for name, (at, item, now) in zip(
        cited_names(after, after.checks.index.tolist()), python_tuples(after.checks[names]), strict=True
    ):
        steps = [known[at, item], now] if (at, item) in known else [now]
        if steps != [now, now]:
            changed[at].append(f"{name}: {' → '.join(words.FRESHNESS[one].words.lower() for one in steps)}")
    return list(map("; ".join, changed))


def window_curve(base: Review, item_class: str, regime: str | None = None) -> list[CurvePoint]:
    """The worklist's headline against the length of one window, with the rest of the policy as it is."""
    points = []
    for days in _windows_to_try(base, item_class, base.policy.window(item_class, regime)):
        trial = review(base.portfolio, base.policy.with_window(item_class, days, regime), base.as_of)
        unfounded = trial.verdicts["no_current_reason"].to_numpy()
        open_item = unfounded & trial.verdicts["uncited_open_item"].to_numpy()
        points.append(CurvePoint(days, tally(base.portfolio, unfounded), tally(base.portfolio, open_item)))
    return points


def _windows_to_try(base: Review, item_class: str, present: int) -> list[int]:
    """The curve can step only where a window equals the age of some check, so those are the lengths tried."""
    portfolio = base.portfolio
    classes = policy_keys(portfolio.items["item_class"], base.policy.class_names())
    of_class = is_true(values_at(classes, base.checks["item"]) == item_class)
    counts_from = np.fmax(base.checks["checked_on"].to_numpy(), base.checks["lapsed_on"].to_numpy())
    ages = base.verdicts["judged_on"].to_numpy()[base.checks["payment"]] - counts_from
    days = np.unique(ages[of_class & ~np.isnat(ages)].astype("timedelta64[D]").astype(int))
    longest = min(max(3 * present, 30), MAX_WINDOW_DAYS)
    days = days[(days > 0) & (days < longest)]
    if len(days) > _CURVE_POINTS:
        days = days[np.linspace(0, len(days) - 1, _CURVE_POINTS).astype(int)]
    return sorted({0, present, longest, *days.tolist()})
