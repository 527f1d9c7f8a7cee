"""Refuses an entry that another writer has overtaken. This runs in the transaction that writes it."""

from collections.abc import Sequence

from kit.domain.entries import Entry, standing
from kit.domain.facts import OWNER
from kit.domain.formatting import moment
from kit.workspace.database import WorkspaceError

_DECIDED = {"acceptance": "accepted", "rejection": "rejected"}
_OF_HOLD = [*OWNER, "is_retainage", "hold_set_on", "first_listed", "hold_reason"]


def check_against(log: Sequence[Entry], new: Sequence[Entry]) -> None:
    log = [one for one in standing(log) if one.kind in (*_DECIDED, "release", "undo")]
    for entry in new:
        if entry.kind == "release" and (earlier := _unseen_release(log, entry)):
            raise _refusal(f"A release of {entry.application_ref} is already recorded", earlier)
        for earlier in log:
            if said := _conflict(earlier, entry):
                raise _refusal(said, earlier)


def _refusal(said: str, earlier: Entry) -> WorkspaceError:
    return WorkspaceError(
        f"{said}: entry {earlier.id}, by {earlier.recorded_by} on {moment(earlier.recorded_at)}. "
        "Nothing was recorded."
    )


def _unseen_release(log: Sequence[Entry], entry: Entry) -> Entry | None:
    """The hold's latest release, if more of it is released than this entry allows for."""
    earlier = [
        one
        for one in log
        if one.kind == "release"
        and all(getattr(one, name) == getattr(entry, name) for name in _OF_HOLD)
        and one.is_still_in(entry.amount_cents)
    ]
    accounted_for = sum(one.cents_to_pay or 0 for one in (*earlier, entry)) + (entry.left_cents or 0)
    is_seen = entry.released_cents is not None and accounted_for <= (entry.amount_cents or 0)
    return earlier[-1] if earlier and not is_seen else None


def _conflict(earlier: Entry, entry: Entry) -> str | None:
    if earlier.kind in _DECIDED and entry.kind in (*_DECIDED, "correction", "overruling"):
        return (
            f"{entry.file} is already {_DECIDED[earlier.kind]}"
            if earlier.document == entry.document
            else None
        )
    if entry.undoes and entry.undoes == earlier.undoes:
        return f"Import {entry.undoes} is already undone"
    return None
