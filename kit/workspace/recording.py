"""The workspace that the command and the app open."""

from collections.abc import Sequence

from kit.domain.entries import Entry
from kit.workspace.kept_standings import keep_standings
from kit.workspace.workspace import Workspace


class RecordingWorkspace(Workspace):
    """Each new log entry also stores how its payments then stood, for their histories."""

    def extend(self, entries: Sequence[Entry]) -> list[Entry]:
        made = super().extend(entries)
        if any(one.application_ref or one.document for one in made):
            keep_standings(self, max(one.moment for one in made), {one.id for one in made})
        return made
