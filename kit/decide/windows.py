"""The policy's window for each cited row."""

from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd

from kit.domain.names import name_key
from kit.domain.tables import Bools, Ints, per_value, values_at
from kit.link.portfolio import Portfolio
from kit.policy import Policy


class Windows(NamedTuple):
    days: Ints  # meaningless where the class or regime is unknown
    class_unknown: Bools
    regime_unknown: Bools


def windows(portfolio: Portfolio, policy: Policy, cited: pd.DataFrame) -> Windows:
    classes = policy_keys(portfolio.items["item_class"], policy.class_names())
    regimes = policy_keys(portfolio.payments["verification_regime"], policy.regime_names())
    of_class = values_at(classes, cited["item"]).cat.codes.to_numpy()
    of_regime = regimes.cat.codes.to_numpy()[cited["payment"]]
    # The extra row and column are for the code -1, which an unknown class or regime has.
    days = np.zeros((len(classes.cat.categories) + 1, len(regimes.cat.categories) + 1), np.int64)
    for (row, item_class), (column, regime) in product(
        enumerate(classes.cat.categories), enumerate(regimes.cat.categories)
    ):
        days[row, column] = policy.window(item_class, regime)
    return Windows(days[of_class, of_regime], of_class < 0, of_regime < 0)


def policy_keys(names: "pd.Series[str]", known: dict[str, str]) -> "pd.Series[str]":
    """A column of classes or regimes as the policy's keys; null where it has no such name."""
    return per_value(names, lambda name: known.get(name_key(name)), "category")
