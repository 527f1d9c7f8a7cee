"""What screen, payees and updates share: their flags, and a list as a table, JSON or a workbook."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from rich.console import Console
from rich.table import Table

from kit.app.actions.saving import check_output
from kit.cli import streams
from kit.cli.shared import open_workspace, parse_day
from kit.report.plain import plain

if TYPE_CHECKING:
    from kit.app.session.office import Office

Format = Annotated[
    Literal["table", "json", "xlsx"] | None,
    typer.Option("--format", help="By default table, or what --output's ending says."),
]
AsOf = Annotated[str, typer.Option(metavar="today|YYYY-MM-DD", help="The date to judge on.")]


def open_office(
    workspace_file: Path | None, as_of: str, report_format: str | None, output: Path | None
) -> Office:
    from kit.app.session.office import Office

    streams.check_workbook_target(report_format or "", output)
    when, workspace = parse_day("--as-of", as_of) or date.today(), open_workspace(workspace_file)
    check_output(output, [workspace.path])
    return Office.of_workspace(workspace, when)


def write_list(
    chosen: str | None, output: Path | None, table: Callable[[Console], None], **files: Callable[[], bytes]
) -> None:
    if content := files.get(chosen or (output.suffix[1:].lower() if output else "")):
        streams.write_result([content()], output)
    else:
        streams.write_table(table, output)


def list_table(headings: Iterable[str], rows: Iterable[Sequence[str | None]]) -> Table:
    table = Table(box=None, pad_edge=False)
    for heading in headings:
        is_money = heading in ("To pay", "Held")
        table.add_column(heading, justify="right" if is_money else "left", overflow="fold")
    for row in rows:
        table.add_row(*(plain(cell or "") for cell in row))
    return table
