"""The worklist's sections. Each held payment is in exactly one, which is its verdict on every screen."""

from typing import Literal

import numpy as np
import pandas as pd

from kit.decide.review import Review
from kit.decide.terms import GROUPS, Group
from kit.domain.masks import is_true
from kit.views.holds import release_recorded

Section = Literal["nothing_open", "release_recorded"] | Group

SECTIONS: tuple[Section, ...] = ("nothing_open", *GROUPS, "release_recorded")


def sections(review: Review) -> "pd.Categorical[str]":
    """Each payment's section; null where it is not held."""
    group = review.verdicts["group"].cat.codes.to_numpy()
    nothing_open = is_true(review.verdicts["nothing_open"])
    # A release of a payment with something open must not hide that, so the payment keeps its section.
    is_decided = nothing_open & release_recorded(review.portfolio) & (review.as_of != "hold")
    codes = np.select([is_decided, nothing_open, group < 0], [len(SECTIONS) - 1, 0, -1], group + 1)
    return pd.Categorical.from_codes(codes, pd.Index(SECTIONS))
