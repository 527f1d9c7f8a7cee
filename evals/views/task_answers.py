"""A document, memo, letter or week of a run: gold beside the answer, and the source of a miss."""

from collections.abc import Iterator
from pathlib import Path

from evals.datasets.dataset import Dataset
from evals.datasets.documents import open_document, refuse_if_held_out
from evals.datasets.gold import Gold
from evals.grade.marks import FileMarks
from evals.grade.misses import Miss
from evals.views.excerpt import Source, SourceLine
from kit.domain.names import name_key
from kit.formats import signatures
from kit.formats.containers import unpack
from kit.formats.opening import open_file
from kit.read.documents import page_picture
from kit.read.tables.reader import is_header
from kit.read.vocabulary import vocabulary

_TOP_ROWS = 6  # of a table, so that its headers are shown


def task_source(dataset: Dataset, file: FileMarks, miss: Miss) -> Source:
    gold = dataset.gold[file.gold.id]
    refuse_if_held_out(dataset, gold)
    if gold.week:
        return _week(dataset, gold, miss)
    if gold.document and (picture := _picture(dataset.path(gold), file)):
        return Source(None, "The first page. The values that the reader took are marked.", picture=picture)
    text = open_document(dataset, gold).text
    values = [name_key(value) for value in (miss.gold, miss.answer) if len(value) > len("none")]
    lines = [
        SourceLine(number, line, any(value in name_key(line) for value in values))
        for number, line in enumerate(text.rstrip().split("\n"), 1)
    ]
    note = "A line that has either value word for word is marked." * any(line.marked for line in lines)
    return Source(None, note, tuple(lines))


def _picture(path: Path, file: FileMarks) -> bytes | None:
    """Of the file, or of an e-mail's attachment. A Word document has no pages to show."""
    boxes = [box for document in (file.record.documents if file.record else ()) for box in document.boxes]
    for inner in unpack(path.name, path.read_bytes()):
        if signatures.is_pdf(inner.data) or signatures.is_picture(inner.data):
            return page_picture(inner.data, 1, boxes)
    return None


def _week(dataset: Dataset, gold: Gold, miss: Miss) -> Source:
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
        f"The top of each table, and the rows that name this payee. The week has: {names}.",
        tuple(lines),
    )


def _tables(paths: list[Path]) -> Iterator[tuple[str, list[tuple[str, ...]]]]:
    """A PDF is left out, since opening a scan would mean waiting for OCR."""
    for path in paths:
        data = path.read_bytes()
        if not (signatures.is_pdf(data) or signatures.is_picture(data)):
            opened = open_file(path.name, data, lambda cells: is_header(cells, words=vocabulary()))
            yield from ((sheet.name, sheet.top(len(sheet))) for sheet in opened.sheets)
