"""The benchmark's rows, by name. Each makes its data in a scratch folder, and gives its figures."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from evals.bench import desk, documents, office, pages, reasons, year
from evals.bench.timing import Figure
from kit.errors import OptionError

_ENDINGS = ("xlsx", "csv")

ROWS: dict[str, Callable[[Path], list[Figure]]] = {
    "year/review": year.review,
    "year/case": year.case,
    "year/pages": pages.pages,
    **{f"growth/{name}": partial(year.growth, name) for name in year.GROWING},
    "large/jobs": office.jobs,
    "large/register": office.register,
    **{f"office/release-{ending}": partial(office.beside_the_release, ending) for ending in _ENDINGS},
    "office/command": office.whole_command,
    "office/growth": office.growth,
    "reasons/plain": reasons.plain,
    "reasons/unread": reasons.unread,
    "desk/screen": desk.screen,
    "desk/payees": desk.payees,
    "documents/text": documents.text,
    "documents/scans": documents.scans,
    "documents/tesseract": documents.tesseract,
}


def chosen_rows(wanted: list[str]) -> list[str]:
    """The rows that are named, alone or by their group. With none named, all of them."""
    names = {row: {row, row.partition("/")[0]} for row in ROWS}
    if unknown := set(wanted).difference(*names.values()):
        raise OptionError(f"There is no row or group {min(unknown)}. The rows are: {', '.join(ROWS)}.")
    return [row for row in ROWS if not wanted or names[row].intersection(wanted)]
