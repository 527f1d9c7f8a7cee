"""hold-reason screen, payees and updates"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from rich.console import Console
from rich.table import Table

from kit.app.actions.saving import check_output
from kit.cli import flags, streams
from kit.cli.shared import open_workspace, parse_day
from kit.domain.formatting import count, day, money
from kit.report.plain import plain

if TYPE_CHECKING:
    from kit.app.session.office import Office
    from kit.views.check_run import CheckRun
    from kit.views.payees import Payee

Format = Annotated[
    Literal["table", "json", "xlsx"] | None,
    typer.Option("--format", help="By default table, or what --output's ending says."),
]
AsOf = Annotated[str, typer.Option(metavar="today|YYYY-MM-DD", help="The date to judge on.")]

_USUAL_DAYS = 30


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
    from kit.report import desk_lists

    sources, answers = find_sources(paths), Mapping.load(mapping)
    check_output(
        output, [*filter(None, [mapping]), *(one.content for one in sources if isinstance(one.content, str))]
    )
    office = _office(workspace_file, as_of, report_format, output)
    answers = office.mapping.updated_by(answers.with_settings(date_order=date_order or answers.date_order))
    with streams.working():
        run = office._replace(mapping=answers).screen(sources)
    _write(
        report_format,
        output,
        table=lambda console: _print_check_run(run, console),
        json=lambda: desk_lists.check_run_json(run),
        xlsx=lambda: desk_lists.check_run_workbook(run),
    )
    for note in run.notes:
        streams.errors().print(plain(f"note: {note}"))
    streams.print_problems(run.problems)
    raise typer.Exit(0 if run.is_clear else 1)


def payees(
    within: Annotated[
        int | None,
        typer.Option(
            metavar="DAYS", min=0, max=3650, help="Only those whose cover has ended, or ends by then."
        ),
    ] = None,
    as_of: AsOf = "today",
    report_format: Format = None,
    output: flags.Output = None,
    workspace_file: flags.WorkspaceFile = None,
) -> None:
    """List every payee on file: what is open, what expires soon, and what is held."""
    from kit.report import desk_lists
    from kit.views.payees import payees as every_payee

    office, days = (
        _office(workspace_file, as_of, report_format, output),
        _USUAL_DAYS if within is None else within,
    )
    with streams.working():
        everyone = every_payee(office.every_payee())
    listed = [
        one
        for one in everyone
        if within is None or one.expiring(days) or any(line.has_lapsed for line in one.open)
    ]
    _write(
        report_format,
        output,
        table=lambda console: _print_payees(listed, days, office.day, console),
        json=lambda: desk_lists.payees_json(listed, office.day, days),
        xlsx=lambda: desk_lists.payees_workbook(listed, office.day),
    )


def updates(
    report_format: Format = None, output: flags.Output = None, workspace_file: flags.WorkspaceFile = None
) -> None:
    """List what was recorded or accepted here, and your tracker does not yet say. It is never written to."""
    from kit.report import desk_lists
    from kit.views.updates import HEADINGS, tracker_updates

    with streams.working():
        found = tracker_updates(
            _office(workspace_file, "today", report_format, output).every_payee().portfolio
        )
    table = _table(HEADINGS, (one.in_words for one in found))
    _write(
        report_format,
        output,
        table=lambda console: console.print(
            table if found else "Your tracker says all that was recorded here."
        ),
        json=lambda: desk_lists.updates_json(found),
        xlsx=lambda: desk_lists.updates_workbook(found),
    )


def _office(
    workspace_file: Path | None, as_of: str, report_format: str | None, output: Path | None
) -> Office:
    from kit.app.session.office import Office

    streams.check_workbook_target(report_format or "", output)
    when, workspace = parse_day("--as-of", as_of) or date.today(), open_workspace(workspace_file)
    check_output(output, [workspace.path])
    return Office.of_workspace(workspace, when)


def _write(
    chosen: str | None, output: Path | None, table: Callable[[Console], None], **files: Callable[[], bytes]
) -> None:
    if content := files.get(chosen or (output.suffix[1:].lower() if output else "")):
        streams.write_result([content()], output)
    else:
        streams.write_table(table, output)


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
            console.print(_table(["Payee", "Payment", "Project", "To pay", "Why"], rows))


def _print_payees(listed: Sequence[Payee], days: int, today: date, console: Console) -> None:
    rows = (
        [
            one.name,
            one.held.money if one.holds else "",
            "\n".join(one.concerns),
            "\n".join(f"{line.name}: {day(line.expires_on)}" for line in one.expiring(days)),
        ]
        for one in listed
    )
    console.print(plain(f"{count(len(listed), 'payee')}, judged on {day(today)}.", "bold"))
    if listed:
        console.print(
            _table(["Payee", "Held", "Open or not known", f"Expires within {count(days, 'day')}"], rows)
        )


def _table(headings: Iterable[str], rows: Iterable[Sequence[str | None]]) -> Table:
    table = Table(box=None, pad_edge=False)
    for heading in headings:
        is_money = heading in ("To pay", "Held")
        table.add_column(heading, justify="right" if is_money else "left", overflow="fold")
    for row in rows:
        table.add_row(*(plain(cell or "") for cell in row))
    return table
