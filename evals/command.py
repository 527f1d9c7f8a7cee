"""What every `python -m evals.NAME` command shares: options, printing and error handling."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer
from rich import box
from rich.table import Table as RichTable

from evals.tables import Table
from kit.cli.streams import results, tolerate_code_page
from kit.domain.formatting import printable
from kit.errors import HoldReasonError

DatasetOption = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR", help="A folder with corpus/ and gold.jsonl.", show_default="the sample corpus"
    ),
]
SplitOption = Annotated[str | None, typer.Option(metavar="NAME", help="Only the files of this split.")]
ResultsOption = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="The folder of runs.", show_default="results/ in your data folder"),
]


def run_command(main: Callable[..., None]) -> None:
    """Run `main` as the command. An error that the user can fix prints its message and exits with 2."""
    tolerate_code_page()
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.command()(main)
    try:
        app()
    except HoldReasonError as error:
        typer.echo(str(error), err=True)
        raise SystemExit(2) from None
    except OSError as error:
        place = error.filename or "A file"
        typer.echo(
            f"{place}: cannot be used ({error.strerror}). Check the path and its permissions.", err=True
        )
        raise SystemExit(2) from None


def print_line(text: str) -> None:
    results().print(printable(text), soft_wrap=True)


def print_table(rows: Table) -> None:
    if rows:
        table = RichTable(
            *(headings := dict.fromkeys(name for row in rows for name in row)), box=box.SIMPLE_HEAD
        )
        for column in table.columns:
            column.overflow = "fold"
        for row in rows:
            table.add_row(*(printable(row.get(name, "")) for name in headings))
        results().print(table)
