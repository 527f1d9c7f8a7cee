"""Opens each file and classifies it: a table, a received document, or text that may be a hold file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

from kit.app.actions.saving import is_own_output
from kit.domain.documents import Document
from kit.domain.problems import Problem
from kit.errors import UnreadableError
from kit.formats import signatures
from kit.formats.containers import File, unpack
from kit.formats.opening import Opened, open_file
from kit.formats.pages import Progress
from kit.formats.sheet import IsHeader
from kit.formats.text import SourceText
from kit.read.options import ReadOptions
from kit.read.sources import Source
from kit.read.tables.reader import is_header
from kit.text.tax_numbers import masked_text

OWN_OUTPUT = "export"
_LINES_IN_A_LETTER = 60
_TABLE_ENDINGS = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


@dataclass(frozen=True, slots=True)
class Arrival:
    """One file, perhaps from inside an e-mail or a zip file."""

    file: File
    opened: Opened
    documents: Sequence[Document] | None = None  # None for a table or plain text: not read as a document
    document_problems: Sequence[Problem] = ()

    @property
    def is_table(self) -> bool:
        return bool(self.opened.sheets) or (
            not self.opened.document and self.file.name.lower().endswith(_TABLE_ENDINGS)
        )

    @property
    def is_recognised_document(self) -> bool:
        return any(document.kind != "other" for document in self.documents or ())

    @property
    def is_covering_note(self) -> bool:
        """An e-mail that only brings its attachments."""
        return self.documents is not None and not self.documents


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
            files = [File(source.name, b"", fault=str(error))]
        yield [_open(file, names_columns, within_file, options) for file in files]
    options.progress("Reading files", len(sources), len(sources))


def _open(file: File, names_columns: IsHeader, progress: Progress, options: ReadOptions) -> Arrival:
    if is_own_output(file.data):
        said = "This is an export or a workspace of hold-reason's own, so it was left out."
        left_out = Problem(file.name, None, "warning", said, "own_output")
        return Arrival(file, Opened(file.name, OWN_OUTPUT, problems=[left_out]), documents=())
    documents: Sequence[Document] | None = None
    problems: Sequence[Problem] = ()
    if not file.fault and _may_be_a_document(file):
        from kit.read.documents import read_file

        documents, problems = read_file(file, progress)
        if documents and all(document.kind != "other" for document in documents):
            return Arrival(file, Opened(file.name, "document"), documents, problems)
    try:
        if file.fault:
            raise UnreadableError(file.fault)
        opened = open_file(file.name, file.data, names_columns)
        opened = _as_letter_with_table(file, opened, options) or opened
        opened.document = opened.document and without_tax_numbers(opened.document)
    except UnreadableError as error:
        fault = Problem(file.name, error.line, "error", str(error), "file_unread")
        opened = Opened(file.name, "", problems=[fault])
    return Arrival(file, opened, documents, problems)


def _as_letter_with_table(file: File, opened: Opened, options: ReadOptions) -> Opened | None:
    """A letter may list its invoices in a table. Read as a report, it would lose its payee and its date."""
    is_short = len(opened.sheets) == 1 and len(opened.sheets[0]) <= _LINES_IN_A_LETTER
    if not (is_short and file.name.lower().endswith((".txt", ".pdf"))):
        return None
    from kit.read.letters.reader import LetterText

    as_text = open_file(file.name, file.data, is_header=lambda _: False)
    return as_text if as_text.document and LetterText(as_text.document, options).is_to_one_payee else None


def without_tax_numbers(document: SourceText) -> SourceText:
    masked = masked_text(document.text)
    return document if masked == document.text else document._replace(text=masked)


def _may_be_a_document(file: File) -> bool:
    has_pages = (
        signatures.is_pdf(file.data) or signatures.is_picture(file.data) or signatures.is_word(file.data)
    )
    return has_pages or signatures.is_mail(file.name, file.data)
