"""hold-reason record, withdraw and log"""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, cast

import typer

from kit.app.actions.saving import check_output
from kit.cli import flags, streams
from kit.cli.shared import open_workspace, parse_day, print_entry
from kit.errors import OptionError

if TYPE_CHECKING:
    from kit.domain.records import Flag


def record(
    payment: flags.Payment,
    by: flags.By,
    items: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[ITEM]...",
            help="Each by its reference, name or supplier. With none, a note on the payment.",
        ),
    ] = None,
    also: Annotated[
        list[str] | None,
        typer.Option(
            metavar="PAYMENT=ITEM", help="Record the same on another payment's requirement. May be repeated."
        ),
    ] = None,
    verified: Annotated[str | None, typer.Option(metavar="DATE", help="When it was checked.")] = None,
    flag: Annotated[
        str | None, typer.Option("--flag", metavar="FLAG", help="The status that was found.")
    ] = None,
    expires: Annotated[
        str | None,
        typer.Option(metavar="DATE|none", help="The new expiry date. Clearing lapsed cover needs it."),
    ] = None,
    received: Annotated[str | None, typer.Option(metavar="DATE", help="When a document came in.")] = None,
    billing_period: Annotated[
        str | None, typer.Option(metavar="YYYY-MM", help="Correct the month that the invoice is for.")
    ] = None,
    read_notes: Annotated[
        bool, typer.Option("--read-notes", help="Say that you have read the notes on its payee.")
    ] = False,
    note: flags.Note = None,
    payee: flags.WhichPayee = None,
    project: flags.WhichProject = None,
    retainage: flags.Retainage = False,
    workspace_file: flags.WorkspaceFile = None,
) -> None:
    """Add a check, a document received, a billing period or a note to the review log. It releases nothing."""
    from kit.app.actions.finding import find_payment
    from kit.app.actions.recording import Expiry, ExpiryNeededError, notes_entry, period_entry, review_entry

    workspace = open_workspace(workspace_file)
    portfolio = workspace.portfolio()
    position = find_payment(portfolio, payment, payee, project, retainage=retainage)
    if read_notes:
        if any((items, also, verified, flag, expires, received, billing_period)):
            raise OptionError("--read-notes is about the whole payee. Record anything else apart.")
        print_entry(workspace.append(notes_entry(portfolio, position, by=by, note=note)))
        return
    if billing_period is not None:
        if any((items, also, verified, flag, expires, received)):
            raise OptionError(
                "--billing-period is about the whole invoice. Record any check or document apart."
            )
        print_entry(workspace.append(period_entry(portfolio, position, billing_period, by=by, note=note)))
        return
    chosen: list[tuple[int, str | None]] = [(position, item) for item in items or ()] or [(position, None)]
    for other in also or ():
        reference, _, item = other.rpartition("=")
        if not (reference and item):
            raise OptionError(f'--also "{other}" cannot be read. Write it like 4471=GL.')
        whose = (payee, project) if len(portfolio.find(reference)) > 1 else (None, None)
        chosen.append((find_payment(portfolio, reference, *whose), item))
    chosen = list(dict.fromkeys(chosen))
    expiry: Expiry = "none" if (expires or "").lower() == "none" else parse_day("--expires", expires)
    try:
        entries = [
            review_entry(
                portfolio,
                at,
                item,
                by=by,
                verified=parse_day("--verified", verified),
                flag=_flag(flag),
                expires_on=expiry,
                received=parse_day("--received", received),
                note=note,
            )
            for at, item in chosen
        ]
    except ExpiryNeededError as error:
        raise OptionError(f"{error} Add --expires DATE, or --expires none if it has none.") from None
    for entry in workspace.extend(entries):
        print_entry(entry)


def withdraw(
    entry: Annotated[int, typer.Argument(metavar="ENTRY", help="The number of the mistaken entry.")],
    by: flags.By,
    note: flags.Note = None,
    workspace_file: flags.WorkspaceFile = None,
) -> None:
    """Withdraw an entry of the review log, by adding another."""
    from kit.app.actions.recording import withdrawal

    workspace = open_workspace(workspace_file)
    print_entry(workspace.append(withdrawal(workspace.entries(), entry, by=by, note=note)))


def log(
    as_csv: Annotated[bool, typer.Option("--csv", help="As CSV, which --output always is.")] = False,
    output: flags.Output = None,
    workspace_file: flags.WorkspaceFile = None,
) -> None:
    """Show or export the review log."""
    from kit.app.actions.recording import log_csv
    from kit.domain.entries import withdrawn

    workspace = open_workspace(workspace_file)
    check_output(output, [workspace.path])
    entries = workspace.entries()
    if as_csv or output:
        streams.write_result([log_csv(entries)], output)
        return
    gone = withdrawn(entries)
    for entry in entries:
        print_entry(entry, " (withdrawn)" if entry.id in gone else "")
    if not entries:
        streams.results().print("The log is empty.")


def _flag(text: str | None) -> Flag | None:
    from kit.domain.names import name_key
    from kit.read.vocabulary import vocabulary

    known = vocabulary().flags
    if text is not None and name_key(text) not in known:
        raise OptionError(
            f'--flag "{text}" is not a status. Use one of: {", ".join(dict.fromkeys(known.values()))}.'
        )
    return None if text is None else cast("Flag", known[name_key(text)])
