"""What a page shows of the case that a missed answer is about: its lines, its page or its tables."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from evals.datasets.dataset import Dataset
from evals.datasets.documents import open_document, refuse_if_held_out, text_to_show
from evals.datasets.gold import Gold
from evals.grade.marks import FileMarks, Miss
from kit.domain.names import name_key, ref_key
from kit.domain.records import Payment
from kit.formats import signatures
from kit.formats.containers import unpack
from kit.formats.opening import open_file
from kit.read.documents import page_picture
from kit.read.tables.reader import is_header
from kit.read.vocabulary import vocabulary

CONTEXT = 2  # lines on each side of a marked one
_TOP_ROWS = 6  # of a table, so that its headers are shown

# The values that each verdict is worked out from. Any other miss is about its own value.
_DEPENDS_ON = {
    "currency": ("item_class", "flag_status", "last_verified", "evidence_received"),
    "refresh_due": ("item_class", "last_verified"),
    "well_founded": ("payment_state", "hold_set_on", "hold_cited_refs"),
    "escalate": ("payment_state", "hold_set_on", "hold_cited_refs"),
}


class SourceLine(NamedTuple):
    number: int  # 0 for a heading
    text: str
    marked: bool


class Source(NamedTuple):
    text: str | None
    note: str
    excerpt: tuple[SourceLine, ...] = ()  # the lines that the miss is about, and those around them
    picture: bytes | None = None


def source_of(dataset: Dataset, file: FileMarks, miss: Miss) -> Source:
    gold = dataset.gold[file.gold.id]
    refuse_if_held_out(dataset, gold)
    if dataset.path(gold).is_dir():
        return _folder(dataset, gold, miss)
    if gold.task == "hold_file":
        text, payment = text_to_show(dataset, gold)
        return Source(text, "Any contact section is left out.", excerpt(text, payment, miss))
    if gold.document and (picture := _picture(dataset.path(gold), file)):
        return Source(None, "The first page. The values that the reader took are marked.", picture=picture)
    text = open_document(dataset, gold).text
    values = [name_key(value) for value in (miss.gold, miss.answer) if len(value) > len("none")]
    lines = [
        SourceLine(number, line, any(value in name_key(line) for value in values))
        for number, line in enumerate(text.rstrip().split("\n"), 1)
    ]
    note = (
        "A line that has either value word for word is marked." if any(line.marked for line in lines) else ""
    )
    return Source(None, note, tuple(lines))


def excerpt(text: str, payment: Payment | None, miss: Miss) -> tuple[SourceLine, ...]:
    """Empty if the miss has no place in the text. `payment` is the rules reader's reading of the text."""
    lines = dict(enumerate(text.split("\n"), 1))
    marked = (payment and _lines_read(payment, miss)) or _lines_naming(lines, miss)
    return tuple(
        SourceLine(number, line, number in marked)
        for number, line in lines.items()
        if any(abs(number - mark) <= CONTEXT for mark in marked)
    )


def _lines_read(payment: Payment, miss: Miss) -> set[int]:
    fields = _DEPENDS_ON.get(miss.field, (miss.field,))
    if miss.item_ref is None:
        return {payment.lines[field] for field in fields if field in payment.lines}
    items = [item for item in payment.items if ref_key(item.item_ref) == ref_key(miss.item_ref)]
    values = {item.lines[field] for item in items for field in fields if field in item.lines}
    return values | {item.line for item in items if item.line}


def _lines_naming(lines: dict[int, str], miss: Miss) -> set[int]:
    """For prose, and for an item that is cited but has no block."""
    if miss.item_ref is None and (miss.field in _DEPENDS_ON or miss.gold in ("yes", "no", "none", "unknown")):
        return set()
    wanted = [miss.item_ref] if miss.item_ref else miss.gold.split(", ")
    return {number for number, line in lines.items() if any(ref_key(one) in ref_key(line) for one in wanted)}


def _picture(path: Path, file: FileMarks) -> bytes | None:
    """Of the file, or of an e-mail's attachment. A Word document has no pages to show."""
    boxes = [box for document in (file.record.documents if file.record else ()) for box in document.boxes]
    for inner in unpack(path.name, path.read_bytes()):
        if signatures.is_pdf(inner.data) or signatures.is_picture(inner.data):
            return page_picture(inner.data, 1, boxes)
    return None


def _folder(dataset: Dataset, gold: Gold, miss: Miss) -> Source:
    """The rows of the report and the tracker that name the payment or its payee."""
    invoice, _, rest = (miss.item_ref or "").partition(", ")
    payee = name_key(" ".join(rest.split()[:2]))
    lines = []
    for name, rows in _tables(dataset.paths(gold)):
        lines.append(SourceLine(0, name, False))
        for number, cells in enumerate(rows, 1):
            marked = invoice in cells or any(payee and payee in name_key(cell) for cell in cells)
            if any(cells) and (marked or number <= _TOP_ROWS):
                lines.append(SourceLine(number, " | ".join(cells).strip(" |"), marked))
    folder = dataset.path(gold)
    names = ", ".join(path.relative_to(folder).as_posix() for path in dataset.paths(gold))
    return Source(
        None,
        f"The top of each table, and the rows that name this payee. The folder has: {names}.",
        tuple(lines),
    )


def _tables(paths: list[Path]) -> Iterator[tuple[str, list[tuple[str, ...]]]]:
    """A PDF is left out, since opening a scan would mean waiting for OCR."""
    for path in paths:
        data = path.read_bytes()
        if not (signatures.is_pdf(data) or signatures.is_picture(data)):
            opened = open_file(path.name, data, lambda cells: is_header(cells, words=vocabulary()))
            yield from ((sheet.name, sheet.top(len(sheet))) for sheet in opened.sheets)
