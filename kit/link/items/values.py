"""Items' values as plain arrays, one entry for each citation or line: what the rule works on."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from kit.domain.columns import NO_DATE, Bools, Dates, Ints
from kit.domain.masks import among

_FLAGS = ("satisfied", "waived", "expired", "awaiting_review", "not_received", "deficient")


@dataclass(frozen=True)
class ItemValues:
    """Nothing here depends on a policy or a judging date. With no item on file, all is false or no date."""

    payment: Ints
    on_file: Bools
    class_code: Ints  # its class's position among the items' categories, counted from 1; 0 for none
    flag_unknown: Bools
    satisfied: Bools
    waived: Bools
    expired: Bools
    awaiting_review: Bools
    not_received: Bools
    deficient: Bools
    is_paperwork: Bools
    last_verified: Dates
    last_verified_unknown: Bools
    no_check_date: Bools
    checked_at_hold: Bools
    evidence_received: Dates
    evidence_received_unknown: Bools
    no_evidence_log: Bools
    expires_on: Dates
    expires_on_unknown: Bools
    covered_from: Dates
    previous_expiry: Dates
    stands_until: Dates

    @classmethod
    def of(cls, items: pd.DataFrame, rows: pd.DataFrame) -> Self:
        """`rows` have a "payment", and an "item" that may be null."""
        flag, at = items["flag_status"], rows["item"].to_numpy(np.int64, na_value=len(items))
        columns: dict[str, Any] = {name: among(flag, [name]) for name in _FLAGS}
        columns |= {"on_file": np.ones(len(items), bool), "flag_unknown": flag.isna().to_numpy()}
        columns["class_code"] = items["item_class"].cat.codes.to_numpy(np.intp) + 1

        def column(name: str) -> Any:
            values = columns[name] if name in columns else items[name].to_numpy()
            # Most columns say nothing of any item, and need no copy for each row.
            if values.dtype.kind == "M":
                is_empty = np.isnat(values).all()
                return np.broadcast_to(NO_DATE, len(at)) if is_empty else np.append(values, NO_DATE).take(at)
            return np.append(values, False).take(at) if values.any() else np.zeros(len(at), values.dtype)

        return cls(rows["payment"].to_numpy(), *(column(field.name) for field in fields(cls)[1:]))

    @cached_property
    def has_cover_dates(self) -> bool:
        return not all(
            np.isnat(days).all() for days in (self.expires_on, self.covered_from, self.stands_until)
        )

    def only(self, chosen: Bools) -> Self:
        return type(self)(*(np.asarray(getattr(self, field.name))[chosen] for field in fields(self)))
