"""hold-reason queue, accept, reject and correct"""

from __future__ import annotations

from datetime import date
from decimal import Decimal
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from rich.table import Table

from kit.cli import flags, streams
from kit.cli.shared import open_workspace, parse_day, print_entry
from kit.domain.formatting import printable
from kit.errors import OptionError
from kit.report.plain import plain

if TYPE_CHECKING:
    from kit.link.portfolio import Portfolio
    from kit.views.documents import Queued

Name = Annotated[str, typer.Argument(metavar="DOCUMENT", help="Its key in the queue, or its file's name.")]


def _option(metavar: str, help_text: str) -> Any:
    return typer.Option(metavar=metavar, help=help_text)


def queue(
    everything: Annotated[bool, typer.Option("--all", help="Also those accepted or rejected.")] = False,
    as_of: Annotated[str, _option("today|YYYY-MM-DD", "The date to judge on.")] = "today",
    report_format: Annotated[Literal["table", "json"], typer.Option("--format")] = "table",
    workspace: flags.WorkspaceFile = None,
) -> None:
    """List the workspace's documents that wait for review, the most held money first."""
    from kit.app.session.past import stored_portfolio
    from kit.decide.review import judging_date, review
    from kit.views import documents

    kept, when = open_workspace(workspace), judging_date(as_of)
    portfolio = stored_portfolio(kept, when, known_on=None, policy=None, regime=None)
    found = documents.queue(review(portfolio, as_of=when))
    listed = [one for one in found if everything or one.is_waiting]
    if report_format == "json":
        streams.write_json({"format": 1, "documents": [_published(one, portfolio) for one in listed]})
    else:
        streams.results().print(_table(listed, portfolio) if listed else "No document waits for review.")


def accept(
    document: Name,
    by: flags.By,
    verified: Annotated[str, _option("DATE", "When it was checked.")] = "today",
    note: flags.Note = None,
    workspace: flags.WorkspaceFile = None,
) -> None:
    """Accept a document: record the check, clear the items that it covers, and take their new expiry."""
    from kit.app.actions.documents import acceptance, find_document
    from kit.decide.review import review
    from kit.views.documents import CANCELLATION_STANDS, outcome

    kept, day = open_workspace(workspace), parse_day("--verified", verified) or date.today()
    before = review(kept.portfolio(), as_of=day)
    received = find_document(before.portfolio, document)
    entry = kept.append(acceptance(before.portfolio, received, by=by, on=day, note=note))
    print_entry(entry)
    done = outcome(before, review(kept.portfolio(), as_of=day), entry)
    if received.document.kind == "cancellation":
        streams.results().print(CANCELLATION_STANDS)
    elif done.cleared:
        streams.results().print(plain(str(done)), soft_wrap=True)
    else:
        streams.errors().print(plain(f"warning: {done} If that was a slip, withdraw entry {entry.id}."))


def reject(
    document: Name,
    by: flags.By,
    reason: Annotated[str, _option("TEXT", "What is wrong with it.")],
    workspace: flags.WorkspaceFile = None,
) -> None:
    """Reject a document, or dismiss one that is of no use. A rejected cancellation stops counting."""
    from kit.app.actions.documents import find_document, rejection
    from kit.views.documents import CANCELLATION_REJECTED

    kept = open_workspace(workspace)
    received = find_document(kept.portfolio(), document)
    print_entry(kept.append(rejection(received, by=by, reason=reason)))
    if received.document.kind == "cancellation":
        streams.errors().print(plain(f"warning: {CANCELLATION_REJECTED}", "yellow"))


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
    note: flags.Note = None,
    workspace: flags.WorkspaceFile = None,
) -> None:
    """Correct what was read from a document, or assign one that was not recognised. "" empties a value."""
    from kit.app.actions.assigning import Assigner
    from kit.app.actions.documents import correction, find_document
    from kit.decide.review import review
    from kit.views.documents import queued
    from kit.views.names import other_paperwork

    own = _given(
        party=("--payee", payee, _text),
        customer=("--customer", customer, _text),
        project=("--project", project, _text),
        dated=("--dated", dated, parse_day),
        received_on=("--received", received, parse_day),
        amount=("--amount", amount, _amount),
    )
    of_cover = _given(
        effective_on=("--effective", effective, parse_day),
        expires_on=("--expires", expires, parse_day),
        through=("--through", through, parse_day),
        limit=("--limit", limit, _amount),
    )
    kept = open_workspace(workspace)
    portfolio = kept.portfolio()
    found = find_document(portfolio, document)
    assigner = Assigner(portfolio.policy, other_paperwork(portfolio))
    corrected = assigner.with_item(found.document.model_copy(update=own), item, of_cover)
    for name in without or ():
        corrected = assigner.without_item(corrected, name)
    print_entry(kept.append(correction(found, corrected, by=by, note=note)))
    now = queued(review(kept.portfolio(date.today()), as_of="today"), corrected.key)
    streams.results().print(plain(f"{now.summary}."), soft_wrap=True)


def _given(**options: tuple[str, str | None, Any]) -> dict[str, Any]:
    """The values of the flags that were given. Each option is its flag, its text and a parser for that."""
    typed = {name: option for name, option in options.items() if option[1] is not None}
    return {
        name: read(flag, text) if text and text.strip() else None
        for name, (flag, text, read) in typed.items()
    }


def _text(_flag: str, text: str) -> str:
    return " ".join(printable(text).split())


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
        shortfall = one.for_the_payee if one.is_waiting else None
        cells = (
            one.document.key,
            one.held.money if one.payments else None,
            ", ".join(references(portfolio, one.payments)),
            one.payee,
            ". ".join(filter(None, [one.title, one.parties])),
            one.document.source,
            " ".join(filter(None, [f"{one.summary.removesuffix('.')}.", shortfall, one.document.fault])),
        )
        table.add_row(*(plain(cell or "") for cell in cells))
    return table


def _published(one: Queued, portfolio: Portfolio) -> dict[str, object]:
    from kit.views.tally import references

    mentions = one.received.mentions
    return {
        "key": one.document.key,
        "status": one.received.status,
        "payee_name": one.received.payee_name,
        "payee_is_certain": one.received.payee_is_certain,
        "mentions": mentions and mentions.key,
        "held": [
            {"amount_currency": currency, "amount": str(amount)}
            for currency, amount in one.held.totals.items()
        ],
        "items": [
            {
                "item": on_item.item,
                "effect": on_item.effect,
                "sentence": on_item.sentence,
                "clears": on_item.clears,
                "payments": references(portfolio, on_item.payments),
            }
            for on_item in one.effects
        ],
        **one.document.model_dump(mode="json"),
    }
