"""Finding payments by any word that a person would know them by."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from kit.decide.review import Review
from kit.domain.columns import Bools, values_at
from kit.domain.masks import marked
from kit.domain.names import name_key
from kit.reasons.trade_words import part_labels

_NAMES = ("payee_name", "payee_number", "project", "project_number", "manager", "subcontract", "source")


def matching(review: Review, search: str) -> Bools:
    """The payments that have every word in a name, a reference, their reason or a cited requirement."""
    payments, items = review.portfolio.payments, review.portfolio.items
    keep, classes = np.ones(len(payments), dtype=bool), review.policy.class_names()

    def class_names(name: str) -> str:
        key = classes.get(name_key(name))
        return " ".join([name, *(spelling for spelling, own in classes.items() if own == key)])

    for word in search.split():
        found = _contains(payments["application_ref"], word) | _contains(payments["reason_text"], word)
        for column in _NAMES:
            found |= _named(payments[column], word)
        of_item = _named(items["item_class"], word, class_names)
        of_item |= _named(items["part"], word, lambda part: part_labels().get(part, part))
        rows = values_at(pd.Series(of_item), review.checks["item"], False).to_numpy(bool)
        keep &= found | citing(review, rows | _contains(review.checks["item_ref"], word))
    return keep


def citing(review: Review, rows: Bools) -> Bools:
    """The payments that have any of these cited rows."""
    return marked(review.checks["payment"].to_numpy()[rows], len(review.portfolio))


def _contains(texts: "pd.Series[str]", word: str) -> Bools:
    return texts.str.contains(word, case=False, regex=False, na=False).to_numpy(bool, copy=True)


def _named(column: "pd.Series[str]", word: str, spelt: Callable[[str], str] = str) -> Bools:
    """Where a categorical column contains the word. `spelt` gives the text to search for each category."""
    key, names = name_key(word) or word, map(spelt, column.cat.categories)
    hits = np.array([*(key in name_key(name) or word in name for name in names), False])
    return np.asarray(hits[column.cat.codes.to_numpy()])
