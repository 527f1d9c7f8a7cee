"""python -m evals.check_labels"""

import typer

from evals.command import DatasetOption, SplitOption, run_command
from evals.datasets.dataset import Dataset


def main(dataset: DatasetOption = None, split: SplitOption = None) -> None:
    """Check gold against the files, the rule and the privacy filter. Exit 1 if anything disagrees."""
    from evals.check_labels.checks import check_labels, unlabelled_files
    from evals.datasets.documents import is_held_out

    labelled = Dataset.open(dataset)
    chosen = labelled.choose(split)
    problems = [*check_labels(labelled, chosen), *unlabelled_files(labelled)]
    for problem in problems:
        typer.echo(str(problem), err=True)
    outcome = f"problems: {len(problems)}" if problems else "gold is consistent"
    typer.echo(f"Checked {len(chosen)} files: {outcome}.")
    if unseen := sum(is_held_out(labelled, gold) for gold in chosen):
        typer.echo(f"{unseen} are held out, so they were not run through a reader or the privacy filter.")
    raise typer.Exit(1 if problems else 0)


if __name__ == "__main__":
    run_command(main)
