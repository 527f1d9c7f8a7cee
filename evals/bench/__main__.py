"""python -m evals.bench"""

import os
import platform
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from evals.bench.measures import MEASURES
from evals.command import run_command
from kit.errors import OptionError


def main(
    only: Annotated[list[str] | None, typer.Argument(help=f"Any of: {', '.join(MEASURES)}.")] = None,
) -> None:
    """Print each figure beside its baseline, as a Markdown table. Exits with 1 if a limit is missed."""
    if unknown := set(only or ()) - MEASURES.keys():
        raise OptionError(f"There is no measure {unknown.pop()}. Use any of: {', '.join(MEASURES)}.")
    typer.echo(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n")
    typer.echo("| Work | Measured | Baseline | | Ratio | At most |\n|---|--:|---|--:|--:|--:|")
    missed = False
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["HOLD_REASON_HOME"] = scratch
        for figure in (
            f
            for name, measure in MEASURES.items()
            if name in (only or MEASURES)
            for f in measure(Path(scratch))
        ):
            over = figure.ratio > figure.limit
            missed |= over
            typer.echo(
                f"| {figure.work} | {figure.amount(figure.measured)} | {figure.baseline_name} "
                f"| {figure.amount(figure.baseline)} | {figure.ratio:.2f}{' (missed)' * over} | "
                f"{figure.limit:g} |"
            )
    raise typer.Exit(missed)


if __name__ == "__main__":
    run_command(main)
