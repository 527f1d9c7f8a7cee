"""One payment's checklist, in the order in which a person goes down it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from kit.decide.terms import LineState
from kit.domain.formatting import day
from kit.policy import Policy
from kit.views import words
from kit.views.names import item_name

KNOWN_OPEN: tuple[LineState, ...] = ("owed", "document_waiting")
_OPEN: tuple[LineState, ...] = (*KNOWN_OPEN, "unknown")


class ChecklistLine(NamedTuple):
    reference: str
    name: str  # with its period and supplier
    state: LineState
    cited: bool
    evidence: str

    @classmethod
    def of(cls, row: Mapping[str, Any], policy: Policy) -> Self:
        """From a row of `Review.checklist`, with its item's `last_verified`."""
        evidence = [
            f"{row['evidence']}." if row["evidence"] else "No record of it was found.",
            row["last_verified"] and f"Last checked on {day(row['last_verified'])}.",
        ]
        said = " ".join(filter(None, evidence))
        return cls(row["item_ref"], item_name(policy, row), row["state"], row["cited"], said)

    @property
    def look(self) -> words.Badge:
        return words.LINE[self.state]


@dataclass(frozen=True)
class Checklist:
    lines: list[ChecklistLine]

    @property
    def open(self) -> list[ChecklistLine]:
        """What is owed, then what waits for review, then what is not known."""
        return [line for state in _OPEN for line in self._having(state)]

    @property
    def settled(self) -> dict[str, list[ChecklistLine]]:
        """The other lines, under a heading for each kind that there is."""
        kinds = {"In hand or waived": self._having("met", "waived"), "Not due": self._having("not_due")}
        return {heading: lines for heading, lines in kinds.items() if lines}

    @property
    def in_order(self) -> list[ChecklistLine]:
        return [*self.open, *(line for lines in self.settled.values() for line in lines)]

    @property
    def uncited_open(self) -> list[ChecklistLine]:
        return [line for line in self._having(*KNOWN_OPEN) if not line.cited]

    def _having(self, *states: LineState) -> list[ChecklistLine]:
        return [line for line in self.lines if line.state in states]
