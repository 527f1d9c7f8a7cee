"""The review as JSON. Its names are a promise: they may be added to, never changed."""

import json
from collections import defaultdict
from dataclasses import asdict
from typing import Any

import pandas as pd

from kit.decide.details import item_details
from kit.decide.review import Review
from kit.tables import python_rows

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
]


def report(review: Review) -> dict[str, Any]:
    """Dates and amounts are still objects here."""
    items = _by_payment(item_details(review.portfolio, review.policy))
    rows = _by_payment(review.rows[["payment", *_ROW]])
    return {
        "format": 1,
        "as_of": review.as_of,
        "policy": review.policy.model_dump(mode="json", exclude_none=True),
        "payments": [
            payment | {"items": items[position], "rows": rows[position]}
            for position, payment in enumerate(python_rows(review.payments))
        ],
        "problems": [asdict(problem) for problem in review.problems],
    }


def to_json(review: Review) -> str:
    # Escaped to ASCII, so that no terminal and no code page can change it.
    return json.dumps(report(review), indent=2, default=str).replace("\x7f", "\\u007f") + "\n"


def _by_payment(frame: pd.DataFrame) -> defaultdict[int, list[dict[str, Any]]]:
    grouped = defaultdict(list)
    for row in python_rows(frame):
        grouped[row.pop("payment")].append(row)
    return grouped
