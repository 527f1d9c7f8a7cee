"""One column of a table, dictionary-encoded so that each distinct text is parsed only once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import numpy.typing as npt
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from kit.domain.columns import categories
from kit.domain.masks import marked
from kit.read.tables.arrays import BLANK, Ints, Mask, nearest_above

_ONLY_BLANK = pa.array([""])
_DITTO = r"""^(["”“〃]|''|(" )+"|ditto|same as above)$"""
_TIME_OF_DAY = r"^([\d/-]{8,10})[T ]([01]?\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d+)?)?Z?$"


@dataclass(frozen=True, eq=False)
class Column:
    header: str
    words: pa.Array  # the distinct texts, with their white space tidied
    codes: npt.NDArray[np.integer]  # each row's position in `words`

    @classmethod
    def of(cls, header: str, cells: pa.ChunkedArray, line_break: str = " ") -> Self:
        encoded = cells.combine_chunks().dictionary_encode()
        column = cls(header, encoded.dictionary, encoded.indices.to_numpy())
        return column.reworded(_tidy(column.words, line_break))

    @classmethod
    def of_texts(cls, texts: Sequence[str], header: str = "") -> Self:
        return cls.of(header, pa.chunked_array([texts], pa.string()))

    @classmethod
    def blanks(cls, length: int, header: str = "") -> Self:
        return cls(header, _ONLY_BLANK, np.zeros(length, np.intp))

    def reworded(self, words: pa.Array) -> Self:
        """The column with `words` in place of its own, one for one. Equal ones are merged."""
        if words.equals(self.words):
            return self
        encoded = words.dictionary_encode()
        return type(self)(self.header, encoded.dictionary, encoded.indices.to_numpy()[self.codes])

    def rewritten(self, rewrite: Callable[[str], str]) -> Self:
        return self.replaced([rewrite(text) for text in self.texts])

    def replaced(self, texts: Sequence[str]) -> Self:
        return self.reworded(pa.array(texts, pa.string()))

    def filled_from(self, other: Self) -> Self:
        """The column with the other's cells in its blanks."""
        return self._of_cells(pc.if_else(self.blank, other._cells, self._cells))

    def only(self, rows: Mask) -> Self:
        """The column, blank in the other rows."""
        return self._of_cells(pc.if_else(rows, self._cells, ""))

    def joined(self, other: Self, separator: str) -> Self:
        """Each cell followed by the other column's, unless that is blank or the same."""
        same = np.asarray(pc.equal(self._cells, other._cells), bool)
        both = pc.binary_join_element_wise(self._cells, other._cells, separator)
        cells = pc.if_else(self.blank | other.blank | same, self._cells, both)
        return self._of_cells(cells).filled_from(other)

    @property
    def _cells(self) -> pa.Array:
        return self.words.take(self.codes).cast(pa.string())

    def _of_cells(self, cells: pa.Array) -> Self:
        encoded = cells.dictionary_encode()
        return type(self)(self.header, encoded.dictionary, encoded.indices.to_numpy())

    def without(self, texts: Sequence[str]) -> Self:
        """The column with these texts made blank."""
        unwanted = pc.is_in(self.words, pa.array(texts, pa.string()))
        return self.reworded(pc.if_else(unwanted, "", self.words)) if unwanted.true_count else self

    def without_dittos(self) -> Self:
        is_ditto = self.matches(_DITTO)
        return self.take(nearest_above(~is_ditto)) if is_ditto.any() else self

    def without_point_zero(self) -> Self:
        """Turns 1181.0 back into 1181, if an export has written every reference as a number."""
        if pc.ends_with(self.words, ".0").true_count < len(self.words) - self.blank.any():
            return self
        return self.reworded(pc.replace_substring_regex(self.words, r"^(\d+)\.0$", r"\1"))

    @cached_property
    def without_times(self) -> Self:
        """Times of day would make every cell of a column of dates distinct."""
        return self.reworded(pc.replace_substring_regex(self.words, _TIME_OF_DAY, r"\1"))

    def take(self, rows: npt.NDArray[np.integer]) -> Self:
        """Only these rows. Texts that they do not use are dropped, so that a total's is never parsed."""
        codes = self.codes.take(rows)
        is_used = marked(codes, len(self.words))
        return type(self)(self.header, self.words.filter(is_used), (np.cumsum(is_used) - 1)[codes])

    @cached_property
    def texts(self) -> list[str]:
        return list(self.words.to_pylist())

    def text(self, row: int) -> str:
        return self.texts[int(self.codes[row])]

    def texts_at(self, rows: Ints) -> list[str]:
        return list(self.words.take(self.codes[rows]).to_pylist())

    @cached_property
    def first_rows(self) -> Ints:
        """The first row that has each word."""
        first = np.zeros(len(self.words), np.int64)
        first[self.codes[::-1]] = np.arange(len(self.codes))[::-1]
        return first

    @cached_property
    def blank(self) -> Mask:
        return self.equals("")

    def equals(self, text: str) -> Mask:
        return np.asarray(self.codes == self.words.index(text).as_py())

    def is_any(self, texts: Sequence[str]) -> Mask:
        return self._rows_of(pc.is_in(self.words, pa.array(texts, pa.string())))

    @cached_property
    def has_letters(self) -> bool:
        return bool(self._search("[a-z]").true_count)

    def matches(self, pattern: str) -> Mask:
        return self._rows_of(self._search(pattern))

    def matching(self, pattern: str) -> list[str]:
        """The distinct texts that match."""
        return list(self.words.filter(self._search(pattern)).to_pylist())

    def where(self, test: Callable[[str], object]) -> Mask:
        """The rows whose text passes the test."""
        return self._rows_of([bool(test(text)) for text in self.texts])

    def _search(self, pattern: str) -> pa.BooleanArray:
        return pc.match_substring_regex(self.words, pattern, ignore_case=True)

    def _rows_of(self, is_wanted: pa.BooleanArray | list[bool]) -> Mask:
        return np.asarray(is_wanted, bool).take(self.codes)

    def per_row(self, per_word: Any) -> Ints:
        """Expands a value for each distinct text into a value for each row."""
        return np.asarray(per_word, np.int64).take(self.codes)

    def keys(self, key: Callable[[str], str]) -> Ints:
        """A number for each distinct key, or BLANK."""
        return np.where(self.blank, BLANK, self.rewritten(key).codes.astype(np.int64))

    def categorical(self) -> "pd.Categorical[Any]":
        """Null where it is blank."""
        order = pc.sort_indices(self.words).to_numpy()
        order = order[marked(self.codes[~self.blank], len(order))[order]]
        places = np.full(len(self.words), -1)
        places[order] = np.arange(len(order))
        return pd.Categorical.from_codes(
            places[self.codes], dtype=categories(self.words.take(order).to_pylist()), validate=False
        )

    def objects(self) -> npt.NDArray[np.object_]:
        """Each row's text, or None."""
        return np.take(np.array([text or None for text in self.texts], object), self.codes)

    def strings(self) -> "pd.Series[str]":
        return pd.Series(self.words.take(pa.array(self.codes, mask=self.blank)), dtype="str")


def _tidy(words: pa.Array, line_break: str) -> pa.Array:
    if not pc.match_substring_regex(words, r"[^ -~]|^[ =]| $|  ").true_count:
        return words
    for pattern, replacement in (
        (r"[^\P{Cf}\x{200c}\x{200d}]", ""),  # invisible marks, but not the joiners that scripts need
        (r'^="(.*)"$', r"\1"),  # how exports keep Excel from changing a value
        (r"(\S)\s*[\r\n]\s*(\S)", rf"\1{line_break}\2"),
        (r"[\s\pZ]+", " "),
    ):
        words = pc.replace_substring_regex(words, pattern, replacement)
    return pc.ascii_trim_whitespace(pc.utf8_normalize(words, "NFC"))
