"""What the Changes page shows and offers: changes, trends and a payment's history."""

from collections.abc import Sequence
from datetime import date
from functools import partial

from kit.app.actions.exporting import Download
from kit.app.session.cache import cached_for
from kit.app.session.data import Data
from kit.app.session.view import View
from kit.domain.imports import in_force
from kit.domain.moments import Moment
from kit.domain.plain_values import python_rows
from kit.formats.pages import Progress
from kit.report.case_file import case_file
from kit.report.changes_report import FORMATS
from kit.report.exports import EXPORTS
from kit.report.file_names import file_stem
from kit.views.changes import Changes
from kit.views.names import payment_name
from kit.views.story import Sought, Story
from kit.views.trends import DayFigures, day_figures
from kit.views.worklist import select
from kit.workspace.history import History
from kit.workspace.tracing import story
from kit.workspace.workspace import Workspace


def looks_back(view: View, workspace: Workspace) -> bool:
    """Whether the visitor has chosen a date before the latest import."""
    return view.as_of != view.data.now and any(
        view.as_of < one.dated for one in in_force(workspace.imports())
    )


def changes_of(view: View, workspace: Workspace, since: date | None) -> Changes:
    """Up to the judging date, through the filter."""

    def compare() -> Changes:
        history = History(workspace)
        if looks_back(view, workspace):
            known = Moment(view.as_of)
            return history.changes_to(history.review_at(known), view.as_of, since, view.filters, known)
        until = max([view.as_of, *(one.dated for one in in_force(history.imports))])
        return history.changes_to(view.review, until, since, view.filters)

    return cached_for(view.data, (since, view.as_of, view.filtered_by, view.policy.to_json()), compare)


def trends_of(view: View, workspace: Workspace, days: Sequence[date], progress: Progress) -> list[DayFigures]:
    """The workspace caches the figures for all payments. With a filter, they are computed here."""

    def figures() -> list[DayFigures]:
        history, found = History(workspace), []
        if not view.filtered_by:
            return history.trends(days)
        for done, day in enumerate(days):
            progress("Comparing the hold reports", done, len(days))
            then = history.review_at(Moment(day))
            found.append(day_figures(then.narrowed(select(then, view.filters)), day))
        return found

    return cached_for(view.data, (*days, view.filtered_by), figures)


def story_of(data: Data, workspace: Workspace, sought: Sought) -> Story:
    return cached_for(data, sought, lambda: story(History(workspace), sought, today=data.now))


def sought_at(view: View, position: int) -> Sought | None:
    """None for a payment that has no reference to trace it by."""
    (row,) = python_rows(view.portfolio.payments.take([position]))
    project = row["subcontract"] or row["project_number"] or row["project"]
    reference = row["application_ref"]
    payee = row["payee_number"] or row["payee_name"]
    return Sought(reference, payee, project, row["is_retainage"]) if reference else None


def changes_downloads(changes: Changes) -> list[Download]:
    labels = {"html": "One page to print", "xlsx": "Workbook"}
    return [
        Download(
            label, partial(FORMATS[end], changes), f"changes-{changes.until}.{end}", EXPORTS[end].media_type
        )
        for end, label in labels.items()
    ]


def story_download(found: Story) -> Download:
    name = file_stem("History of", payment_name(found.latest.payment))
    return Download("Download the history", partial(case_file, found), f"{name}.html", "text/html")
