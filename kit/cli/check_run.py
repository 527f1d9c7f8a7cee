"""hold-reason screen"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console

from kit.app.actions.saving import check_output
from kit.cli import flags, streams
from kit.cli.lists import AsOf, Format, list_table, open_office, write_list
from kit.domain.formatting import day, money
from kit.report.plain import plain

if TYPE_CHECKING:
    from kit.views.check_run import CheckRun


def screen(
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH...", help="The proposed payments, or the open payables.")
    ],
    as_of: AsOf = "today",
    report_format: Format = None,
    output: flags.Output = None,
    date_order: flags.DateOrder = None,
    mapping: flags.MappingFile = None,
    workspace_file: flags.WorkspaceFile = None,
) -> None:
    """Check a check run against the workspace, before it is paid. Nothing is imported.

    Exits with 0 if every payment is clear, 1 if not, and 2 for a bad flag or path.
    """
    from kit.read.mapping import Mapping
    from kit.read.sources import find_sources
    from kit.report.check_run import check_run_json, check_run_workbook

    sources, answers = find_sources(paths), Mapping.load(mapping)
    check_output(
        output, [*filter(None, [mapping]), *(one.content for one in sources if isinstance(one.content, str))]
    )
    office = open_office(workspace_file, as_of, report_format, output)
    answers = office.mapping.updated_by(answers.with_settings(date_order=date_order or answers.date_order))
    with streams.working():
        run = office._replace(mapping=answers).screen(sources)
    write_list(
        report_format,
        output,
        table=lambda console: _print_check_run(run, console),
        json=lambda: check_run_json(run),
        xlsx=lambda: check_run_workbook(run),
    )
    for note in run.notes:
        streams.errors().print(plain(f"note: {note}"))
    streams.print_problems(run.problems)
    raise typer.Exit(0 if run.is_clear else 1)


def _print_check_run(run: CheckRun, console: Console) -> None:
    from kit.views.check_run import LOOKS

    console.print(plain(f"To pay: {run.total()}, judged on {day(run.judged_on)}.", "bold"))
    for answer, look in LOOKS.items():
        if own := run.having(answer):
            console.print(plain(f"\n{look}: {run.total(answer)}", "bold"))
            rows = (
                [
                    one.payee_name,
                    one.name,
                    one.project,
                    money(one.amount, one.amount_currency),
                    " ".join(one.reasons),
                ]
                for one in own
            )
            console.print(list_table(["Payee", "Payment", "Project", "To pay", "Why"], rows))
