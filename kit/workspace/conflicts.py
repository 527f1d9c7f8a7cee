"""Refuses an entry that another writer has overtaken. This runs in the transaction that writes it."""

from collections.abc import Sequence

from kit.domain.entries import Entry, standing
from kit.domain.facts import OWNER
from kit.domain.formatting import moment
from kit.workspace.database import WorkspaceError

_DECIDED = {"acceptance": "accepted", "rejection": "rejected"}
_OF_HOLD = [*OWNER, "is_retainage", "amount_cents", "hold_set_on", "first_listed", "hold_reason"]


def check_against(log: Sequence[Entry], new: Sequence[Entry]) -> None:
    for earlier in standing(log):
        for entry in new:
            if said := _conflict(earlier, entry):
                raise WorkspaceError(
                    f"{said}: entry {earlier.id}, by {earlier.recorded_by} on {moment(earlier.recorded_at)}. "
                    "Nothing was recorded."
                )


def _conflict(earlier: Entry, entry: Entry) -> str | None:
    if earlier.kind == entry.kind == "release":
        is_same = all(getattr(earlier, name) == getattr(entry, name) for name in _OF_HOLD)
        return f"The release of {entry.application_ref} is already recorded" if is_same else None
    if earlier.kind in _DECIDED and entry.kind in (*_DECIDED, "correction", "overruling"):
        return (
            f"{entry.file} is already {_DECIDED[earlier.kind]}"
            if earlier.document == entry.document
            else None
        )
    if entry.undoes and entry.undoes == earlier.undoes:
        return f"Import {entry.undoes} is already undone"
    return None
