"""The choices that a reader may need beside the file itself."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import tzinfo
from functools import cached_property
from typing import Literal

from kit.policy import Policy
from kit.read.dates import DateOrder
from kit.vocabulary import Vocabulary, vocabulary

Reader = Literal["rules", "model", "auto"]
Progress = Callable[[str, int, int], None]  # what is going on, how many are done, out of how many


def _silent(_task: str, _done: int, _total: int) -> None:
    """No progress is shown."""


@dataclass(frozen=True, eq=False)
class ReadOptions:
    policy: Policy = field(default_factory=Policy.load)
    regime: str | None = None  # a key of the policy, for sources that name none
    date_order: DateOrder | None = None
    timezone: tzinfo | None = None
    reader: Reader = "rules"
    progress: Progress = _silent
    words: Vocabulary = field(default_factory=vocabulary)

    @cached_property
    def class_names(self) -> dict[str, str]:
        return self.policy.class_names()

    @cached_property
    def regime_names(self) -> dict[str, str]:
        return self.policy.regime_names()
