"""hold-reason import, sources and undo"""

import getpass
import sys
from datetime import date
from pathlib import Path
from typing import Annotated

import typer

from kit.cli import flags, streams
from kit.cli.shared import open_workspace, parse_day, print_entry
from kit.domain.formatting import count, day, moment
from kit.errors import HoldReasonError
from kit.report.plain import plain


def import_files(
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH...", help="Every file of one source, and any documents.")
    ],
    source: Annotated[
        str | None,
        typer.Option(metavar="NAME", help='The source that they replace. By default "hold report".'),
    ] = None,
    dated: Annotated[
        str | None,
        typer.Option(metavar="DATE", help="When the export was made. By default as printed on it, or today."),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say what it would do, and keep nothing.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", help="In a terminal, do not ask after a warning.")] = False,
    workspace_file: flags.WorkspaceFile = None,
    policy: flags.PolicyFile = None,
    regime: flags.Regime = None,
    date_order: flags.DateOrder = None,
    timezone: flags.Timezone = None,
    mapping: flags.MappingFile = None,
    reader: flags.Reader = "rules",
    by: Annotated[
        str | None, typer.Option(metavar="NAME", help="Who is importing. By default, your login.")
    ] = None,
) -> None:
    """Keep an export in the workspace in place of its source's last one, and say what changed.

    The policy, mapping and reading flags are remembered for the next import. If a table cannot be read,
    nothing is imported. Documents add to those already kept.
    """
    from kit.app.actions import importing
    from kit.app.actions.preview import preview
    from kit.app.files.loading import read_options, read_sources
    from kit.read.sources import find_sources
    from kit.report.changes_report import print_changes
    from kit.workspace.workspace import workspace_path

    path, made_on = workspace_path(workspace_file), parse_day("--dated", dated)
    chosen, answers = importing.settings_for_import(path, policy, mapping)
    with streams.progress_bar() as progress:
        options = read_options(
            chosen,
            regime=regime,
            date_order=date_order,
            timezone=timezone,
            mapping=answers,
            reader=reader,
            progress=progress,
        )
        intake = read_sources(find_sources(paths), options)
    streams.print_notes(intake.facts.source_tables)
    try:
        previewed = preview(path, intake, source, made_on)
    except HoldReasonError:
        streams.print_problems(intake.portfolio.problems)
        raise
    with streams.working():
        problems = previewed.problems
    streams.print_problems(problems)
    console = streams.results()
    for export in previewed.exports:
        console.print(plain(str(export)), soft_wrap=True)
    for caution in previewed.cautions:
        streams.errors().print(plain(f"warning: {caution}", "yellow"))

    if dry_run:
        console.print(
            f"Dry run: nothing was kept. {count(len(previewed.new_documents), 'document')} would be new."
        )
    else:
        if previewed.cautions and not yes and sys.stdin.isatty() and sys.stderr.isatty():
            typer.confirm("Import it all the same?", abort=True, err=True)
        with streams.working("Importing"):
            imported = importing.keep(previewed, by or getpass.getuser())
        console.print(plain(str(imported)), soft_wrap=True)
        if imported.has_changes_to_show:
            with importing.already_kept():
                with streams.working("Comparing the hold reports"):
                    changes = imported.history.changes()
                print_changes(changes, console)
        if imported.imports or imported.documents or imported.letters:
            undo = (
                f'; to take it back: hold-reason undo --by NAME --workspace "{path}"'
                if previewed.cautions
                else ""
            )
            console.print(
                plain(f'To review: hold-reason review --workspace "{path}"{undo}', "dim"), soft_wrap=True
            )
    reasons_unknown = intake.portfolio.payments["hold_cited_refs_unknown"].any()
    raise typer.Exit(int(reasons_unknown or any(one.severity == "error" for one in problems)))


def sources(workspace_file: flags.WorkspaceFile = None) -> None:
    """List each source with its age, and every import."""
    from kit.app.actions.sources import source_ages
    from kit.views.week_words import import_name

    imports, console = open_workspace(workspace_file).imports(), streams.results()
    for latest, days, warning in source_ages(imports, date.today()):
        age = f"{count(days, 'day')} old" if days >= 0 else "after today"
        console.print(plain(f"{latest.label}: dated {day(latest.dated)}, {age}", "bold"))
        if warning:
            streams.errors().print(plain(f"warning: {warning}", "yellow"))
    for one in imports:
        payments = f": {count(one.payments, 'payment')}" if one.is_hold_report else ""
        made = moment(one.imported_at) + (f" by {one.imported_by}" if one.imported_by else "")
        undone = f" Undone on {day(one.undone_on)}." if one.undone_on else ""
        console.print(plain(f"{import_name(one)}{payments}. Imported {made}.{undone}"), soft_wrap=True)
    if not imports:
        console.print("Nothing has been imported.")


def undo(
    by: flags.By,
    number: Annotated[
        int | None, typer.Argument(metavar="[IMPORT]", help="Its number in `sources`. By default the last.")
    ] = None,
    note: flags.Note = None,
    workspace_file: flags.WorkspaceFile = None,
) -> None:
    """Undo an import, by an entry in the log. Its documents and answers stay."""
    from kit.app.actions.importing import undo_entries

    workspace = open_workspace(workspace_file)
    for entry in workspace.extend(undo_entries(workspace.imports(), number, by=by, note=note)):
        print_entry(entry)
