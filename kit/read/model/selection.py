"""The part of a document that a model may see, and what the rules reader made of the same lines."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from kit.domain.records import Item, Payment
from kit.formats.text import SourceText, split_lines
from kit.read.documents.private import without_private_pages
from kit.read.holdfile import read_hold_file
from kit.read.holdfile.lines import OTHER, ClassifiedLine, LineClassifier
from kit.read.holdfile.sections import TITLE, FileSections, HeadedSection
from kit.read.model.passage import references_in
from kit.read.options import ReadOptions
from kit.read.reading import HoldFileReading
from kit.text.masking import mask

# In a hold file, these answer nothing that the model is asked.
_UNNEEDED_SECTIONS = ("banner", "cycle")
_UNNEEDED_LABELS = ("subcontract", "requirement", "amount_held", "drawn_on")


@dataclass(frozen=True, eq=False)
class Selection:
    source: str
    shown: Sequence[str]  # every line, masked, with the private ones blank
    lines: dict[int, str]  # those that are sent, by number
    kinds: Sequence[ClassifiedLine]  # what each line of the document looks like
    sections: Sequence[HeadedSection]
    rules: HoldFileReading

    @property
    def text(self) -> str:
        """The lines to send. A run of blank lines becomes one."""
        parts: list[str] = []
        previous = 0
        for number, line in self.lines.items():
            after_blank = any(kind.shape.kind == "blank" for kind in self.kinds[previous : number - 1])
            parts.append(f"\n{line}" if parts and after_blank else line)
            previous = number
        return "\n".join(parts)

    @property
    def references(self) -> list[str]:
        """Every token that could be an item's reference. It includes others, such as the payee's number."""
        read = [
            ref
            for payment in self.rules.payments
            for ref in (*payment.hold_cited_refs, *(item.item_ref for item in payment.items))
        ]
        return sorted({*read, *references_in(self.text).values()})

    @property
    def most_items(self) -> int:
        """The most items or citations that a correct reply could have: each needs a block or a reference."""
        blocks = sum(section.kind == "item" for section in self.sections)
        others = {ref for payment in self.rules.payments for ref in payment.hold_cited_refs}
        others -= {item.item_ref for payment in self.rules.payments for item in payment.items}
        for lines in [self.unread_lines(payment) for payment in self.rules.payments] or [self.lines]:
            others.update(references_in("\n".join(lines.values())))
        return max(1, blocks + len(others))

    def unread_lines(self, record: Payment | Item | None) -> dict[int, str]:
        """The sent lines of a payment or item from which the rules read nothing. With no record, all."""
        if record is None:
            return self.lines
        first = record.line or 1
        last = record.last_line if isinstance(record, Payment) else None
        taken = dict(record.lines)
        notice_read = "hold_cited_refs" not in record.unknown
        if not notice_read:
            taken.pop("hold_cited_refs", None)
        numbers: list[int] = []
        for section in self.sections:
            if first <= section.line <= (last or first) and not (section.kind == "notice" and notice_read):
                numbers += section.text
                if section.kind in (TITLE, OTHER):
                    numbers += (number for given in section.labels.values() for number in given)
        unread = (self.lines.keys() & numbers) - set(taken.values())
        return {number: self.lines[number] for number in sorted(unread)}


def select(document: SourceText, options: ReadOptions) -> Selection:
    """Everything but the contact section and File Notes, masked. Of a hold file, only what is asked about."""
    document = document._replace(text=without_private_pages(document.text))
    raw = split_lines(document.text)
    kinds = list(map(LineClassifier(options.words).classify, raw))
    layout = FileSections([line.shape for line in kinds])
    sections = [section for payment in layout.payments for section in payment]
    rules = read_hold_file(document, options)

    # Masked as one text, since a number may stand on the line after its label.
    shown = mask(layout.shown(raw)).split("\n")
    left_out = _lines_of(section for section in sections if section.kind == "notes")
    left_out.update(number for number, line in enumerate(layout.shapes, 1) if line.kind in ("blank", "rule"))
    if rules.payments:  # in a letter, the whole body may stand under a banner or a "Cycle:" line
        left_out |= _lines_of(section for section in sections if section.kind in _UNNEEDED_SECTIONS)
        left_out.update(
            number for number, line in enumerate(layout.shapes, 1) if line.name in _UNNEEDED_LABELS
        )
        left_out -= {at for payment in rules.payments for at in _lines_asked_about(payment)}
    lines = {at: line.rstrip() for at, line in enumerate(shown, 1) if line and at not in left_out}
    return Selection(document.name, shown, lines, kinds, sections, rules)


def _lines_of(sections: Iterable[HeadedSection]) -> set[int]:
    return {number for section in sections for number in range(section.line, section.last_line + 1)}


def _lines_asked_about(payment: Payment) -> list[int]:
    """The lines of the values that the model is asked for. These are sent even from an unneeded section."""
    unneeded = (*_UNNEEDED_LABELS, "hold_cited_refs")  # an unknown notice's line may point into File Notes
    return [line for name, line in payment.lines.items() if name not in unneeded]
