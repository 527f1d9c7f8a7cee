"""A hold file that a stratum can edit. Each change to its text makes the matching change to its gold."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from evals.datasets.gold import GoldItem, GoldPayment, GoldRow
from evals.datasets.invented.cases import Case
from evals.datasets.invented.payments import Plan
from evals.datasets.invented.render import Section, hold_file_sections, private_values, render
from evals.sealed.split_generator import GeneratedFile, SplitGenerator

STATUS, NOTICE = "Payment Status", "Hold Notice"
ITEM_LABELS = {
    "item_class": "Class",
    "flag_status": "Flag",
    "last_verified": "Last verified",
    "evidence_received": "Evidence received",
}
# These verdicts depend on every value of an item, so any unknown value makes them undetermined.
_WINDOW_VERDICTS = ("current", "stale_elapsed")


def held(*cited: Case, cleared: int = 0, open: int = 0) -> Plan:
    return Plan("held", cited, cleared, open)


@dataclass
class HoldFile:
    payment: GoldPayment
    sections: list[Section]
    private: tuple[str, ...]

    @classmethod
    def of(cls, payment: GoldPayment, generator: SplitGenerator) -> Self:
        sections = hold_file_sections(payment, generator.rng)
        return cls(payment, sections, private_values(sections))

    @classmethod
    def planned(cls, plan: Plan, generator: SplitGenerator) -> Self:
        return cls.of(generator.payment(plan), generator)

    def finish(self) -> GeneratedFile:
        return GeneratedFile(self.payment, render(self.sections), self.private)

    def lines(self, heading: str) -> list[str]:
        return dict(self.sections)[heading]

    def block(self, item: GoldItem) -> Section:
        return next(section for section in self.sections if section.heading.endswith(f" {item.item_ref}"))

    def item_judged_by_window(self) -> GoldItem:
        """The first cited item whose verdict rests on its window."""
        ref = next(row.item_ref for row in self.payment.rows if row.currency in _WINDOW_VERDICTS)
        return next(item for item in self.payment.items if item.item_ref == ref)

    def edit_lines(self, change: Callable[[str], str]) -> None:
        for section in self.sections:
            section.lines[:] = map(change, section.lines)

    def update_gold(self, **values: object) -> None:
        self.payment = self.payment.model_copy(update=values)

    def make_unreadable(self, name: str, written: str | None) -> None:
        """Replace one value of the item that is judged by its window. With None, remove its line."""
        item = self.item_judged_by_window()
        set_line(self.block(item).lines, ITEM_LABELS[name], written)
        self.make_undetermined(item, **{name: None}, unknown=(name,))

    def make_undetermined(self, item: GoldItem, **values: object) -> None:
        items = [old.model_copy(update=values) if old == item else old for old in self.payment.items]
        self.update_gold(items=tuple(items))
        self.leave_undecided({item.item_ref})

    def leave_undecided(self, refs: set[str]) -> None:
        rows = [
            GoldRow(item_ref=row.item_ref, currency=None) if row.item_ref in refs else row
            for row in self.payment.rows
        ]
        self.update_gold(rows=tuple(rows))
        if not any(row.currency == "current" for row in rows):
            self.update_gold(well_founded=None, escalate=None)


def set_line(lines: list[str], label: str, written: str | None) -> None:
    (index,) = (index for index, line in enumerate(lines) if line.startswith(f"{label}:"))
    lines[index : index + 1] = [] if written is None else [f"{label}: {written}".rstrip()]
