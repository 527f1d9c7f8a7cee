"""hold-reason changes and case"""

from pathlib import Path
from typing import Annotated, Literal

import typer

from kit.app.actions.saving import check_output
from kit.cli import flags, streams
from kit.cli.shared import open_workspace, parse_day


def changes(
    since: Annotated[
        str | None,
        typer.Option(metavar="DATE", help="By default, the date of the hold report before the latest."),
    ] = None,
    report_format: Annotated[
        Literal["table", "json", "xlsx", "html"] | None,
        typer.Option("--format", help="By default table, or what --output's ending says."),
    ] = None,
    output: flags.Output = None,
    workspace_file: flags.WorkspaceFile = None,
) -> None:
    """Say what changed, in money that adds up from the opening to the closing amount held."""
    from kit.report.changes_report import FORMATS, print_changes
    from kit.workspace.history import History

    chosen = report_format or (output.suffix.lower().removeprefix(".") if output else "table")
    streams.check_workbook_target(chosen, output)
    workspace = open_workspace(workspace_file)
    check_output(output, [workspace.path])
    with streams.working("Comparing the hold reports"):
        found = History(workspace).changes(parse_day("--since", since))
    if chosen in FORMATS:
        streams.write_result([FORMATS[chosen](found)], output)
    else:
        streams.write_table(lambda console: print_changes(found, console), output)


def case(
    payment: flags.Payment,
    output: Annotated[Path, typer.Option(metavar="FILE.html", help="Write the page here.")],
    known_on: flags.KnownOn = None,
    payee: flags.WhichPayee = None,
    project: flags.WhichProject = None,
    retainage: flags.Retainage = False,
    workspace_file: flags.WorkspaceFile = None,
) -> None:
    """Write one printable page with a payment's whole history, even if it is no longer listed."""
    from kit.report.case_file import case_file
    from kit.views.story import Sought
    from kit.workspace.history import History
    from kit.workspace.tracing import story

    workspace = open_workspace(workspace_file)
    check_output(output, [workspace.path])
    sought = Sought(payment, payee, project, retainage)
    with streams.working("Going through the imports"):
        found = story(History(workspace), sought, parse_day("--known-on", known_on))
    streams.write_result([case_file(found)], output)
