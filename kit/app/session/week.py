"""The weekly cycle for the app: what its pages show and offer for download."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from threading import Lock
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from cachetools import LRUCache, cached

from kit.app.actions.acting import handing_over
from kit.app.actions.exporting import Download
from kit.app.actions.recording import Log
from kit.app.actions.saving import save
from kit.app.files.cache import workspace_data
from kit.app.session.data import Data
from kit.app.session.view import View
from kit.decide.review import Review
from kit.domain.imports import in_force
from kit.domain.moments import Moment
from kit.domain.plain_values import python_rows
from kit.formats.environment import make_folder, user_home
from kit.formats.pages import Progress
from kit.report import lists
from kit.report.case_file import case_file
from kit.report.changes_report import FORMATS
from kit.report.chase_drafts import (
    REMINDER_FILE,
    TEMPLATE_FILE,
    Message,
    Sender,
    Wording,
    draft,
    drafts,
    file_name,
)
from kit.report.exports import EXPORTS
from kit.report.file_names import file_stem, zipped
from kit.report.statement import statement
from kit.views.changes import Changes
from kit.views.chase import Chase
from kit.views.names import payment_name
from kit.views.outstanding import outstanding
from kit.views.story import Sought, Story
from kit.views.trends import DayFigures, day_figures
from kit.views.worklist import select
from kit.workspace.history import History
from kit.workspace.tracing import story
from kit.workspace.workspace import Workspace

T = TypeVar("T")

_XLSX, _ZIP = EXPORTS["xlsx"].media_type, "application/zip"
_CACHE_SIZE = 32

# A workspace gives new `Data` whenever it changes, so these go out of date with it.
_cache: WeakKeyDictionary[Data, LRUCache[Hashable, Any]] = WeakKeyDictionary()
_lock = Lock()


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


def review_of(view: View, position: int) -> Review:
    """Of one payment. Its tables are worked out once, and not at every click on its page."""
    key = ("payment", position, view.as_of, view.policy.to_json())
    return cached_for(view.data, key, lambda: view.review.take([position]))


def to_act_on(view: View) -> Review:
    """The payments that pass the filter, as they stand now under the saved policy. No preview is acted on."""
    return (
        view.baseline.take(view.shown.portfolio.payments["id"].to_numpy())
        if view.filtered_by
        else view.baseline
    )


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


def releases_download(view: View, log: Log) -> Download:
    today = view.data.now

    def content() -> bytes:
        # The page may have been open for hours, so the list is made from the workspace as it is now.
        data = workspace_data(view.data.workspace.path, view.data.kind) if view.data.workspace else view.data
        with handing_over(replace(view, data=data).baseline, log) as rows:
            return lists.releases_workbook(rows)

    return Download("Download the releases for accounting", content, f"releases-{today}.xlsx", _XLSX)


def drafts_download(view: View, messages: Sequence[Message], name: str) -> Download:
    """Of chases, or else of reminders."""
    wording, sender, today = _wording(messages[0]), Sender(name, view.portfolio.our_name), view.data.now
    kind = "chase" if isinstance(messages[0], Chase) else "reminders"
    return Download(
        "Download every draft",
        lambda: zipped(drafts(messages, wording, sender, today)),
        f"{kind}-{today}.zip",
        _ZIP,
    )


def draft_of(view: View, about: Message, name: str) -> tuple[str, Download]:
    """Its text, and its file."""
    message = draft(about, _wording(about), Sender(name, view.portfolio.our_name))
    headers = "".join(
        f"{header}: {message[header]}\n" for header in ("To", "Cc", "Subject") if header in message
    )
    file = f"{file_stem(str(view.data.now), file_name(about))}.eml"
    offered = Download("Download this draft", message.as_bytes, file, "message/rfc822")
    return f"{headers}\n{message.get_content()}", offered


def statement_download(view: View, payment: int) -> Download:
    """For this payment's payee: all that is held, as it stands now and whatever the filter."""
    payments, today = view.baseline.portfolio.payments, view.data.now
    (row,) = python_rows(payments[["payee", "payee_name"]].take([payment]))
    own = payments.index[payments["payee"].isin([row["payee"]])].tolist()

    def content() -> bytes:
        return statement(outstanding(view.baseline.take(own)), today)

    name = f"{file_stem(f'{today} Statement', row['payee_name'] or '')}.html"
    return Download("Statement for the payee", content, name, "text/html")


def _wording(about: Message) -> Wording:
    return Wording.load(name=TEMPLATE_FILE if isinstance(about, Chase) else REMINDER_FILE)


def chase_wording() -> str:
    return str(Wording.load())


def save_chase_wording(text: str) -> None:
    Wording.from_bytes(text.encode(), "The wording")
    make_folder(user_home())
    save([text.encode()], user_home() / TEMPLATE_FILE)


def manager_lists_download(view: View) -> Download:
    today = view.data.now

    def content() -> bytes:
        return zipped(lists.manager_lists(outstanding(to_act_on(view)), today))

    return Download("Lists for the managers", content, f"managers-{today}.zip", _ZIP)


def cached_for(data: Data, key: Hashable, work: Callable[[], T]) -> T:
    own = _cache.setdefault(data, LRUCache(_CACHE_SIZE))
    return cached(own, key=lambda: key, lock=_lock)(work)()
