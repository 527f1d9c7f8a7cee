"""The hold-reason command. Each sub-command imports the heavy libraries itself, so --help is quick."""

import sys
from typing import Annotated

import typer

from kit import __version__
from kit.cli import (
    acting,
    check_run,
    dashboard,
    documents,
    history,
    importing,
    payees,
    queue,
    recording,
    review,
)
from kit.cli.streams import errors, plain_error, tolerate_code_page
from kit.errors import HoldReasonError

app = typer.Typer(
    help="Find construction payments that are held with no current reason. It reports; people decide.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command("review")(review.review)
app.command("documents")(documents.documents)
app.command("dashboard")(dashboard.dashboard)
app.command("import")(importing.import_files)
app.command("sources")(importing.sources)
app.command("undo")(importing.undo)
app.command("changes")(history.changes)
app.command("record")(recording.record)
app.command("queue")(queue.queue)
app.command("accept")(queue.accept)
app.command("reject")(queue.reject)
app.command("overrule")(queue.overrule)
app.command("correct")(queue.correct)
app.command("company")(queue.company)
app.command("release")(acting.release)
app.command("releases")(acting.releases)
app.command("chase")(acting.chase)
app.command("chased")(acting.chased)
app.command("remind")(acting.remind)
app.command("address")(acting.address)
app.command("statement")(acting.statement)
app.command("handout")(acting.handout)
app.command("screen")(check_run.screen)
app.command("payees")(payees.payees)
app.command("updates")(payees.updates)
app.command("case")(history.case)
app.command("withdraw")(recording.withdraw)
app.command("log")(recording.log)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        typer.echo(f"hold-reason {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    _version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit."),
    ] = False,
) -> None:
    """Options that come before a command."""


def main() -> None:
    tolerate_code_page()
    try:
        app(prog_name="hold-reason")
    except HoldReasonError as error:
        errors().print(plain_error(str(error)))
        sys.exit(2)
