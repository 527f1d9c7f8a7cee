"""Names for a workspace's states, under which what is worked out from a state is cached."""

import hashlib
import sqlite3
from bisect import bisect_right

from kit.domain.moments import Moment
from kit.workspace import stored


class Editions:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.imports = stored.imports(connection)
        self._changes = stored.changes_made(connection)

    def at(self, moment: Moment) -> str:
        """It changes with anything that is added, undone or back-dated up to that moment.

        Imports that were replaced count too, since they tell when a payment was first listed. Other changes
        are only ever appended, so their number will do. The times tell a restored backup from the original.
        """
        imports = [(one.id, one.imported_at.isoformat()) for one in self.imports if one.counts_at(moment)]
        changes = bisect_right(self._changes, moment)
        last = changes and self._changes[changes - 1].made_at.isoformat()
        return hashlib.sha256(repr((imports, changes, last)).encode()).hexdigest()
