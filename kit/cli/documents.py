"""hold-reason documents"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from rich.table import Table

from kit.cli import streams
from kit.errors import UnreadableError
from kit.report.plain import plain

if TYPE_CHECKING:
    from kit.domain.documents import Coverage, Document
    from kit.formats.pages import Progress
    from kit.read.documents import DocumentReading, UnpackedFile
    from kit.read.sources import Source


def documents(
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH...", help="Files, or folders to read recursively.")
    ],
    report_format: Annotated[Literal["table", "json"], typer.Option("--format")] = "table",
) -> None:
    """Show what is read from certificates, waivers, W-9s, payrolls and other documents that came in.

    Exits with 0 if every file could be opened, 1 if one could not, and 2 for a bad flag or path.
    """
    from kit.read.sources import find_sources

    with streams.progress_bar() as progress:
        found, problems = _read_all(find_sources(paths), progress)
    if report_format == "json":
        report = {
            "format": 1,
            "problems": [problem.published for problem in problems],
            "documents": [document.model_dump(mode="json") for document in found],
        }
        streams.write_json(report)
    else:
        streams.results().print(_table(found))
    streams.print_problems(problems)
    raise typer.Exit(any(problem.severity == "error" for problem in problems))


def _read_all(sources: list[Source], progress: Progress) -> DocumentReading:
    from kit.read.documents import DocumentReading, read_file

    whole = DocumentReading([], [])
    for done, source in enumerate(sources):

        def within_file(task: str, page: int, pages: int, done: int = done) -> None:
            progress(f"{task} ({page + 1} of {pages})", done, len(sources))

        for file in _files(source):
            progress("Reading documents", done, len(sources))
            reading = read_file(file, within_file)
            whole.documents.extend(reading.documents)
            whole.problems.extend(reading.problems)
    return whole


def _files(source: Source) -> list[UnpackedFile]:
    from kit.read.documents import UnpackedFile, unpack

    try:
        return unpack(source.name, source.read())
    except UnreadableError as error:
        return [UnpackedFile(source.name, b"", fault=str(error))]


def _table(found: list[Document]) -> Table:
    table = Table(box=None, pad_edge=False)
    for heading in ("File", "Kind", "Name", "Dated", "Job", "What it says", "Read by"):
        table.add_column(heading, overflow="fold")
    for document in found:
        says = [*map(_cover, document.covers), *([f"${document.amount:,}"] if document.amount else [])]
        cells = (
            document.source,
            "unreadable" if document.fault else document.kind.replace("_", " "),
            document.party,
            document.dated,
            document.project,
            "\n".join(filter(None, says)),
            None if document.fault else document.read_by,
        )
        table.add_row(*(plain(str(cell or "")) for cell in cells))
    return table


def _cover(cover: Coverage) -> str:
    dates = {"from": cover.effective_on, "to": cover.expires_on, "through": cover.through}
    said = [(cover.part or "").replace("_", " "), *(f"{word} {day}" for word, day in dates.items() if day)]
    return " ".join([*said, f"(${cover.limit:,.0f})" if cover.limit else ""]).strip()
