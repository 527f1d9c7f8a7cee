"""The choices that a reader may need beside the file itself."""

from dataclasses import dataclass, field
from datetime import tzinfo
from functools import cached_property
from typing import Literal
from zoneinfo import ZoneInfo

from kit.domain.names import name_key
from kit.formats.pages import Progress
from kit.llm.calls import Call
from kit.policy import Policy
from kit.read.mapping import Mapping
from kit.read.vocabulary import Vocabulary, vocabulary
from kit.reasons.requirements import Requirements
from kit.text.dates import DateOrder

Reader = Literal["rules", "model", "auto"]


def silent(_task: str, _done: int, _total: int) -> None:
    """No progress is shown."""


@dataclass(frozen=True, eq=False)
class ReadOptions:
    """The regime, date order and time zone default to the mapping's."""

    policy: Policy = field(default_factory=Policy.load)
    regime: str | None = None  # a key of the policy, for sources that name none
    date_order: DateOrder | None = None
    timezone: tzinfo | None = None
    reader: Reader = "rules"
    progress: Progress = silent
    words: Vocabulary = field(default_factory=vocabulary)
    mapping: Mapping = field(default_factory=Mapping.empty)
    is_check_run: bool = False  # its tables list payments that are about to go out
    call: Call | None = None  # answers in place of the configured model, so that an evaluation can record it

    def __post_init__(self) -> None:
        saved = self.mapping
        saved.check_against(self.policy)
        if self.regime is None and saved.regime:
            object.__setattr__(self, "regime", self.policy.require_regime(saved.regime))
        if self.date_order is None:
            object.__setattr__(self, "date_order", saved.date_order)
        if self.timezone is None and saved.timezone:
            object.__setattr__(self, "timezone", ZoneInfo(saved.timezone))

    @cached_property
    def answers(self) -> Mapping:
        """The mapping, with the options that outrank it."""
        zone = str(self.timezone) if self.timezone else None
        return self.mapping.with_settings(regime=self.regime, date_order=self.date_order, timezone=zone)

    @cached_property
    def requirements(self) -> Requirements:
        return Requirements.of(self.policy, self.mapping.requirements)

    @cached_property
    def class_names(self) -> dict[str, str]:
        answers = {word: self.requirements.exactly(word) for word in self.mapping.requirements}
        classes = {word: found.item_class for word, found in answers.items() if found}
        return _with_answers(self.policy.class_names(), classes)

    @cached_property
    def regime_names(self) -> dict[str, str]:
        return _with_answers(self.policy.regime_names(), self.mapping.regimes)


def _with_answers(names: dict[str, str], answers: dict[str, str]) -> dict[str, str]:
    return names | {name_key(word): names[name_key(meant)] for word, meant in answers.items()}
