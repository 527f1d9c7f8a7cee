"""Reads hold files, one document at a time."""

import re

from kit.problems import Problem
from kit.read.dates import DateOrder, date_order, parse_date
from kit.read.holdfile.lines import Lines
from kit.read.holdfile.payment import is_payment, read_payment
from kit.read.holdfile.sections import Layout, lay_out
from kit.read.holdfile.stated import FileContext
from kit.read.holdfile.values import DATE_FIELDS, Values
from kit.read.options import ReadOptions
from kit.read.reading import Document, Reading
from kit.text import split_lines

_DRAWN = re.compile(r"\bdrawn(?: on)?:? (.*?)[).]*$", re.IGNORECASE)


class HoldFileReader:
    """Keep one for a whole batch: it remembers the lines and values that it has worked out."""

    def __init__(self, options: ReadOptions) -> None:
        self._options = options
        self._lines = Lines(options.words)
        self._values = {order: Values(options, order) for order in (None, "mdy", "dmy")}

    def read(self, document: Document) -> Reading:
        lines = split_lines(document.text)
        layout = lay_out(map(self._lines.__getitem__, lines))
        found = [sections for sections in layout.payments if is_payment(sections)]
        if not found:
            return Reading([], [_no_payment(document)])
        _label_drawn_dates(layout)
        file = FileContext(document.name, self._values[self._date_order(layout)])
        payments = [read_payment(sections, file, self._options) for sections in found]
        if len(found) < len(layout.payments):
            for sections in layout.payments:
                if not is_payment(sections):
                    why = "A payment starts here, but has no status, notice or item. Add them, or remove it."
                    file.report(sections[0].line, "error", why)
        return Reading(payments, file.problems, layout.shown(lines))

    def _date_order(self, layout: Layout) -> DateOrder | None:
        texts = [
            section.labels[name][1]
            for sections in layout.payments
            for section in sections
            if section.labels and not section.private
            for name in DATE_FIELDS
            if name in section.labels
        ]
        return date_order(map(parse_date, texts), self._options.date_order)


def read_hold_file(document: Document, options: ReadOptions) -> Reading:
    return HoldFileReader(options).read(document)


def _label_drawn_dates(layout: Layout) -> None:
    """The drawn date stands within a sentence; from here on it is treated like any labelled value."""
    for sections in layout.payments:
        for section in sections:
            if section.kind == "cycle":
                for number, text in section.text:
                    if drawn := _DRAWN.search(text):
                        section.repeats += (("drawn_on", (number, drawn[1])),)
                        section.labels.setdefault("drawn_on", (number, drawn[1]))


def _no_payment(document: Document) -> Problem:
    if not document.text.strip():
        return Problem(document.name, 1, "error", "The file is empty. Export or save it again.")
    return Problem(
        document.name,
        1,
        "error",
        'No payment was found: a hold file has headings such as "Pay Application" and "Payment Status". '
        "For a letter or another layout, try --reader auto.",
    )
