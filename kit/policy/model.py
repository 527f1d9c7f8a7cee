"""The policy: how long a flag of each class may be trusted, under each regime."""

import json
import os
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from kit import resources
from kit.domain.formatting import spelt_out
from kit.domain.names import name_key
from kit.errors import PolicyError
from kit.formats.jsonfile import SettingError, parse_json, read_json_file, validate

MAX_WINDOW_DAYS = 36_500

# When a requirement is due for an invoice. One that the policy does not list is always due.
DueRule = Literal[
    "always",
    "billing_period",
    "each_period",  # that is logged, and ends by the end of the billing period
    "paid_periods",  # before the billing period
    "period_before",  # through its end
    "final_invoice",
    "when_named",  # by the hold
]
USUALLY_DUE: dict[str, DueRule] = {
    "lien_waiver_prior_cycle": "billing_period",
    "conditional": "billing_period",
    "unconditional": "paid_periods",
    "final": "final_invoice",
    "conditional_final": "final_invoice",
    "unconditional_final": "when_named",
    "lower_tier": "period_before",
    "certified_payroll": "each_period",
    "sworn_statement": "billing_period",
    "closeout": "final_invoice",
}


def _whole_days(value: object) -> int:
    if isinstance(value, str) and value.strip().isdecimal():
        value = int(value)
    if isinstance(value, int | float) and not isinstance(value, bool) and value in range(MAX_WINDOW_DAYS + 1):
        return int(value)
    raise ValueError(f"must be a whole number of days from 0 to {MAX_WINDOW_DAYS}, not {value!r}")


Days = Annotated[int, BeforeValidator(_whole_days)]


class _Named(BaseModel):
    # A misspelt "overides" that was ignored would change verdicts unnoticed.
    model_config = ConfigDict(frozen=True, extra="forbid")

    label: str | None = None
    aliases: tuple[str, ...] = ()


class ItemClass(_Named):
    window_days: Days
    hold_critical: bool = False
    minimum_limits: dict[str, Annotated[int, Field(ge=0)]] | None = None  # by part, in whole dollars


class Regime(_Named):
    overrides: dict[str, Days] = {}


class Policy(BaseModel):
    """Immutable: every change gives a new policy."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    LONGEST_WINDOW: ClassVar[int] = MAX_WINDOW_DAYS

    format: Literal[1]
    name: str = "Unnamed policy"
    notice: str | None = None
    classes: dict[str, ItemClass] = Field(min_length=1)
    regimes: dict[str, Regime] = Field(min_length=1)
    due: Annotated[dict[str, DueRule], AfterValidator(lambda own: USUALLY_DUE | own)] = USUALLY_DUE
    paperwork_window_days: Days = 30  # for other paperwork, which has no class here

    @classmethod
    def load(cls, path: str | os.PathLike[str] | None = None) -> Self:
        """The policy in a file; with none, the illustrative one."""
        return read_json_file(Path(path or resources.POLICY), cls, PolicyError)

    @classmethod
    def from_bytes(cls, data: bytes | str, name: str = "policy") -> Self:
        return parse_json(data, name, cls, PolicyError)

    @classmethod
    def from_dict(cls, content: dict[str, Any], name: str = "policy") -> Self:
        return validate(content, name, cls, PolicyError)

    def to_json(self) -> str:
        """What is due, and the window for other paperwork, are written only where they were changed."""
        content = self.model_dump(mode="json", exclude_none=True, exclude={"due", "paperwork_window_days"})
        content |= self.model_dump(include={"paperwork_window_days"}, exclude_defaults=True)
        if changed := {name: rule for name, rule in self.due.items() if USUALLY_DUE.get(name) != rule}:
            content["due"] = changed
        return json.dumps(content, indent=2, ensure_ascii=False) + "\n"

    def window(self, item_class: str, regime: str | None = None) -> int:
        """The days for which a check is trusted. A regime's override wins over the base window."""
        key = item_class if item_class in self.classes else self.require_class(item_class)
        base = self.classes[key].window_days
        if regime is None:
            return base
        regime = regime if regime in self.regimes else self.require_regime(regime)
        return self.regimes[regime].overrides.get(key, base)

    def with_window(self, item_class: str, days: int, regime: str | None = None) -> Self:
        """A copy with another base window for a class, or another override in one regime."""
        content = self.model_dump()
        key = self.require_class(item_class)
        if regime is None:
            content["classes"][key]["window_days"] = days
        else:
            content["regimes"][self.require_regime(regime)]["overrides"][key] = days
        return self.from_dict(content, self.name)

    def with_due(self, requirement: str, rule: DueRule) -> Self:
        return self.from_dict(self.model_dump() | {"due": self.due | {requirement: rule}}, self.name)

    def class_names(self) -> dict[str, str]:
        """From the `name_key` of each key, label and alias to its class."""
        return _spellings("classes", self.classes)

    def regime_names(self) -> dict[str, str]:
        return _spellings("regimes", self.regimes)

    def require_class(self, name: str) -> str:
        """The key of the class with this key, label or alias. Raises `PolicyError` if there is none."""
        return _require("requirement", name, self.class_names())

    def require_regime(self, name: str) -> str:
        return _require("project type", name, self.regime_names())

    def class_label(self, key: str) -> str:
        return _label(key, self.classes.get(key))

    def regime_label(self, key: str) -> str:
        return _label(key, self.regimes.get(key))

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        self.class_names()  # each raises if two entries share a name
        self.regime_names()
        for name, regime in self.regimes.items():
            for key in regime.overrides.keys() - self.classes.keys():
                raise SettingError(
                    ("regimes", name, "overrides", key),
                    f"names no requirement. Use one of: {', '.join(self.classes)}",
                )
        return self


def _spellings(table: str, entries: dict[str, ItemClass] | dict[str, Regime]) -> dict[str, str]:
    spellings: dict[str, str] = {}
    for key, entry in entries.items():
        for spelling in (key, entry.label or key, *entry.aliases):
            if not name_key(spelling):
                raise SettingError((table, key), "has a name with no letter or digit. Spell it out")
            if (owner := spellings.setdefault(name_key(spelling), key)) != key:
                raise SettingError((table, key), f'shares the name "{spelling}" with {owner}. Keep it on one')
    return spellings


def _require(kind: str, name: str, spellings: dict[str, str]) -> str:
    if key := spellings.get(name_key(name)):
        return key
    known = ", ".join(dict.fromkeys(spellings.values()))
    raise PolicyError(f'The policy has no {kind} "{name}". Use one of: {known}.')


def _label(key: str, entry: _Named | None) -> str:
    if entry is None:
        return key
    return entry.label or spelt_out(key)
