"""python -m evals.run"""

import sys
from datetime import UTC, datetime
from itertools import count
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from evals.command import DatasetOption, ResultsOption, SplitOption, run_command
from kit.errors import OptionError

if TYPE_CHECKING:
    from evals.run.plan import RunPlan
    from evals.run.record import FileRecord, ReaderName


def main(
    run_id: Annotated[str, typer.Option(metavar="ID", help="A new id, or that of a run to resume.")],
    stub: Annotated[bool, typer.Option("--stub", help="The model reader, with code as the model.")] = False,
    floor: Annotated[bool, typer.Option("--floor", help="A spreadsheet's flat 30-day window.")] = False,
    reader: Annotated[Literal["rules", "model", "auto"] | None, typer.Option(help="A real reader.")] = None,
    dataset: DatasetOption = None,
    split: SplitOption = None,
    files: Annotated[str | None, typer.Option(metavar="ID,...", help="Only these files.")] = None,
    tasks: Annotated[
        str | None, typer.Option(metavar="TASK,...", help="Only these tasks, such as memo,letter.")
    ] = None,
    repeat: Annotated[int, typer.Option(min=1, max=100, help="Read each file this many times.")] = 1,
    results: ResultsOption = None,
    note: Annotated[
        str | None, typer.Option(help="A note to keep with the run, such as its hardware.")
    ] = None,
    count_prefix: Annotated[
        bool, typer.Option("--count-prefix", help="Make two more short calls, to count the fixed prompt.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask before a paid run.")] = False,
) -> None:
    """Record a reader's answers on a dataset, and grade them."""
    from evals.datasets.dataset import Dataset, only_tasks
    from evals.grade.printing import print_grades
    from evals.run.plan import RunPlan
    from evals.run.recording import record_run

    named: list[ReaderName | None] = ["stub" if stub else None, "floor" if floor else None, reader]
    if len(readers := [name for name in named if name]) != 1:
        raise OptionError("Choose one of --stub, --floor and --reader rules|model|auto.")
    opened, ids = Dataset.open(dataset), None if files is None else _listed(files)
    if tasks is not None:
        ids = [gold.id for gold in only_tasks(opened.choose(split, ids), _listed(tasks))]
    plan = RunPlan(run_id, readers[0], opened, split, ids, repeat, results, note, count_prefix)
    if plan.resumes:
        typer.echo(f"Resuming {run_id}: {len(plan.remaining)} files remain.", err=True)
    _confirm_spending(plan, ask=sys.stdin.isatty() and not yes)
    done = count(1)

    def report(record: "FileRecord") -> None:
        if plan.settings or record.error:
            outcome = record.error or f"{record.seconds:.1f} s"
            typer.echo(f"{next(done)}/{len(plan.remaining)} {record.id}: {outcome}", err=True)

    try:
        print_grades(record_run(plan, report))
    except KeyboardInterrupt:
        typer.echo(
            "Interrupted. Every finished file is kept, and the same command resumes the run.", err=True
        )
        raise
    typer.echo(f"Recorded in {plan.folder}", err=True)


def _listed(names: str) -> list[str]:
    return [name.strip() for name in names.strip(", ").split(",")]


def _confirm_spending(plan: "RunPlan", ask: bool) -> None:
    from evals.check_labels.checks import check_labels
    from evals.cost.estimate import estimate, leaks

    if plan.settings is None:
        return
    typer.echo(estimate(plan, plan.settings, datetime.now(UTC)), err=True)
    if plan.settings.is_local:
        return
    wrong = [str(found) for found in check_labels(plan.dataset, plan.files) if found.severity == "error"]
    if errors := wrong or leaks(plan):
        raise OptionError("\n".join([*errors, "The labels fail their check, so nothing was called."]))
    if ask:
        typer.confirm(f"Send these files to {plan.settings.host}?", abort=True, err=True)


if __name__ == "__main__":
    run_command(main)
