"""hold-reason queue, accept, reject, overrule and correct"""

from __future__ import annotations

from datetime import date
from decimal import Decimal
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from rich.table import Table

from kit.cli import flags, streams
from kit.cli.shared import open_workspace, parse_day, print_entry
from kit.domain.formatting import printable
from kit.domain.names import name_key
from kit.errors import OptionError
from kit.report.plain import plain

if TYPE_CHECKING:
    from kit.link.portfolio import Portfolio
    from kit.views.documents import Queued
    from kit.workspace.workspace import Workspace

Name = Annotated[str, typer.Argument(metavar="DOCUMENT", help="Its key in the queue, or its file's name.")]


def _option(metavar: str, help_text: str) -> Any:
    return typer.Option(metavar=metavar, help=help_text)


def queue(
    everything: Annotated[bool, typer.Option("--all", help="Also those accepted or rejected.")] = False,
    as_of: Annotated[str, _option("today|YYYY-MM-DD", "The date to judge on.")] = "today",
    report_format: Annotated[Literal["table", "json"], typer.Option("--format")] = "table",
    workspace_file: flags.WorkspaceFile = None,
) -> None:
    """List the workspace's documents that wait for review, the most held money first."""
    from kit.app.session.past import stored_portfolio
    from kit.decide.review import judging_date, review
    from kit.report.queue import queue_json
    from kit.views import documents

    workspace, when = open_workspace(workspace_file), judging_date(as_of)
    with streams.working():
        portfolio = stored_portfolio(workspace, when, known_on=None, policy=None, regime=None)
    found = documents.queue(review(portfolio, as_of=when))
    listed = [one for one in found if everything or one.is_waiting]
    if report_format == "json":
        streams.write_result([queue_json(listed, portfolio)], None)
    else:
        streams.results().print(_table(listed, portfolio) if listed else "No document waits for review.")
        if listed and portfolio.company and not portfolio.company.is_confirmed:
            said = f'note: To confirm your company: hold-reason company "{portfolio.company.name}"'
            streams.errors().print(plain(said), soft_wrap=True)


def company(
    name: Annotated[str, typer.Argument(metavar="NAME", help='As documents should name it. "" forgets it.')],
    workspace_file: flags.WorkspaceFile = None,
) -> None:
    """Give your company's name. A certificate or a waiver that is made out to another then falls short."""
    workspace, name = open_workspace(workspace_file), _text("NAME", name)
    workspace.change_mapping(lambda mapping: mapping.with_settings(company=name or None))
    streams.results().print(
        plain(f"Documents must name {name}" if name else "Your company's name is forgotten.")
    )


def accept(
    document: Name,
    by: flags.By,
    verified: Annotated[str, _option("DATE", "When it was checked.")] = "today",
    note: flags.Note = None,
    workspace_file: flags.WorkspaceFile = None,
) -> None:
    """Accept a document: record the check, clear the items that it covers, and take their new expiry."""
    from kit.app.actions.documents import acceptance, find_document
    from kit.decide.review import review
    from kit.views.documents import CANCELLATION_STANDS, outcome

    workspace, day = open_workspace(workspace_file), parse_day("--verified", verified) or date.today()
    before = review(workspace.portfolio(), as_of=day)
    received = find_document(before.portfolio, document)
    entry = workspace.append(acceptance(before.portfolio, received, by=by, on=day, note=note))
    print_entry(entry)
    done = outcome(before, review(workspace.portfolio(), as_of=day), entry)
    if received.document.kind == "cancellation":
        streams.results().print(CANCELLATION_STANDS)
    elif done.cleared:
        streams.results().print(plain(str(done)), soft_wrap=True)
    else:
        streams.errors().print(plain(f"warning: {done} If that was a slip, withdraw entry {entry.id}."))


def reject(
    document: Name,
    by: flags.By,
    reason: Annotated[
        str, _option("TEXT", "What is wrong with it. The payee's chase draft has this word for word.")
    ],
    workspace_file: flags.WorkspaceFile = None,
) -> None:
    """Reject a document, or dismiss one that is of no use. A rejected cancellation stops counting."""
    from kit.app.actions.documents import find_document, rejection
    from kit.views.documents import CANCELLATION_REJECTED

    workspace = open_workspace(workspace_file)
    received = find_document(workspace.portfolio(), document)
    print_entry(workspace.append(rejection(received, by=by, reason=reason)))
    if received.document.kind == "cancellation":
        streams.errors().print(plain(f"warning: {CANCELLATION_REJECTED}", "yellow"))


def overrule(
    document: Name,
    by: flags.By,
    check: Annotated[str, _option("NAME", "The failed check, such as amount or signature.")],
    note: Annotated[str, _option("TEXT", "Why the document will do.")],
    workspace_file: flags.WorkspaceFile = None,
) -> None:
    """Overrule a document's failed check, so that it covers. It still has to be accepted."""
    from kit.app.actions.documents import check_undecided, find_document, overrulings

    workspace = open_workspace(workspace_file)
    found = _today(workspace, find_document(workspace.portfolio(), document).document.key)
    check_undecided(found.received)
    named = [one for one in found.failures if name_key(one.name) == name_key(check)]
    if not named:
        others = ", ".join(dict.fromkeys(one.name for one in found.failures))
        remedy = f"Name one that it has: {others}." if others else "It has failed none."
        raise OptionError(f'{found.document.source} has not failed a check called "{check}". {remedy}')
    for entry in workspace.extend(overrulings(found.received, named, by=by, note=note)):
        print_entry(entry)
    streams.results().print(plain(f"{_today(workspace, found.document.key).summary}."), soft_wrap=True)


def correct(
    document: Name,
    by: flags.By,
    payee: Annotated[str | None, _option("NAME", "Whose it is, by name or vendor number.")] = None,
    customer: Annotated[
        str | None, _option("NAME", "On a supplier's waiver, the payee that it supplied.")
    ] = None,
    project: Annotated[str | None, _option("NAME", "Its job, by name or number.")] = None,
    item: Annotated[
        str | None, _option("NAME", "The requirement that it is for; of a certificate, the coverage meant.")
    ] = None,
    without: Annotated[list[str] | None, _option("NAME", "A coverage that it does not have.")] = None,
    effective: Annotated[str | None, _option("DATE", "When the cover starts.")] = None,
    expires: Annotated[str | None, _option("DATE", "Its last covered day.")] = None,
    through: Annotated[str | None, _option("DATE", "A waiver's through date, or a payroll's week.")] = None,
    limit: Annotated[str | None, _option("AMOUNT", "The coverage's limit.")] = None,
    amount: Annotated[str | None, _option("AMOUNT", "A waiver's or a bond's amount.")] = None,
    dated: Annotated[str | None, _option("DATE", "The document's own date.")] = None,
    received: Annotated[str | None, _option("DATE", "When it came in.")] = None,
    signed: Annotated[str | None, _option("yes|no", "Whether it is signed.")] = None,
    holder: Annotated[str | None, _option("NAME", "Whom a certificate or an endorsement names.")] = None,
    forms: Annotated[str | None, _option("LIST", 'Its endorsement forms: "CG 20 10, CG 20 37".')] = None,
    amends: Annotated[str | None, _option("NAME", "The policy that an endorsement changes.")] = None,
    exceptions: Annotated[str | None, _option("TEXT", "What a waiver holds back.")] = None,
    note: flags.Note = None,
    workspace_file: flags.WorkspaceFile = None,
) -> None:
    """Correct what was read from a document, or assign one that was not recognised. "" empties a value."""
    from kit.app.actions.assigning import Assigner
    from kit.app.actions.corrections import form_numbers
    from kit.app.actions.documents import correction, find_document
    from kit.views.names import other_paperwork

    workspace = open_workspace(workspace_file)
    portfolio = workspace.portfolio()
    assigner = Assigner(portfolio.policy, other_paperwork(portfolio))
    own = _given(
        party=("--payee", payee, _text),
        customer=("--customer", customer, _text),
        project=("--project", project, _text),
        dated=("--dated", dated, parse_day),
        received_on=("--received", received, parse_day),
        amount=("--amount", amount, _amount),
        signed=("--signed", signed, _yes_or_no),
        holder=("--holder", holder, _text),
        forms=("--forms", forms, lambda _, text: form_numbers(printable(text))),
        amends=("--amends", amends, lambda _, text: assigner.coverage(text)),
        exceptions=("--exceptions", exceptions, _text),
    )
    of_cover = _given(
        effective_on=("--effective", effective, parse_day),
        expires_on=("--expires", expires, parse_day),
        through=("--through", through, parse_day),
        limit=("--limit", limit, _amount),
    )
    found = find_document(portfolio, document)
    corrected = assigner.with_item(found.document.model_copy(update=own), item, of_cover)
    for name in without or ():
        corrected = assigner.without_item(corrected, name)
    print_entry(workspace.append(correction(found, corrected, by=by, note=note)))
    streams.results().print(plain(f"{_today(workspace, corrected.key).summary}."), soft_wrap=True)


def _today(workspace: Workspace, key: str) -> Queued:
    from kit.decide.review import review
    from kit.views.documents import queued

    return queued(review(workspace.portfolio(date.today()), as_of="today"), key)


def _given(**options: tuple[str, str | None, Any]) -> dict[str, Any]:
    """The values of the flags that were given. Each option is its flag, its text and a parser for that."""
    typed = {name: option for name, option in options.items() if option[1] is not None}
    return {
        name: read(flag, text) if text and text.strip() else None
        for name, (flag, text, read) in typed.items()
    }


def _text(_flag: str, text: str) -> str:
    return " ".join(printable(text).split())


def _yes_or_no(flag: str, text: str) -> bool:
    if (answer := {"yes": True, "true": True, "no": False, "false": False}.get(text.strip().lower())) is None:
        raise OptionError(f'{flag} "{text}" is not understood. Write yes or no, or "" if it cannot be told.')
    return answer


def _amount(flag: str, text: str) -> Decimal:
    from kit.text.money import parse_money

    if (found := parse_money(text)) is None:
        raise OptionError(f'{flag} "{text}" is not an amount. Write it like 1,000,000.')
    return found.amount


def _table(listed: list[Queued], portfolio: Portfolio) -> Table:
    from kit.views.tally import references

    table = Table(box=None, pad_edge=False)
    table.add_column("Key", no_wrap=True)
    table.add_column("Held", justify="right", no_wrap=True)
    for heading in ("Payments", "Payee", "Document", "File", "What it does"):
        table.add_column(heading, overflow="fold")
    for one in listed:
        checks = [
            f"{'Failed' if check.stops_it else 'Look at'} {check.label.lower()}: {check.sentence}"
            for check in one.checks
            if one.is_waiting and (check.stops_it or check.state == "look_at_this")
        ]
        cells = (
            one.document.key,
            one.held.money if one.payments else None,
            ", ".join(references(portfolio, one.payments)),
            one.payee,
            ". ".join(filter(None, [one.title, one.parties])),
            one.document.source,
            "\n".join(filter(None, [f"{one.summary.removesuffix('.')}.", *checks, one.document.fault])),
        )
        table.add_row(*(plain(cell or "") for cell in cells))
    return table
