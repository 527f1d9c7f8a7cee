"""One import's facts in the workspace: the tables as Parquet, and the rest as JSON, each with a checksum."""

import hashlib
import io
import sqlite3
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pydantic import BaseModel

from kit.domain import tables
from kit.domain.columns import values_at
from kit.domain.facts import TABLES, Facts, SourceTable
from kit.domain.problems import Problem, Question


class ChecksumError(Exception):
    """A part of an import is missing, or is not what was written."""


class _JsonParts(BaseModel):
    """The parts of `Facts` that are stored as JSON."""

    source_tables: tuple[SourceTable, ...]
    problems: tuple[Problem, ...]
    questions: tuple[Question, ...]


def store(connection: sqlite3.Connection, import_id: int, facts: Facts) -> None:
    parts = {name: parquet_of(getattr(facts, name)) for name in TABLES}
    remarks = _JsonParts(
        source_tables=facts.source_tables, problems=facts.problems, questions=facts.questions
    )
    parts["remarks"] = remarks.model_dump_json().encode()
    store_parts(connection, import_id, parts)


def store_parts(connection: sqlite3.Connection, import_id: int, parts: Mapping[str, bytes]) -> None:
    rows = ((import_id, name, hashlib.sha256(part).hexdigest(), part) for name, part in parts.items())
    connection.executemany("REPLACE INTO import_parts VALUES (?, ?, ?, ?)", rows)


def load(connection: sqlite3.Connection, import_id: int) -> Facts:
    """A column that a later release adds is simply empty in an earlier import."""
    parts = checked_parts(connection, import_id, [*TABLES, "remarks"])
    frames = {name: _table(schema, parts[name]) for name, schema in TABLES.items()}
    return Facts(**frames, **dict(_JsonParts.model_validate_json(parts["remarks"])))  # type: ignore[arg-type]


def checked_parts(connection: sqlite3.Connection, import_id: int, names: Sequence[str]) -> dict[str, bytes]:
    wanted = f"import_id = ? AND name IN ({', '.join('?' * len(names))})"
    rows = connection.execute(
        f"SELECT name, sha256, parquet FROM import_parts WHERE {wanted}", [import_id, *names]
    )
    parts = {name: part for name, sha256, part in rows if hashlib.sha256(part).hexdigest() == sha256}
    if missing := [name for name in names if name not in parts]:
        raise ChecksumError(f"the {missing[0]} of import {import_id} fail their checksum")
    return parts


def _table(schema: tables.Schema, parquet: bytes) -> pd.DataFrame:
    has_rows = pq.read_metadata(pa.BufferReader(parquet)).num_rows
    return tables.conformed(schema, frame_of(parquet)) if has_rows else tables.empty(schema)


def frame_of(parquet: bytes) -> pd.DataFrame:
    frame: pd.DataFrame = _read(parquet).to_pandas(use_threads=False)
    return frame


def rows_with(parquet: bytes, column: str, value: str) -> list[dict[str, Any]]:
    """The rows that have this value, as plain values: dates for timestamps."""
    table = _read(parquet)
    return [
        {name: one.date() if isinstance(one, datetime) else one for name, one in row.items()}
        for row in table.filter(pc.equal(table[column], value)).to_pylist()
    ]


def _read(parquet: bytes) -> pa.Table:
    return pq.ParquetFile(pa.BufferReader(parquet)).read(use_threads=False)


def same_content(one: Facts, other: Facts) -> bool:
    """Whether two exports say the same, whatever their files are called and wherever their rows fall."""
    return all(map(np.array_equal, _sorted_hashes(one), _sorted_hashes(other)))


def _sorted_hashes(facts: Facts) -> list[npt.NDArray[np.uint64]]:
    """A hash of each row of each table. A row refers to its hold by the hold's hash, not its position."""

    def hashes(frame: pd.DataFrame) -> "pd.Series[int]":
        said = frame[[name for name in frame.columns if not name.endswith(("line", "source"))]]
        return pd.util.hash_pandas_object(said, index=False)

    holds = hashes(facts.holds).astype("UInt64")
    under_holds = (
        frame.assign(hold=values_at(holds, frame["hold"])) for frame in (facts.reasons, facts.items)
    )
    return [
        np.sort(np.asarray(rows, np.uint64))
        for rows in (holds, *map(hashes, (*under_holds, facts.receipts, facts.jobs, facts.notes)))
    ]


def parquet_of(frame: pd.DataFrame) -> bytes:
    content = io.BytesIO()
    pq.write_table(pa.Table.from_pandas(frame, preserve_index=False), content, compression="zstd")
    return content.getvalue()
