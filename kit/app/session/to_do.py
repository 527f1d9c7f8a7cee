"""The payments to act on, and the lists for accounting and the managers."""

from dataclasses import replace

from kit.app.actions.acting import handing_over
from kit.app.actions.exporting import Download
from kit.app.actions.recording import Log
from kit.app.files.cache import workspace_data
from kit.app.session.cache import cached_for
from kit.app.session.view import View
from kit.decide.review import Review
from kit.report import lists
from kit.report.exports import EXPORTS
from kit.report.file_names import zipped
from kit.views.outstanding import outstanding

_XLSX, _ZIP = EXPORTS["xlsx"].media_type, "application/zip"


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


def releases_download(view: View, log: Log) -> Download:
    today = view.data.now

    def content() -> bytes:
        # The page may have been open for hours, so the list is made from the workspace as it is now.
        data = workspace_data(view.data.workspace.path, view.data.kind) if view.data.workspace else view.data
        with handing_over(replace(view, data=data).baseline, log) as rows:
            return lists.releases_workbook(rows)

    return Download("Download the releases for accounting", content, f"releases-{today}.xlsx", _XLSX)


def manager_lists_download(view: View) -> Download:
    today = view.data.now

    def content() -> bytes:
        return zipped(lists.manager_lists(outstanding(to_act_on(view)), today))

    return Download("Lists for the managers", content, f"managers-{today}.zip", _ZIP)
