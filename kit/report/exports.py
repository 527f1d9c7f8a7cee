"""The files that a review can be saved as."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from kit.decide.review import Review
from kit.report.csv_report import csv_parts
from kit.report.json_report import json_parts
from kit.report.pack import to_pack
from kit.report.workbook import to_workbook

_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


class Export(NamedTuple):
    label: str
    media_type: str
    parts: Callable[[Review], Iterable[bytes]]

    def write(self, review: Review) -> bytes:
        return b"".join(self.parts(review))


# By file ending.
EXPORTS = {
    "html": Export("Review pack (HTML)", "text/html", lambda review: [to_pack(review)]),
    "xlsx": Export("Workbook", _XLSX, lambda review: [to_workbook(review)]),
    "csv": Export("CSV", "text/csv", csv_parts),
    "json": Export("JSON", "application/json", json_parts),
}
