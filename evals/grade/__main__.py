"""python -m evals.grade"""

from pathlib import Path
from typing import Annotated, Literal

import typer

from evals.command import ResultsOption, run_command


def main(
    run_id: Annotated[str, typer.Argument(metavar="ID")],
    results: ResultsOption = None,
    output_format: Annotated[Literal["table", "json"], typer.Option("--format")] = "table",
    dataset: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The run's dataset, if it has moved.")
    ] = None,
    min_right: Annotated[int | None, typer.Option(min=0, help="Exit 1 with fewer files right.")] = None,
    max_wrong: Annotated[int | None, typer.Option(min=0, help="Exit 1 with more files wrong.")] = None,
) -> None:
    """Grade a run again, offline, with today's graders and gold. Exit 1 if it is not whole."""
    from evals.datasets.dataset import Dataset
    from evals.grade.limits import missed_limits
    from evals.grade.printing import print_grades
    from evals.grade.regrading import grades_json, regraded, save_grades
    from evals.run.guards import out_of_date
    from evals.run.store import find_run

    run = regraded(find_run(run_id, results), Dataset.open(dataset) if dataset else None)
    save_grades(run)
    if output_format == "json":
        typer.echo(grades_json(run), nl=False)
    else:
        print_grades(run)
    if not dataset and (found := out_of_date(run)):
        typer.echo(found.message, err=True)
    if missed := missed_limits(run, min_right, max_wrong):
        typer.echo("\n".join(missed), err=True)
    raise typer.Exit(0 if run.is_whole and not missed else 1)


if __name__ == "__main__":
    run_command(main)
