"""Reads hold files: lines, then their layout, then an outline of each payment, then its values."""

from dataclasses import replace
from functools import lru_cache

from kit.domain.problems import Problem, quoted
from kit.domain.records import Payment
from kit.formats.text import PAGE_BREAK, SourceText, split_lines
from kit.read.holdfile.lines import LineClassifier, Shape
from kit.read.holdfile.outline import Outline
from kit.read.holdfile.payment import read_payment
from kit.read.holdfile.replies import newer_line
from kit.read.holdfile.running import without_running_lines
from kit.read.holdfile.sections import FileSections
from kit.read.holdfile.stated import HoldFile
from kit.read.holdfile.values import ValueReader
from kit.read.options import ReadOptions
from kit.read.reading import HoldFileReading


class HoldFileReader:
    """Keep one for a whole batch: it remembers the lines and layouts that it has worked out."""

    def __init__(self, options: ReadOptions) -> None:
        self._words = options.words
        self._lines = LineClassifier(options.words)
        self._values = ValueReader(options)
        self._outlined = lru_cache(maxsize=1024)(_outlined)

    def read(self, document: SourceText) -> HoldFileReading:
        text = split_lines(document.text)
        if PAGE_BREAK in document.text:
            text = without_running_lines(text, self._words)
        raw = ["", *text]  # so that a line's number is its index
        lines = list(map(self._lines.classify, raw))
        layout, outlines = self._outlined(tuple([line.shape for line in lines[1:]]))
        file = HoldFile(document.name, raw, lines, outlines, self._values)
        payments = []
        for outline in outlines:
            if outline.is_payment:
                payments.append(read_payment(outline, file))
            else:
                why = "A payment starts here, but has no status, notice or item. Add them, or remove it."
                file.report(outline.line, "error", "payment_unread", why)
        if not payments:
            return _no_payment(document)
        if document.scanned:
            payments = _from_a_scan(payments, document.scanned, file)
        payments = _with_any_reply(payments, file)
        return HoldFileReading(payments, tuple(file.problems), layout.shown(text))


def read_hold_file(document: SourceText, options: ReadOptions) -> HoldFileReading:
    return HoldFileReader(options).read(document)


def _outlined(shapes: tuple[Shape, ...]) -> tuple[FileSections, list[Outline]]:
    layout = FileSections(shapes)
    return layout, [Outline(sections, shapes) for sections in layout.payments]


def _from_a_scan(payments: list[Payment], pages: tuple[int, ...], file: HoldFile) -> list[Payment]:
    """Marks them provisional. OCR may miss a line, so "no record" and "nothing cited" become unknown."""
    file.report(
        None,
        "warning",
        "scanned",
        f"Scanned pages were read by text recognition: {', '.join(map(str, pages))}. The verdict is "
        "provisional: check the values against the original.",
    )
    return [
        payment.partly_read(set(payment.hold_cited_refs) - {item.item_ref for item in payment.items})
        for payment in payments
    ]


def _with_any_reply(payments: list[Payment], file: HoldFile) -> list[Payment]:
    """Marks the payments provisional if the hold file is quoted under a newer message."""
    first = payments[0]
    start = first.lines.get("hold_set_on") or max(first.lines.values(), default=1)
    line = newer_line(file.raw, file.lines, start)
    if line is None:
        return payments
    file.report(
        line,
        "warning",
        "newer_text",
        f"The hold file is quoted from an earlier message. Newer text says {quoted(file.lines[line].text)}, "
        "so the verdict is provisional. Read it, and check that the hold still stands.",
    )
    return [replace(payment, provisional=True) for payment in payments]


def _no_payment(document: SourceText) -> HoldFileReading:
    found = 'No payment was found: a hold file has headings such as "Pay Application" and "Payment Status".'
    return HoldFileReading([], [Problem(document.name, 1, "error", found, "file_unread.no_payment")])
