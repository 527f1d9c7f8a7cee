"""A count with its denominator."""

from collections.abc import Iterable
from math import sqrt
from statistics import NormalDist
from typing import Self

from pydantic import BaseModel, computed_field

from evals.tables import number
from kit.domain.formatting import DASH

_Z = NormalDist().inv_cdf(0.975)


class Tally(BaseModel, frozen=True):
    correct: int
    total: int

    @classmethod
    def of(cls, outcomes: Iterable[bool], **more: object) -> Self:
        marks = list(outcomes)
        return cls.model_validate({"correct": sum(marks), "total": len(marks), **more})

    @computed_field  # type: ignore[prop-decorator]
    @property
    def rate(self) -> float | None:
        return self.correct / self.total if self.total else None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def interval(self) -> tuple[float, float] | None:
        """The 95% Wilson interval. It is written out because importing scipy takes longer than a regrade."""
        if not self.total:
            return None
        right, total = self.correct, self.total
        centre = (right + _Z**2 / 2) / (total + _Z**2)
        reach = _Z * sqrt(right * (total - right) / total + _Z**2 / 4) / (total + _Z**2)
        return round(max(0.0, centre - reach), 6), round(min(1.0, centre + reach), 6)

    @property
    def details(self) -> dict[str, str]:
        """The columns that a table shows beside the count."""
        return {"Rate": number(self.rate, "{:.1%}")}

    def __str__(self) -> str:
        return f"{self.correct:,} of {self.total:,}" if self.total else DASH
