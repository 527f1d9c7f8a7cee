"""What is done for a whole column at once gives the same as doing it for each value."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kit.domain.columns import DATE, LINE, as_text, categories, nulls
from kit.domain.masks import first_true
from kit.read.tables.column import Column


@pytest.mark.parametrize("pattern", ["^a$", "^$", r"a\s*1", r"^[^a]+$", r"\ba1\b"])
@given(st.lists(st.text("aA1 ", max_size=3)))
def test_searching_a_column(pattern, cells):
    found = Column.of_texts(cells).matches(pattern).tolist()
    assert found == [bool(re.search(pattern, " ".join(cell.split()), re.IGNORECASE)) for cell in cells]


@given(st.lists(st.lists(st.booleans(), min_size=3, max_size=3), min_size=1))
def test_first_true(rows):
    assert first_true(list(np.array(rows).T)).tolist() == [[*row, True].index(True) for row in rows]


@pytest.mark.parametrize(
    "dtype", ["str", DATE, LINE, "Int64", pd.Int64Dtype(), "boolean", categories(("a",))]
)
def test_a_column_of_nulls_has_its_type(dtype):
    pd.testing.assert_series_equal(pd.Series(nulls(2, dtype)), pd.Series([None, None], dtype=dtype))


@pytest.mark.parametrize("values", [["b", None, "a", "b"], [None], []])
def test_categories_as_text(values):
    texts = pd.Series(values, dtype="str")
    pd.testing.assert_series_equal(as_text(texts.astype("category")), texts)
