"""Groups a hold file's lines into sections, and the sections into payments. Lines are held as numbers."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from kit.domain.records import ITEM_VALUES
from kit.read.holdfile.lines import OTHER, Shape

TITLE = "title"  # whatever stands above the first heading
NAMED = ("application", "payee", "project")  # the sections whose first line is their value


@dataclass
class HeadedSection:
    kind: str  # a section of data/fields.json, TITLE or OTHER
    line: int
    last_line: int = 0
    private: bool = False
    labels: dict[str, list[int]] = field(default_factory=dict)  # a label may be given again
    text: list[int] = field(default_factory=list)
    imitates: set[str] = field(default_factory=set)  # in notes: the sections and fields that text looks like


class FileSections:
    """A file's sections, by payment. It is cached and shared between files, so never modify it."""

    def __init__(self, shapes: Sequence[Shape]) -> None:
        self.shapes = shapes
        self._section = HeadedSection(TITLE, 1)
        self.payments = [[self._section]]
        self._headings: dict[str, Shape] = {}  # the present payment's, by kind
        self._notes: HeadedSection | None = None  # set inside File Notes, which the payee may have written
        self._hidden: set[int] = set()  # counted from 0
        for number, shape in enumerate(shapes, 1):
            if shape.kind == "heading":
                self._heading(number, shape)
            elif shape.kind == "label":
                self._label(number, shape.name)
            elif shape.kind == "rule":
                self._underline(number)
            elif shape.kind != "blank":
                self._text(number, shape)
        self._section.last_line = len(shapes)
        self.payments = [self._with_notice_rejoined(sections) for sections in self.payments]
        private = [section for sections in self.payments for section in sections if section.private]
        self._hidden |= {at for section in private for at in range(section.line - 1, section.last_line)}

    def shown(self, lines: list[str]) -> str:
        """The text with every private line blank."""
        shown = lines.copy()
        for at in self._hidden:
            shown[at] = ""
        return "\n".join(shown)

    def _text(self, number: int, shape: Shape) -> None:
        section = self._section
        if section.kind == "notice" and shape.signs_off:  # a signature cites nothing
            self._open(HeadedSection("contact", number))
        # "Bank guarantee: CI-2" in a notice, or "Library Extension: Phase 2" as a name, only sounds private.
        elif shape.kind == "text" or section.kind == "notice" or (section.kind in NAMED and not section.text):
            section.text.append(number)
        else:
            self._hidden.add(number - 1)

    def _heading(self, number: int, shape: Shape) -> None:
        kind, repeated = shape.name, shape.name in self._headings
        # "Project: …" within contact details or notes is text, unless the file writes its headings that way.
        application = self._headings.get("application")
        if (
            shape.inline
            and (self._section.private or self._notes)
            and not (application and application.inline)
        ):
            self._section.text.append(number)
            return
        if kind == "application" and shape.inline and application and not application.inline:
            # A page's running header. It does not end the section, but its reference must match.
            self.payments[-1].insert(-1, HeadedSection(kind, number, number, text=[number]))
            return
        if kind == "notes" and shape.one_word and self._section.private and not self._is_underlined(number):
            return  # the contact details' own notes
        if repeated and self._starts_next_payment(kind):
            self._headings, self._notes = {}, None
            self.payments.append([])
        elif self._notes and kind == "contact":
            self._notes = self._notes if repeated else None  # the payee may have written a second one
        elif self._notes and kind != "banner":
            self._imitation(self._notes, number, kind)
            return
        if not (shape.inline and kind in self._headings):
            self._headings[kind] = shape
        self._open(HeadedSection(kind, number, text=[number] if shape.inline or kind == OTHER else []))
        if kind == "notes":
            self._notes = self._section

    def _starts_next_payment(self, kind: str) -> bool:
        kinds = [seen for seen in self._headings if seen not in (OTHER, "banner")]
        if kind in ("item", "contact", "notes") or "application" not in kinds or len(kinds) == 1:
            return False
        return kind == "application" or (kind == kinds[0] and not self._notes)

    def _label(self, number: int, name: str) -> None:
        if self._notes:
            self._imitation(self._notes, number, name)
            return
        if name == "requirement" and self._section.kind == "notice":
            self._section.text.append(number)
            return
        if name in ITEM_VALUES and self._heading_was_missed(number, name):
            self._open_at_last_text(OTHER)
        self._section.labels.setdefault(name, []).append(number)

    def _heading_was_missed(self, number: int, label: str) -> bool:
        """Whether the text just above this item line is a bare heading that the vocabulary lacks."""
        section = self._section
        if not section.text or section.text[-1] < number - 2:
            return False
        if section.kind == "item":
            return label == next(iter(section.labels), None)
        return section.kind != OTHER and len(section.text) > 1

    def _underline(self, number: int) -> None:
        """Text over a rule is a heading, unless it is all that its section has."""
        section = self._section
        above = self.shapes[number - 2]
        if section.text[-1:] != [number - 1] or above.kind != "text":
            return
        if self._notes:
            if above.sounds_private:
                self._open_at_last_text("contact")
        elif section.kind in (TITLE, OTHER) or section.labels or len(section.text) > 1:
            self._open_at_last_text("contact" if above.sounds_private else OTHER)

    def _is_underlined(self, number: int) -> bool:
        return [shape.kind for shape in self.shapes[number : number + 1]] == ["rule"]

    def _imitation(self, notes: HeadedSection, number: int, name: str) -> None:
        """Records a heading or label inside File Notes as mere text, so that it cannot set a value."""
        notes.imitates.add(name)
        (self._section if self._section.private else notes).text.append(number)

    def _open_at_last_text(self, kind: str) -> None:
        heading = self._section.text.pop()
        self._open(HeadedSection(kind, heading, text=[heading]))

    def _open(self, section: HeadedSection) -> None:
        # A heading that the vocabulary lacks may be a part of the contact details.
        section.private = section.kind == "contact" or (section.kind == OTHER and self._section.private)
        self._section.last_line = section.line - 1
        self.payments[-1].append(section)
        self._section = section

    def _with_notice_rejoined(self, sections: list[HeadedSection]) -> list[HeadedSection]:
        """A notice may wrap so that "item CI-2" stands alone on its line. That is no block."""
        joined = sections[:1]
        for section in sections[1:]:
            notice = joined[-1]
            if (
                notice.kind == "notice"
                and section.kind == "item"
                and not section.labels
                and self._runs_on(notice)
            ):
                notice.text += [section.line, *section.text]
                notice.last_line = section.last_line
            else:
                joined.append(section)
        return joined

    def _runs_on(self, notice: HeadedSection) -> bool:
        if not notice.text:
            return True
        last = self.shapes[notice.text[-1] - 1]
        return notice.text[-1] == notice.last_line or last.leads_on or last.name == "item"
