"""hold-reason review"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from kit import resources
from kit.app.actions.saving import check_output
from kit.cli import flags, streams
from kit.cli.shared import open_workspace, parse_day
from kit.domain.formatting import printable
from kit.errors import OptionError
from kit.report.plain import plain

if TYPE_CHECKING:
    from kit.decide.review import AsOf, Review
    from kit.read.options import ReadOptions
    from kit.read.sources import Source

Format = Literal["table", "json", "csv", "xlsx", "html"]


def review(
    paths: flags.Paths = None,
    policy: flags.PolicyFile = None,
    window: Annotated[
        list[str] | None,
        typer.Option(metavar="[REGIME.]CLASS=DAYS", help="Try another window. May be given several times."),
    ] = None,
    as_of: Annotated[
        str | None,
        typer.Option(
            metavar="hold|drawn|today|YYYY-MM-DD",
            help="The date to judge on. By default each hold's date; for a workspace, today.",
        ),
    ] = None,
    report_format: Annotated[
        Format | None, typer.Option("--format", help="By default table, or what --output's ending says.")
    ] = None,
    output: flags.Output = None,
    limit: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=1, help="List this many payments in the table, with all their reasons."
        ),
    ] = None,
    show_all: Annotated[
        bool, typer.Option("--all", help="List every payment and reason in the table, not just a screenful.")
    ] = False,
    regime: flags.Regime = None,
    date_order: flags.DateOrder = None,
    timezone: flags.Timezone = None,
    mapping: flags.MappingFile = None,
    reader: flags.Reader = "rules",
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show what would be sent to a model, and send nothing.")
    ] = False,
    workspace: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Review a workspace, with its log, instead of files.")
    ] = None,
    known_on: flags.KnownOn = None,
    project: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only this project, by name or number.")
    ] = None,
    manager: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only this project manager's payments.")
    ] = None,
    payee: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only this payee, by name or number.")
    ] = None,
) -> None:
    """Say which held payments have no current reason behind them.

    Exits with 0 if everything was read and decided, 1 if something was not, and 2 for a bad flag, policy
    or path.
    """
    from kit.cli.review_options import only_for, with_windows
    from kit.decide.review import judging_date
    from kit.decide.review import review as decide
    from kit.policy import Policy

    day_known = parse_day("--known-on", known_on)
    when = judging_date(as_of or day_known or ("today" if workspace else "hold"))
    report_format = report_format or _format_of(output)
    streams.check_workbook_target(report_format, output)
    chosen = Policy.load(policy) if policy else None
    inputs = [path for path in (policy, mapping, workspace) if path]

    if workspace or day_known:
        from kit.app.session.past import stored_portfolio

        if (
            paths
            or (regime and not policy)
            or date_order
            or timezone
            or mapping
            or reader != "rules"
            or dry_run
        ):
            raise OptionError(
                "A workspace is already read. Give paths and reading flags to `import` instead."
            )
        opened = open_workspace(workspace)
        check_output(output, [*inputs, opened.path])
        with streams.working():
            portfolio = stored_portfolio(opened, when, day_known, chosen, regime)
        policy_to_use = with_windows(chosen or portfolio.policy, window or [])
    else:
        from kit.app.files.loading import load_sources, read_options
        from kit.read.sources import find_sources

        policy_to_use = with_windows(chosen or Policy.load(), window or [])
        sources = find_sources(paths or [resources.SAMPLE_CORPUS])
        check_output(output, [*inputs, *(s.content for s in sources if isinstance(s.content, str))])
        if not paths:
            _announce_sample()
        with streams.progress_bar() as progress:
            options = read_options(
                policy_to_use,
                regime=regime,
                date_order=date_order,
                timezone=timezone,
                mapping=mapping,
                reader=reader,
                progress=progress,
            )
            if dry_run:
                streams.write_result([_requests(sources, options).encode()], output)
                return
            portfolio = load_sources(sources, options)

    result = only_for(decide(portfolio, policy_to_use, when), project=project, manager=manager, payee=payee)
    now = judging_date(day_known or ("today" if paths or workspace else "drawn"))
    _report(result, report_format, now, output, limit or (len(result.portfolio) if show_all else None))
    streams.print_notes(result.portfolio.source_tables)
    streams.print_problems(result.problems)
    raise typer.Exit(0 if result.complete else 1)


def _announce_sample() -> None:
    from kit.workspace.workspace import workspace_path

    said = "No path was given, so this is the sample corpus. It is invented."
    if (own := workspace_path()).exists():
        said += f' For your imports, add --workspace "{own}".'
    streams.errors().print(plain(said), soft_wrap=True)


def _format_of(output: Path | None) -> Format:
    endings: dict[str, Format] = {".json": "json", ".csv": "csv", ".xlsx": "xlsx", ".html": "html"}
    return endings.get(output.suffix.lower(), "table") if output else "table"


def _requests(sources: list[Source], options: ReadOptions) -> str:
    from kit.app.files.loading import requests_for_model

    documents = requests_for_model(sources, options)
    requests = [f"=== {name}\n{request}\n\n" for name, request in documents]
    said = f"Dry run: nothing was called. With --reader {options.reader}, {len(documents)} of {len(sources)}"
    streams.errors().print(f"{said} files would be sent.")
    return printable("".join(requests))


def _report(result: Review, report_format: Format, now: AsOf, output: Path | None, limit: int | None) -> None:
    if report_format != "table":
        from kit.report.exports import EXPORTS

        streams.write_result(EXPORTS[report_format].parts(result), output)
        return
    from kit.report.terminal import print_review

    streams.write_table(lambda console: print_review(result, now, console, limit), output)
