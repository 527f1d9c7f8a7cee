"""A footnote belongs to the cells that end with its mark: "12/1/27*", and "* certificate not seen"."""

import re
from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from kit.formats.sheet import Annotation, Sheet

_MARKED = re.compile(r"(?P<before>[*†‡]*)[ =:]*(?P<text>.*?) ?(?P<after>[*†‡]*)", re.DOTALL)


def footnotes(sheet: Sheet) -> Iterator[Annotation]:
    cells = [
        (row, at, found)
        for at, column in enumerate(sheet.columns)
        for row in _marked_rows(column)
        if (found := _MARKED.fullmatch(column[row].as_py().strip()[:500]))
    ]
    texts = {one["before"]: one["text"] for _, _, one in cells if one["before"] and not one["after"]}
    for row, at, one in cells:
        if not one["before"] and (text := texts.get(one["after"])):
            yield Annotation(row, at, "Footnote", text)


def _marked_rows(column: pa.ChunkedArray) -> list[int]:
    texts = column.unique()
    marked = texts.filter(pc.match_substring_regex(texts, "[*†‡]"))
    return list(pc.indices_nonzero(pc.is_in(column, marked)).to_pylist()) if len(marked) else []
