"""hold-reason release, releases, chase, remind, address, statement, chased and handout"""

from __future__ import annotations

from collections.abc import Mapping
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kit.app.actions.saving import check_output
from kit.cli import flags, streams
from kit.cli.shared import open_workspace, parse_day, print_entry
from kit.domain.formatting import count, day
from kit.errors import OptionError
from kit.report.plain import plain

if TYPE_CHECKING:
    from kit.decide.review import Review
    from kit.report.chase_drafts import Message
    from kit.workspace.workspace import Workspace

Folder = Annotated[Path, typer.Option(metavar="FOLDER", help="Write the files here. It is made if need be.")]
Payee = Annotated[str, typer.Argument(metavar="PAYEE", help="By name or vendor number.")]
Drafts = Annotated[
    Path | None, typer.Option(metavar="FOLDER", help="Write an unsent .eml draft for each payee here.")
]
Wording = Annotated[Path | None, typer.Option(metavar="FILE", help="Your own wording.")]
Signer = Annotated[str, typer.Option(metavar="NAME", help="The name that signs the drafts.")]


def release(
    payment: flags.Payment,
    by: flags.By,
    amount: Annotated[
        str | None,
        typer.Option("--amount", metavar="AMOUNT", help="Release only this much. The rest stays held."),
    ] = None,
    joint_payee: Annotated[
        str | None, typer.Option(metavar="NAME", help="A supplier to name on the check too.")
    ] = None,
    note: flags.Note = None,
    payee: flags.WhichPayee = None,
    project: flags.WhichProject = None,
    retainage: flags.Retainage = False,
    workspace_file: flags.WorkspaceFile = None,
) -> None:
    """Record that a person decided to release a payment. It warns of anything open, and pays nothing."""
    from kit.app.actions.acting import release_entry
    from kit.app.actions.finding import find_payment

    workspace = open_workspace(workspace_file)
    result = _review_today(workspace)
    position = find_payment(result.portfolio, payment, payee, project, retainage=retainage)
    entry = release_entry(result, position, by=by, note=note, amount=amount, joint_payee=joint_payee)
    print_entry(workspace.append(entry))
    for written in result.portfolio.notes_by_position[position]:
        streams.results().print(plain(str(written)))
    if entry.still_open:
        said = f"warning: {entry.still_open} If the release is a slip, withdraw the entry."
        streams.errors().print(plain(said, "yellow"))


def releases(
    everything: Annotated[
        bool, typer.Option("--all", help="Also those of holds that are no longer listed.")
    ] = False,
    output: flags.Output = None,
    workspace_file: flags.WorkspaceFile = None,
) -> None:
    """List the releases for accounting, each with its status: as CSV, or a workbook if --output is .xlsx."""
    from kit.app.actions.acting import handing_over
    from kit.report.lists import releases_csv, releases_workbook

    workspace = open_workspace(workspace_file)
    check_output(output, [workspace.path])
    write = releases_workbook if output and output.suffix.lower() == ".xlsx" else releases_csv
    with handing_over(_review_today(workspace), workspace, everything=everything) as rows:
        streams.write_result([write(rows)], output)


def chase(
    output: Drafts = None,
    template: Wording = None,
    by: Signer = "",
    workspace_file: flags.WorkspaceFile = None,
) -> None:
    """List who must be chased, overdue promises first, and write the drafts. Nothing is sent."""
    from kit.report import chase_drafts
    from kit.views.chase import chases
    from kit.views.outstanding import outstanding

    wording, today = chase_drafts.Wording.load(template), date.today()
    result = _review_today(open_workspace(workspace_file))
    found = chases(outstanding(result), today)
    for one in found:
        overdue = ": overdue" if one.is_overdue(today) else ""
        chased = f" Chased on {day(one.chased_on)}." if one.chased_on else ""
        promised = f" Promised by {day(one.promised_by)}{overdue}." if one.promised_by else ""
        _print_message(f"{one.payee}: {one.held}.{chased}{promised}", one)
    if not found:
        streams.results().print("No held payment waits for anything from its payee.")
    elif output:
        sender = chase_drafts.Sender(by, result.portfolio.our_name)
        _write_files(chase_drafts.drafts(found, wording, sender, today), output, "unsent draft")


def remind(
    payee: Annotated[str | None, typer.Argument(metavar="[PAYEE]", help="With none, every payee.")] = None,
    within: Annotated[int, typer.Option(metavar="DAYS", min=0, max=3650, help="How far to look.")] = 30,
    output: Drafts = None,
    template: Wording = None,
    by: Signer = "",
    workspace_file: flags.WorkspaceFile = None,
) -> None:
    """List whose cover ends soon, held or not, and write the reminders. Nothing is sent."""
    from kit.app.actions.acting import find_payee
    from kit.app.session.office import Office
    from kit.report import chase_drafts
    from kit.views.payees import payees
    from kit.views.reminders import reminders

    wording, today = chase_drafts.Wording.load(template, chase_drafts.REMINDER_FILE), date.today()
    with streams.working():
        result = Office.of_workspace(open_workspace(workspace_file), today).every_payee()
    found = reminders([find_payee(payees(result), payee)] if payee else payees(result), within)
    for one in found:
        _print_message(one.payee, one)
    if not found:
        streams.results().print(f"No renewal has to be asked for within {count(within, 'day')}.")
    elif output:
        sender = chase_drafts.Sender(by, result.portfolio.our_name)
        _write_files(chase_drafts.drafts(found, wording, sender, today), output, "unsent draft")


def address(
    payee: Payee,
    email: Annotated[str, typer.Argument(metavar="EMAIL", help="One or more, with commas between.")],
    by: flags.By,
    workspace_file: flags.WorkspaceFile = None,
) -> None:
    """Give the e-mail address of a payee that has none in your files."""
    from kit.app.actions.acting import address_entry, find_payee
    from kit.app.session.office import Office
    from kit.views.payees import payees

    workspace = open_workspace(workspace_file)
    one = find_payee(payees(Office.of_workspace(workspace, date.today()).every_payee()), payee)
    if one.contact and not one.contact_is_typed:
        raise OptionError(f"Your files give {one.contact} for {one.name}. Change it there, and import again.")
    print_entry(workspace.append(address_entry(one.name, one.number, email, by=by)))


def statement(payee: Payee, output: flags.Output = None, workspace_file: flags.WorkspaceFile = None) -> None:
    """Write a printable page for a subcontractor: what is held, since when, and what is needed."""
    from kit.app.actions.acting import find_held
    from kit.report.statement import statement as page

    workspace = open_workspace(workspace_file)
    check_output(output, [workspace.path])
    streams.write_result([page(find_held(_review_today(workspace), payee), date.today())], output)


def chased(
    payee: Payee,
    by: flags.By,
    on: Annotated[str, typer.Option(metavar="DATE", help="When they were chased.")] = "today",
    promised_by: Annotated[
        str | None, typer.Option(metavar="DATE", help="The day that they promised.")
    ] = None,
    note: flags.Note = None,
    workspace_file: flags.WorkspaceFile = None,
) -> None:
    """Record that a payee was chased, and what day they promised."""
    from kit.app.actions.acting import chase_entries, find_chase
    from kit.views.chase import chases
    from kit.views.outstanding import outstanding

    workspace, today = open_workspace(workspace_file), date.today()
    result = _review_today(workspace)
    entries = chase_entries(
        result.portfolio,
        find_chase(chases(outstanding(result), today), payee),
        by=by,
        today=today,
        chased_on=parse_day("--on", on) or today,
        promised_by=parse_day("--promised-by", promised_by),
        note=note,
    )
    for entry in workspace.extend(entries):
        print_entry(entry)


def handout(output: Folder, workspace_file: flags.WorkspaceFile = None) -> None:
    """Write a workbook for each project manager, with only their own held payments, and print the ageing."""
    from kit.report.lists import manager_lists
    from kit.views.ageing import ageing
    from kit.views.outstanding import outstanding

    held = outstanding(_review_today(open_workspace(workspace_file)))
    for band, own in ageing(held).items():
        streams.results().print(plain(f"{band}: {own}"))
    _write_files(manager_lists(held, date.today()), output, "list")


def _print_message(heading: str, message: Message) -> None:
    console = streams.results()
    console.print(plain(heading, "bold"), soft_wrap=True)
    for sentence in message.needed:
        console.print(plain(f"  {sentence}"), soft_wrap=True)
    if not message.contact:
        console.print(
            "  No e-mail address is on file. Give one with: hold-reason address PAYEE EMAIL", soft_wrap=True
        )


def _review_today(workspace: Workspace) -> Review:
    from kit.decide.review import review

    with streams.working():
        return review(workspace.portfolio(date.today()), as_of="today")


def _write_files(files: Mapping[str, bytes], folder: Path, what: str) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise OptionError(f"{folder}: cannot be made ({error.strerror}). Name another folder.") from None
    for name, content in files.items():
        streams.write_result([content], folder / name)
    streams.results().print(plain(f"Wrote {count(len(files), what)} to {folder}."), soft_wrap=True)
