"""The files that a review can be saved as."""

from collections.abc import Callable
from typing import NamedTuple

from kit.decide.review import Review
from kit.report.csv_report import to_csv
from kit.report.json_report import to_json
from kit.report.pack import to_pack
from kit.report.workbook import to_workbook


class Export(NamedTuple):
    label: str
    media_type: str
    write: Callable[[Review], bytes]


# By file ending.
EXPORTS = {
    "html": Export("Review pack (HTML)", "text/html", to_pack),
    "xlsx": Export(
        "Workbook", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", to_workbook
    ),
    "csv": Export("CSV", "text/csv", to_csv),
    "json": Export("JSON", "application/json", lambda review: to_json(review).encode()),
}
