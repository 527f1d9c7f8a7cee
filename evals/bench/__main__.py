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
        os.environ["HOLD_REASON_HOME"] = scratch
        for row in rows:
            try:
                figure = ROWS[row](Path(scratch))
            except NotMeasuredError as reason:
                typer.echo(f"| `{row}` | Not measured: {reason} | | | | | |")
                continue
            over = figure.ratio > figure.limit
            missed |= over
            typer.echo(
                f"| `{row}` | {figure.work} | {figure.amount(figure.measured)} | {figure.baseline_name} "
                f"| {figure.amount(figure.baseline)} | {figure.ratio:.2f}{' (missed)' * over} | "
                f"{figure.limit:g} |"
            )
    raise typer.Exit(missed)


if __name__ == "__main__":
    run_command(main)
