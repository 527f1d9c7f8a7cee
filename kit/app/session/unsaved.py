"""Policies that are in no workspace. Each is stored under a key, which the URL carries through a reload."""

import hashlib
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from kit.app.actions.saving import save
from kit.errors import HoldReasonError
from kit.formats.environment import make_folder, user_home
from kit.policy import Policy

_KEPT = 100
_KEY = re.compile(r"[0-9a-f]{16}")


def store_policy(policy: Policy | None) -> list[str]:
    """Returns its key as a list of URL values, which is empty if the data folder cannot be written to."""
    if policy is None:
        return []
    content = policy.to_json().encode()
    key = hashlib.sha256(content).hexdigest()[:16]
    with suppress(OSError, HoldReasonError):
        if not (path := _path(key)).exists():
            make_folder(path.parent)
            save([content], path)
            for old in sorted(path.parent.glob("*.json"), key=lambda one: one.stat().st_mtime)[:-_KEPT]:
                old.unlink()
        return [key]
    return []


def stored_policy(keys: Sequence[str]) -> Policy | None:
    for key in filter(_KEY.fullmatch, keys):
        with suppress(HoldReasonError):
            return Policy.load(_path(key))
    return None


def _path(key: str) -> Path:
    return user_home() / "unsaved" / f"{key}.json"
