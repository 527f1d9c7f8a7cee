"""The hold-reason command. Each sub-command imports the heavy libraries itself, so --help is quick."""

import sys

import typer

from kit.cli import acting, dashboard, desk, documents, history, importing, queue, recording, review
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
app.command("screen")(desk.screen)
app.command("payees")(desk.payees)
app.command("updates")(desk.updates)
app.command("case")(history.case)
app.command("withdraw")(recording.withdraw)
app.command("log")(recording.log)


def main() -> None:
    tolerate_code_page()
    try:
        app(prog_name="hold-reason")
    except HoldReasonError as error:
        errors().print(plain_error(str(error)))
        sys.exit(2)
