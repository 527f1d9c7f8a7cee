"""A hold file's lines, gathered into sections and the sections into payments."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from kit.read.holdfile.lines import OTHER, Line, is_private
from kit.records import ITEM_VALUES

Numbered = tuple[int, str]  # a line's number, and its value or text

TITLE = "title"  # whatever stands above the first heading


@dataclass(slots=True)
class Section:
    kind: str  # a section of data/fields.json, TITLE or OTHER
    line: int
    reference: str = ""  # an item's
    private: bool = False
    last_line: int = 0
    labels: dict[str, Numbered] = field(default_factory=dict)
    text: list[Numbered] = field(default_factory=list)
    repeats: tuple[tuple[str, Numbered], ...] = ()  # labels given again
    imitates: frozenset[str] = frozenset()  # in notes: the sections and fields that the text looks like


@dataclass(slots=True)
class Layout:
    payments: list[list[Section]]
    private_lines: list[int]  # contact details that stand outside a contact section

    def shown(self, lines: list[str]) -> list[str]:
        """The lines with every private one blank."""
        shown = lines.copy()
        for sections in self.payments:
            for section in sections:
                if section.private:
                    shown[section.line - 1 : section.last_line] = [""] * (
                        section.last_line - section.line + 1
                    )
        for number in self.private_lines:
            shown[number - 1] = ""
        return shown


def lay_out(lines: Iterable[Line]) -> Layout:
    splitter = _Splitter()
    section, number, previous = splitter.section, 0, "blank"
    for number, line in enumerate(lines, 1):
        kind = line[0]
        if kind == "blank" or (kind == "rule" and previous != "text"):
            pass
        elif kind == "label" and section.kind == "item" and line[2] not in section.labels:
            section.labels[line[2]] = (number, line[3])
        else:
            splitter.add(number, line)
            section = splitter.section
        previous = kind
    section.last_line = number
    return splitter.finish()


class _Splitter:
    def __init__(self) -> None:
        self.section = Section(TITLE, 1)
        self._sections = [self.section]
        self._layout = Layout([self._sections], [])
        self._kinds: dict[str, Line] = {}  # this payment's first heading of each kind
        self._notes: Section | None = None  # set while the text may be the payee's

    def add(self, number: int, line: Line) -> None:
        if line.kind == "heading":
            self._heading(number, line)
        elif line.kind == "label":
            self._label(number, line)
        elif line.kind == "rule":
            self._underline(number)
        elif line.kind == "text":
            self.section.text.append((number, line.text))
        elif not self.section.private:
            self._layout.private_lines.append(number)

    def finish(self) -> Layout:
        for sections in self._layout.payments:
            _rejoin_wrapped_notice(sections)
        return self._layout

    def _heading(self, number: int, line: Line) -> None:
        kind, inline = line.name, bool(line.value) and line.name != "item"
        first = self._kinds.get(kind)
        # "Project: …" among contact details or notes is their text, unless the file's headings are so.
        if inline and (self.section.private or self._notes) and not self._has_inline_headings():
            self.section.text.append((number, line.text))
            return
        if first and self._starts_next_payment(kind):
            self._sections, self._kinds, self._notes = [], {}, None
            self._layout.payments.append(self._sections)
        elif self._notes and kind == "contact":
            self._notes = self._notes if first else None  # a second one may be the payee's invention
        elif self._notes and kind != "banner":
            self._imitation(number, line)
            return
        self._kinds.setdefault(kind, line)
        self._open(Section(kind, number, line.value if kind == "item" else ""))
        if inline or kind == OTHER:
            self.section.text.append((number, line.value or line.text))
        if kind == "notes":
            self._notes = self.section

    def _has_inline_headings(self) -> bool:
        application = self._kinds.get("application")
        return bool(application and application.value)

    def _starts_next_payment(self, kind: str) -> bool:
        if kind in ("item", OTHER, "banner", "contact", "notes"):
            return False
        kinds = [seen for seen in self._kinds if seen not in (OTHER, "banner")]
        if "application" not in kinds or len(kinds) == 1:
            return False
        return kind == "application" or (kind == kinds[0] and not self._notes)

    def _label(self, number: int, line: Line) -> None:
        section = self.section
        if self._notes:
            self._imitation(number, line)
            return
        if line.name in ITEM_VALUES and self._heading_was_missed(number, line.name):
            heading = section.text.pop()
            self._open(Section(OTHER, heading[0], text=[heading]))
            section = self.section
        if line.name in section.labels:
            section.repeats += ((line.name, (number, line.value)),)
        else:
            section.labels[line.name] = (number, line.value)

    def _heading_was_missed(self, number: int, label: str) -> bool:
        """Whether the text just above this item line is a bare heading that the vocabulary lacks."""
        section = self.section
        if not section.text or section.text[-1][0] < number - 2:
            return False
        if section.kind == "item":
            return label == next(iter(section.labels), None)
        return section.kind != OTHER and len(section.text) > 1

    def _underline(self, number: int) -> None:
        """Text over a rule is a heading, unless it is all that its section has."""
        section = self.section
        if self._notes or not section.text or section.text[-1][0] != number - 1:
            return
        if section.kind in (TITLE, OTHER) or section.labels or len(section.text) > 1:
            heading = section.text.pop()
            self._open(Section("contact" if is_private(heading[1]) else OTHER, heading[0], text=[heading]))

    def _imitation(self, number: int, line: Line) -> None:
        assert self._notes
        self._notes.imitates |= {line.name}
        (self.section if self.section.private else self._notes).text.append((number, line.text))

    def _open(self, section: Section) -> None:
        # A heading that the vocabulary lacks may be a part of the contact details.
        section.private = section.kind == "contact" or (section.kind == OTHER and self.section.private)
        self.section.last_line = section.line - 1
        self._sections.append(section)
        self.section = section


def _rejoin_wrapped_notice(sections: list[Section]) -> None:
    """A notice may wrap so that "item CI-2" stands alone on its line. That is no block."""
    at = 1
    while at < len(sections):
        before, section = sections[at - 1], sections[at]
        if before.kind == "notice" and section.kind == "item" and not section.labels and _runs_on(before):
            before.text += [(section.line, section.reference), *section.text]
            before.last_line = section.last_line
            del sections[at]
        else:
            at += 1


def _runs_on(notice: Section) -> bool:
    return not notice.text or notice.text[-1][0] == notice.last_line or notice.text[-1][1].endswith(":")
