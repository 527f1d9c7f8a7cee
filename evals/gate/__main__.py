"""python -m evals.gate"""

from pathlib import Path
from typing import Annotated

import typer

from evals.command import ResultsOption, run_command
from kit.errors import HoldReasonError

EXIT_CODES = {"pass": 0, "fail": 1, "blocked": 2}
MAX_SHOWN = 5


def main(
    run_id: Annotated[str, typer.Argument(metavar="ID", help="A run on a sealed dataset.")],
    results: ResultsOption = None,
    dataset: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The dataset, if it has moved since the run.")
    ] = None,
    receipt: Annotated[
        Path | None, typer.Option(metavar="FILE", help="For the receipt.", show_default="in the run's folder")
    ] = None,
) -> None:
    """Judge a run by the sealed rules: pass (exit 0), fail (1) or blocked (2)."""
    from evals.gate.judgement import judge
    from evals.gate.markdown import one_line
    from evals.gate.receipt import RECEIPT, Receipt
    from evals.run.store import find_run
    from kit.resources import is_installed

    try:
        run = find_run(run_id, results)
    except HoldReasonError:
        typer.echo("blocked")
        raise
    judgement = judge(run, dataset)
    lines = [judgement.result, judgement.subject, judgement.outcome, *judgement.blockers[:MAX_SHOWN]]
    for finding in judgement.broken:
        failing = list(dict.fromkeys(finding.failing))
        ids = ", ".join(failing[:MAX_SHOWN]) + (", ..." if failing[MAX_SHOWN:] else "")
        lines.append(
            f"{finding.priority} {finding.rule}: {len(finding.failing)} of {len(finding.cases)} fail ({ids})"
        )
    typer.echo("\n".join(map(one_line, lines)))

    if receipt or not is_installed(run.folder):
        path = receipt or run.folder / RECEIPT
        path.write_bytes(Receipt.of(judgement).to_markdown().encode())
        typer.echo(f"The receipt is {path}", err=True)
    raise typer.Exit(EXIT_CODES[judgement.result])


if __name__ == "__main__":
    run_command(main)
