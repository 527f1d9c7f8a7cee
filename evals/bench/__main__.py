"""python -m evals.bench"""

import os
import platform
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from evals.bench.rows import ROWS, chosen_rows
from evals.bench.timing import NotMeasuredError
from evals.command import run_command


def main(
    only: Annotated[
        list[str] | None, typer.Argument(help=f"Rows, or groups such as office: {', '.join(ROWS)}.")
    ] = None,
) -> None:
    """Print each figure beside its baseline, as a Markdown table. Exits with 1 if a limit is missed."""
    rows = chosen_rows(only or [])
    typer.echo(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n")
    typer.echo("| Row | Work | Measured | Baseline | | Ratio | At most |\n|---|---|--:|---|--:|--:|--:|")
    missed = False
    with tempfile.TemporaryDirectory() as scratch:
        # Compiled modules are kept, as an install keeps them.
        os.environ.update(HOLD_REASON_HOME=scratch, PYTHONDONTWRITEBYTECODE="", PYTHONPYCACHEPREFIX=scratch)
        for row in rows:
            try:
                for figure in ROWS[row](Path(scratch)):
                    typer.echo(f"| `{row}` | {' | '.join(figure.cells)} |")
                    missed |= figure.is_missed
            except NotMeasuredError as reason:
                typer.echo(f"| `{row}` | Not measured: {reason} | | | | | |")
    raise typer.Exit(missed)


if __name__ == "__main__":
    run_command(main)
