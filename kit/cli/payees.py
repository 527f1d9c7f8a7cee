"""hold-reason payees and updates"""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console

from kit.cli import flags, streams
from kit.cli.lists import AsOf, Format, list_table, open_office, write_list
from kit.domain.formatting import count, day
from kit.report.plain import plain

if TYPE_CHECKING:
    from kit.views.payees import Payee

_USUAL_DAYS = 30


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
    from kit.report.payees import payees_json, payees_workbook
    from kit.views.payees import payees as every_payee

    office, days = (
        open_office(workspace_file, as_of, report_format, output),
        _USUAL_DAYS if within is None else within,
    )
    with streams.working():
        everyone = every_payee(office.every_payee())
    listed = [
        one
        for one in everyone
        if within is None or one.expiring(days) or any(line.has_lapsed for line in one.open)
    ]
    write_list(
        report_format,
        output,
        table=lambda console: _print_payees(listed, days, office.day, console),
        json=lambda: payees_json(listed, office.day, days),
        xlsx=lambda: payees_workbook(listed, office.day),
    )


def updates(
    report_format: Format = None, output: flags.Output = None, workspace_file: flags.WorkspaceFile = None
) -> None:
    """List what was recorded or accepted here, and your tracker does not yet say. It is never written to."""
    from kit.report.payees import updates_json, updates_workbook
    from kit.views.updates import HEADINGS, tracker_updates

    with streams.working():
        found = tracker_updates(
            open_office(workspace_file, "today", report_format, output).every_payee().portfolio
        )
    table = list_table(HEADINGS, (one.in_words for one in found))
    write_list(
        report_format,
        output,
        table=lambda console: console.print(
            table if found else "Your tracker says all that was recorded here."
        ),
        json=lambda: updates_json(found),
        xlsx=lambda: updates_workbook(found),
    )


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
            list_table(["Payee", "Held", "Open or not known", f"Expires within {count(days, 'day')}"], rows)
        )
