"""The review as JSON. Its keys are public: add new ones, but never rename or remove one."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import pandas as pd
import pydantic_core

from kit.decide.checklist import LINE_KEYS
from kit.decide.details import ITEM_KEYS, item_details
from kit.decide.review import Review
from kit.domain.entries import Entry
from kit.domain.plain_values import cents_to_decimal, python_rows
from kit.views.holds import part_releases, unpaid_releases

_ROWS_AT_A_TIME = 30_000  # fewer than other exports take, since each becomes a dictionary
_ROW = [
    "item_ref",
    "currency",
    "window_days",
    "refresh_due",
    "stopped_on",
    "days_ago",
    "action",
    "notes",
    "reason",
    "document",
]


def json_parts(review: Review) -> Iterator[bytes]:
    """One JSON object in pieces, so that a large review is never in memory all at once."""
    policy = review.policy.model_dump(exclude_none=True)
    yield _encode({"format": 1, "as_of": review.as_of, "policy": policy}).removesuffix(b"\n}")
    yield b',\n  "payments": ['
    for number, part in enumerate(review.parts(_ROWS_AT_A_TIME)):
        yield b"," * bool(number) + _encode(_payments(part), depth=1)[1:-1].rstrip()
    rest = {
        "problems": [problem.published for problem in review.problems],
        "tables": [
            {"source": table.source, "kind": table.kind, "dated": table.dated, "notes": table.notes}
            for table in review.portfolio.source_tables
        ],
    }
    yield b"\n  ]," + _encode(rest).removeprefix(b"{") + b"\n"


def to_json(review: Review) -> str:
    return b"".join(json_parts(review)).decode()


def _payments(review: Review) -> list[dict[str, Any]]:
    items = _by_payment(
        item_details(review.portfolio, review.policy, review.checks, review.verdicts)[["payment", *ITEM_KEYS]]
    )
    rows = _by_payment(review.rows[["payment", *_ROW]])
    lines = _by_payment(review.checklist[["payment", *LINE_KEYS]])
    notes = [[note._asdict() for note in own] for own in review.portfolio.notes_by_position]
    released, in_part = unpaid_releases(review.portfolio), part_releases(review.portfolio)
    return [
        payment
        | {
            "items": items[position],
            "rows": rows[position],
            "checklist": lines[position],
            "notes": notes[position],
            "releases": list(map(_release, released.get(position, ()))),
            "part_released": cents_to_decimal(in_part[position]) if position in in_part else None,
        }
        for position, payment in enumerate(python_rows(review.payments))
    ]


def _release(entry: Entry) -> dict[str, Any]:
    return {
        "entry": entry.id,
        "amount": None if entry.cents_to_pay is None else cents_to_decimal(entry.cents_to_pay),
        **{name: getattr(entry, name) for name in ("joint_payee", "recorded_by", "recorded_at")},
    }


def _encode(content: object, depth: int = 0) -> bytes:
    # Escaped to ASCII, so that no terminal and no code page can change it.
    return pydantic_core.to_json(content, indent=2, ensure_ascii=True).replace(b"\n", b"\n" + b"  " * depth)


def _by_payment(frame: pd.DataFrame) -> defaultdict[int, list[dict[str, Any]]]:
    grouped = defaultdict(list)
    for row in python_rows(frame):
        grouped[row.pop("payment")].append(row)
    return grouped
