"""The options that `hold-reason dashboard` passes to the app, in an environment variable."""

import os
from pathlib import Path
from typing import Self

from pydantic import BaseModel

from kit.text.dates import DateOrder

_VARIABLE = "HOLD_REASON_LAUNCH"


class Launch(BaseModel):
    paths: list[Path] = []
    workspace: Path | None = None
    policy: Path | None = None
    regime: str | None = None
    date_order: DateOrder | None = None
    timezone: str | None = None
    mapping: Path | None = None

    @classmethod
    def received(cls) -> Self:
        return cls.model_validate_json(os.environ.get(_VARIABLE, "{}"))

    def environment(self) -> dict[str, str]:
        return {_VARIABLE: self.model_dump_json()}
