"""The worklist's sections. Each held payment is in exactly one, which is its verdict on every screen."""

from typing import Literal

import numpy as np
import pandas as pd

from kit.decide.review import Review
from kit.decide.terms import GROUPS, Group
from kit.domain.masks import is_true

Section = Literal["nothing_open"] | Group

SECTIONS: tuple[Section, ...] = ("nothing_open", *GROUPS)


def sections(review: Review) -> "pd.Categorical[str]":
    """Each payment's section; null where it is not held."""
    group = review.verdicts["group"].cat.codes.to_numpy()
    codes = np.select([is_true(review.verdicts["nothing_open"]), group < 0], [0, -1], group + 1)
    return pd.Categorical.from_codes(codes, pd.Index(SECTIONS))
