"""Finds the line of each of a payment's values. Files with the same layout share the result."""

from collections.abc import Sequence
from typing import NamedTuple

from kit.domain.records import ITEM_VALUES
from kit.read.holdfile.lines import OTHER, Shape
from kit.read.holdfile.sections import NAMED, HeadedSection

# Each labelled value, and the section where it belongs.
_HOMES = {
    "subcontract": "payee",
    "verification_regime": "project",
    "drawn_on": "cycle",
    "payment_state": "status",
    "hold_set_on": "status",
    "amount_held": "status",
    "released_on": "status",
    "release_decided_by": "status",
}
# Each value that is simply the first line of its section.
_NAMES = {"application_ref": "application", "payee_name": "payee", "project": "project"}
_OPTIONAL = ("subcontract", "amount_held")


class ValueLine(NamedTuple):
    line: int
    below: int | None = None  # the text line under it, where its value may continue


class LabelledValues:
    """The labelled values of a payment, or of one item's block."""

    def __init__(
        self, line: int, places: dict[str, list[ValueLine]], missing: dict[str, int], misspelt: dict[str, int]
    ) -> None:
        self.line = line
        self.places = places
        self.missing = missing  # by name: the line under which it was looked for
        self.misspelt = misspelt  # by name: a line that nearly has its label, and gives a value
        self.lines = {name: found[0].line for name, found in places.items()}


class Outline:
    def __init__(self, sections: list[HeadedSection], shapes: Sequence[Shape]) -> None:
        self.sections, self._shapes = sections, shapes
        self.line, self.last_line = min(section.line for section in sections), sections[-1].last_line
        self.names = {name: [s.text[0] for s in self._of(kind) if s.text] for name, kind in _NAMES.items()}
        self.headings = {name: self._heading(kind) for name, kind in (_NAMES | _HOMES).items()}
        own = [section for section in sections if section.kind in _HOMES.values()]
        self.labelled = self._labelled(self.line, {name: self._payment_places(name) for name in _HOMES}, own)
        self.blocks = [
            self._labelled(block.line, {name: _places(block, name) for name in ITEM_VALUES}, [block])
            for block in self._of("item")
        ]
        self.notices, self.notes = self._of("notice"), self._of("notes")
        self.stray_item_lines = [
            min(lines) for s in sections if s.kind != "item" and (lines := _item_lines(s))
        ]
        # Where set, part of the file could not be placed, so it cannot show that something is absent.
        self.unplaced_line = min([*self.stray_item_lines, *self._broken_blocks()], default=None)
        # The sections that may contain a reference that was not read.
        self.loose = [section for section in sections if section.imitates or loose_text(section)]
        self.is_payment = self._is_payment()

    def _is_payment(self) -> bool:
        """Whether there is enough of a hold file here. An invoice, too, has a project and a vendor."""
        has_core = any(
            section.kind == "notice"
            or (section.kind == "item" and len(section.labels) > 1)
            or "hold_set_on" in section.labels
            or (section.kind == "status" and "payment_state" in section.labels)
            for section in self.sections
        )
        kinds = {section.kind for section in self.sections}
        return has_core and len(kinds & {"application", "payee", "status", "notice", "item"}) > 1

    def _of(self, kind: str) -> list[HeadedSection]:
        return [section for section in self.sections if section.kind == kind]

    def _heading(self, kind: str) -> int:
        return next((section.line for section in self._of(kind)), self.line)

    def _payment_places(self, name: str) -> list[ValueLine]:
        """In the value's own section; failing that, in any that is known and not an item's."""
        at_home = [place for section in self._of(_HOMES[name]) for place in _places(section, name)]
        if name == "drawn_on":
            sentences = (line for section in self._of("cycle") for line in section.text)
            at_home += [ValueLine(line) for line in sentences if self._shapes[line - 1].says_drawn]
        others = (section for section in self.sections if section.kind not in (OTHER, "contact", "item"))
        return at_home or [place for section in others for place in _places(section, name)]

    def _labelled(
        self, line: int, places: dict[str, list[ValueLine]], sections: list[HeadedSection]
    ) -> LabelledValues:
        missing = {
            name: self.headings.get(name, line)
            for name, found in places.items()
            if not found and name not in _OPTIONAL
        }
        misspelt = {
            name: number
            for section in sections
            for number in section.text
            if (name := self._shapes[number - 1].misspells) in places
            and (section.kind == "item" or section.kind == _HOMES[name])
        }
        return LabelledValues(
            line, {name: found for name, found in places.items() if found}, missing, misspelt
        )

    def _broken_blocks(self) -> list[int]:
        """A second "Class" in a block means a lost heading, and a short last block a truncated file."""
        restarts = [line for block in self._of("item") for line in block.labels.get("item_class", [])[1:]]
        cut_short = self.sections[-1].kind == "item" and self.blocks[-1].missing
        return [*restarts, self.sections[-1].line] if cut_short else restarts


def loose_text(section: HeadedSection) -> list[int]:
    """The lines of text that gave no value."""
    if section.kind in ("notice", "notes", "banner"):
        return []
    return section.text[1:] if section.kind in (*NAMED, "cycle") else section.text


def has_item_lines(section: HeadedSection) -> bool:
    return bool(_item_lines(section))


def _item_lines(section: HeadedSection) -> list[int]:
    return [line for name in ITEM_VALUES for line in section.labels.get(name, [])]


def _places(section: HeadedSection, name: str) -> list[ValueLine]:
    labelled = {line for lines in section.labels.values() for line in lines}
    text = set(section.text)

    def below(line: int) -> int | None:
        return None if line + 1 in labelled else next((at for at in (line + 1, line + 2) if at in text), None)

    return [ValueLine(line, below(line)) for line in section.labels.get(name, [])]
