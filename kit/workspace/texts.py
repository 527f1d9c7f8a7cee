"""The sources' lines within an import. They are its largest part, so they are handled a page at a time."""

import io
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

_SCHEMA = pa.schema({"source": pa.string(), "position": pa.int32(), "text": pa.large_string()})
_PAGE = 5_000


def pack_texts(texts: Mapping[str, Sequence[str]]) -> bytes:
    rows = ((source, at, text) for source, lines in texts.items() for at, text in enumerate(lines))
    content = io.BytesIO()
    with pq.ParquetWriter(content, _SCHEMA, compression="zstd") as writer:
        while page := list(islice(rows, _PAGE)):
            writer.write_table(pa.table(list(map(list, zip(*page, strict=True))), schema=_SCHEMA))
    return content.getvalue()


class StoredTexts(Mapping[str, Sequence[str]]):
    def __init__(self, content: bytes) -> None:
        self._content = pa.py_buffer(content)
        self.page = lru_cache(maxsize=8)(self._page)

    @cached_property
    def _lengths(self) -> dict[str, int]:
        places = pq.read_table(self._content, columns=["source", "position"])
        counts = places.group_by("source", use_threads=False).aggregate([("position", "count")])
        return {row["source"]: row["position_count"] for row in counts.to_pylist()}

    def _page(self, source: str, number: int) -> list[str]:
        within = [("position", ">=", number * _PAGE), ("position", "<", (number + 1) * _PAGE)]
        table = pq.read_table(self._content, columns=["text"], filters=[("source", "=", source), *within])
        return list(table["text"].to_pylist())

    def __getitem__(self, source: str) -> Sequence[str]:
        return _StoredLines(self, source, self._lengths[source])

    def __iter__(self) -> Iterator[str]:
        return iter(self._lengths)

    def __len__(self) -> int:
        return len(self._lengths)


class _StoredLines(Sequence[str]):
    def __init__(self, texts: StoredTexts, source: str, length: int) -> None:
        self._texts, self._source, self._positions = texts, source, range(length)

    def __len__(self) -> int:
        return len(self._positions)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[at] for at in self._positions[index]]
        number, at = divmod(self._positions[index], _PAGE)
        return self._texts.page(self._source, number)[at]
