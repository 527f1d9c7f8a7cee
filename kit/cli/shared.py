"""What several sub-commands do: open the workspace, read a date flag, and print a log entry."""

from __future__ import annotations

from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from kit.cli import streams
from kit.domain.formatting import moment
from kit.errors import OptionError
from kit.report.plain import plain

if TYPE_CHECKING:
    from kit.domain.entries import Entry
    from kit.workspace.workspace import Workspace


def open_workspace(workspace: Path | None) -> Workspace:
    from kit.workspace.recording import RecordingWorkspace
    from kit.workspace.workspace import workspace_path

    return RecordingWorkspace(workspace_path(workspace))


def parse_day(flag: str, text: str | None) -> date | None:
    from kit.text.dates import parse_date

    if text is None:
        return None
    found = date.today() if text.lower() == "today" else parse_date(text).read(None)
    if found is None:
        raise OptionError(f'{flag} "{text}" is not one clear date. Write it like 2027-03-04, or "today".')
    return found


def print_entry(entry: Entry, remark: str = "") -> None:
    from kit.views.names import payment_name

    about = " · ".join(filter(None, [payment_name(entry.model_dump()), entry.payee_name, entry.item_ref]))
    when = moment(entry.recorded_at)
    line = (
        f"Entry {entry.id}{remark}, {when}, {entry.recorded_by}: {about}{'. ' if about else ''}{entry.what}"
    )
    streams.results().print(plain(line), soft_wrap=True)
