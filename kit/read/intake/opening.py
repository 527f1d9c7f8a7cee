"""Unpacks each source, and opens each file in it as documents, as sheets or as text."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial

from kit.domain.problems import Problem
from kit.errors import UnreadableError
from kit.formats.containers import UnpackedFile, unpack
from kit.formats.opening import Opened, open_file
from kit.formats.own_output import is_own_output
from kit.formats.pages import Progress
from kit.formats.sheet import IsHeader
from kit.formats.text import SourceText
from kit.read.intake import documents, exports, letters
from kit.read.intake.arrival import Arrival
from kit.read.options import ReadOptions
from kit.read.sources import Source
from kit.read.tables.reader import is_header
from kit.text.tax_numbers import masked_text


def open_sources(sources: Sequence[Source], options: ReadOptions) -> Iterator[list[Arrival]]:
    """For each source, the file itself, or the files inside an e-mail or a zip file."""
    is_known_header = lru_cache(maxsize=1024)(partial(is_header, words=options.words))

    def names_columns(cells: Sequence[str]) -> bool:
        """Files from one system begin with the same lines, so each line is judged once."""
        return is_known_header(tuple(cells))

    for done, source in enumerate(sources):
        options.progress("Reading files", done, len(sources))

        def within_file(task: str, page: int, pages: int, done: int = done) -> None:
            options.progress(f"{task} ({page + 1} of {pages})", done, len(sources))

        try:
            files = unpack(source.name, source.read())
        except UnreadableError as error:
            files = [UnpackedFile(source.name, b"", fault=str(error))]
        yield [_open(file, names_columns, within_file, options) for file in files]
    options.progress("Reading files", len(sources), len(sources))


def open_document(source: Source) -> SourceText:
    """A source's text, or UnreadableError."""
    document = open_file(source.name, source.read(), is_header=lambda _: False).document
    if document is None:
        raise UnreadableError("This is a table, where a document is needed. Give a hold file or a letter.")
    return _without_tax_numbers(document)


def _open(file: UnpackedFile, names_columns: IsHeader, progress: Progress, options: ReadOptions) -> Arrival:
    if is_own_output(file.data):
        return Arrival(file, Opened(file.name, exports.OWN_OUTPUT))
    if not documents.may_be_one(file):
        return Arrival(file, _as_sheets_or_text(file, names_columns, options))
    from kit.read.documents import read_file

    found, problems = read_file(file, progress)
    if found and all(document.kind != "other" for document in found):
        return Arrival(file, Opened(file.name, "document"), found, problems)
    return Arrival(file, _as_sheets_or_text(file, names_columns, options), found, problems)


def _as_sheets_or_text(file: UnpackedFile, names_columns: IsHeader, options: ReadOptions) -> Opened:
    try:
        if file.fault:
            raise UnreadableError(file.fault)
        opened = open_file(file.name, file.data, names_columns)
        opened = letters.opened_as_letter(file, opened, options) or opened
    except UnreadableError as error:
        return Opened(
            file.name, "", problems=[Problem(file.name, error.line, "error", str(error), "file_unread")]
        )
    opened.document = opened.document and _without_tax_numbers(opened.document)
    return opened


def _without_tax_numbers(document: SourceText) -> SourceText:
    return document._replace(text=masked_text(document.text))
