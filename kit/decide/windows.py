"""The policy's window for each cited row."""

from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd

from kit.domain.columns import Bools, Ints
from kit.domain.grouping import per_combination, per_value
from kit.domain.names import name_key
from kit.link.items.values import ItemValues
from kit.link.portfolio import Portfolio
from kit.policy import Policy


class Windows(NamedTuple):
    days: Ints  # meaningless where the class or regime is unknown
    class_unknown: Bools
    regime_unknown: Bools


def windows(portfolio: Portfolio, policy: Policy, cited: ItemValues) -> Windows:
    regimes = portfolio.payments["verification_regime"]
    classes = _keys_by_code(portfolio.items["item_class"], policy.class_names())
    regime_keys = _keys_by_code(regimes, policy.regime_names())
    # Each pair of a class and a regime is looked up once.
    pairs = [
        (policy.window(item_class, regime) if item_class and regime else 0, not item_class, not regime)
        for item_class, regime in product(classes, regime_keys)
    ]
    regime_code = regimes.cat.codes.to_numpy().take(cited.payment).astype(np.intp) + 1
    pair = cited.class_code * len(regime_keys) + regime_code
    days, class_unknown, regime_unknown = (np.array(values).take(pair) for values in zip(*pairs, strict=True))
    is_paperwork = cited.is_paperwork & class_unknown  # it has one window on every type of project
    days = np.where(is_paperwork, policy.paperwork_window_days, days)
    return Windows(days, class_unknown & ~is_paperwork, regime_unknown & ~is_paperwork)


def not_in_policy(portfolio: Portfolio, policy: Policy) -> Bools:
    """For each needed line: whether the policy lacks its item's class."""
    keys = _keys_by_code(portfolio.items["item_class"], policy.class_names())
    lacking = np.array([key is None for key in keys]).take(portfolio.needed_values.class_code)
    return np.asarray(lacking & ~portfolio.needed_values.is_paperwork)


def class_keys(items: pd.DataFrame, policy: Policy) -> "pd.Series[str]":
    """Each item's class as the policy's key. Other paperwork keeps its own words, and any other is null."""
    known = policy.class_names()

    def key(name: str | None, is_paperwork: bool) -> str | None:
        return name and known.get(name_key(name), name if is_paperwork else None)

    return per_combination(items, ["item_class", "is_paperwork"], key, "category")


def policy_keys(names: "pd.Series[str]", known: dict[str, str]) -> "pd.Series[str]":
    """A column of classes or regimes as the policy's keys; null where it has no such name."""
    return per_value(names, lambda name: known.get(name_key(name)), "category")


def _keys_by_code(names: "pd.Series[str]", known: dict[str, str]) -> list[str | None]:
    """The policy's key for no name at all, and then for each of the column's categories."""
    return [None, *(known.get(name_key(name)) for name in names.cat.categories.tolist())]
