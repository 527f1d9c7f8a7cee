"""The files that a review can be saved as."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from kit.decide.review import Review
from kit.report.csv_report import csv_parts
from kit.report.json_report import json_parts

_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


class ExportFormat(NamedTuple):
    label: str
    media_type: str
    parts: Callable[[Review], Iterable[bytes]]

    def write(self, review: Review) -> bytes:
        return b"".join(self.parts(review))


# These two import their libraries when they are asked for, so that the other exports start sooner.
def _pack_parts(review: Review) -> Iterator[bytes]:
    from kit.report.pack import to_pack

    yield to_pack(review)


def _workbook_parts(review: Review) -> Iterator[bytes]:
    from kit.report.workbook import to_workbook

    yield to_workbook(review)


# By file ending.
EXPORTS = {
    "html": ExportFormat("Review pack (HTML)", "text/html", _pack_parts),
    "xlsx": ExportFormat("Workbook", _XLSX, _workbook_parts),
    "csv": ExportFormat("CSV", "text/csv", csv_parts),
    "json": ExportFormat("JSON", "application/json", json_parts),
}
