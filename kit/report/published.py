"""What the JSON of the queue, a check run, the payees and the tracker's updates has in common."""

from collections.abc import Sequence
from operator import attrgetter

import pydantic_core

from kit.decide.checklist import LINE_KEYS
from kit.views.payees import PayeeLine
from kit.views.tally import Held

_LINE_KEYS = [*LINE_KEYS, "name", "project", "expires_on"]


def checklist_lines(lines: Sequence[PayeeLine]) -> list[dict[str, object]]:
    return [dict(zip(_LINE_KEYS, values, strict=False)) for values in map(attrgetter(*_LINE_KEYS), lines)]


def money_list(held: Held) -> list[dict[str, object]]:
    return [{"amount_currency": currency, "amount": amount} for currency, amount in held.totals.items()]


def published(**content: object) -> bytes:
    return pydantic_core.to_json({"format": 1, **content}, indent=2, ensure_ascii=True) + b"\n"
