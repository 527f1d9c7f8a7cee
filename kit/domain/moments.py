"""Points in a workspace's history."""

from datetime import UTC, date, datetime
from typing import NamedTuple


class Moment(NamedTuple):
    """Things are ordered by the day they are dated, then by when they were made."""

    day: date
    made_at: datetime = datetime.max.replace(tzinfo=UTC)  # by default, the end of that day


PRESENT = Moment(date.max)
