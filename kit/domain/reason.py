"""What the words of a hold ask for, whether they come from a memo, a hold code or a letter."""

from dataclasses import dataclass
from typing import Literal, get_args

from kit.domain.requirement import Period, Requirement

EVERYTHING, OTHER = "compliance", "other"  # how a mapping's `reasons` says these two

Fault = Literal["missing", "outdated", "unsigned", "deficient", "cancelled"]  # "missing" is "expired" too
_MILDEST_FIRST = get_args(Fault)


@dataclass(frozen=True)
class Reason:
    asks: tuple[Requirement, ...] = ()
    references: tuple[str, ...] = ()  # items that it names by their own reference, such as "CI-4"
    faults: tuple[tuple[Requirement | None, Fault], ...] = ()  # under None, of all that it asks
    everything: bool = False  # it says only "compliance"
    excepted: tuple[Requirement, ...] = ()  # from everything
    other_reasons: tuple[str, ...] = ()
    unplaced: tuple[str, ...] = ()  # the clauses that were not understood
    unknown_words: int = 0
    is_guess: bool = False  # the learned reader had a hand in it, so it is only a proposal
    plain: bool = False  # it is made of names and references alone, so there is nothing to confirm
    is_final: bool = False  # it speaks of retention or of a final payment
    billed_for: Period | None = None  # where it also describes the work: "Nov framing - HOLD, no COI"

    def fault_of(self, asked: Requirement) -> Fault:
        """The gravest that it finds with this."""
        found = [
            fault
            for about, fault in self.faults
            if about is None or (about.item_class == asked.item_class and about.part in (None, asked.part))
        ]
        return max(found, key=_MILDEST_FIRST.index) if found else "missing"

    def excepts(self, wanted: Requirement) -> bool:
        return any(
            one.item_class == wanted.item_class and one.part in (None, wanted.part) for one in self.excepted
        )

    @property
    def names_something(self) -> bool:
        return bool(self.asks or self.references or self.everything or self.other_reasons)

    @property
    def answer(self) -> tuple[str, ...]:
        """This reading, in the form that a mapping's `reasons` keeps."""
        return (
            *self.references,
            *(one.answer for one in self.asks),
            *[EVERYTHING] * self.everything,
            *[OTHER] * bool(self.other_reasons),
        )
