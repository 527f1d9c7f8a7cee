"""The benchmark's rows, by name. Each makes its own data in a scratch folder, and gives one figure."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from evals.bench import commands, desk, documents, measures, office, reasons, weeks
from evals.bench.timing import Figure
from kit.errors import OptionError

_ENDINGS = ("xlsx", "csv")

# Memory comes first: a child process starts from its parent's peak.
ROWS: dict[str, Callable[[Path], Figure]] = {
    **{
        f"memory/{form}": partial(measures.review_memory, form)
        for form in ("table", "html", "json", "csv", "xlsx")
    },
    "memory/import": measures.import_memory,
    "memory/app": measures.app_memory,
    **{f"office/memory-{ending}": partial(office.memory, ending) for ending in _ENDINGS},
    **{f"office/release-{ending}": partial(office.beside_the_release, ending) for ending in _ENDINGS},
    **{f"office/growth-{ending}": partial(office.growth, ending) for ending in _ENDINGS},
    "reasons/plain": reasons.plain,
    "reasons/unread": reasons.unread,
    "deciding": measures.deciding,
    "commands/review": commands.review,
    "commands/workbook": commands.workbook,
    "commands/shared-items": commands.shared_items,
    **{f"scaling/{name}": partial(measures.scaling, name) for name in measures.SCALED},
    "weeks/review": weeks.review,
    "weeks/known-on": weeks.review_known_on,
    "weeks/import": weeks.next_import,  # last of these, since it adds weeks
    "desk/screen": desk.screen,
    "desk/payees": desk.payees,
    "documents/text": documents.text,
    "documents/scan": documents.scan,
    "documents/second-reading": documents.second_reading,
    "browser": measures.browser,
    "evaluation/calls": measures.model_calls,
    "evaluation/regrade": measures.regrade,
}


def chosen_rows(wanted: list[str]) -> list[str]:
    """The rows that are named, alone or by their group. With none named, all of them."""
    names = {row: {row, row.partition("/")[0]} for row in ROWS}
    if unknown := set(wanted).difference(*names.values()):
        raise OptionError(f"There is no row or group {min(unknown)}. The rows are: {', '.join(ROWS)}.")
    return [row for row in ROWS if not wanted or names[row].intersection(wanted)]
