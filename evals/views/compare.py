"""The Compare page: two runs side by side."""

from collections.abc import Sequence

from evals.compare.comparison import Comparison, Disagreement, why_not_comparable
from evals.compare.corrections import MEANING as CORRECTIONS_MEANING
from evals.compare.corrections import corrections_tables, describe_rates
from evals.compare.tables import (
    differences,
    figures_side_by_side,
    strata_side_by_side,
    usage_side_by_side,
)
from evals.cost.rates import SUGGESTED, rates_named
from evals.grade.misses import Miss
from evals.run.store import Run
from evals.views.answers import RIGHT, answer_label, field_label

__all__ = [
    "CORRECTIONS_MEANING",
    "SUGGESTED",
    "Comparison",
    "corrections_tables",
    "default_pair",
    "describe_rates",
    "differences",
    "disagreement_row",
    "figures_side_by_side",
    "miss_of",
    "rates_named",
    "strata_side_by_side",
    "usage_side_by_side",
]


def default_pair(runs: Sequence[Run]) -> tuple[Run, Run] | None:
    """The rules alone and with a model, since that shows what a model adds.

    Without such runs: the stub and the latest full model run, or else the two that are most alike.
    """

    def preference(pair: tuple[Run, Run]) -> tuple[object, ...]:
        first, second = pair
        return (
            first.finished and second.finished,
            second.called_a_model,
            (first.reader, second.reader) == ("rules", "auto"),
            first.reader == "stub" or not second.called_a_model,
            len(first.gold.keys() & second.gold.keys()) / max(len(first.gold), len(second.gold)),
            second.header.split is None,
            (first.reader, second.reader) == ("floor", "rules"),
            second.header.started,
            first.header.code == second.header.code,
            first.header.started,
        )

    pairs = [(first, second) for first in runs for second in runs if first is not second]
    return max((pair for pair in pairs if not why_not_comparable(*pair)), key=preference, default=None)


def disagreement_row(row: Disagreement) -> dict[str, str]:
    def marked(answer: str, is_right: bool) -> str:
        return RIGHT if is_right or answer == row.gold else f"✗ {answer_label(answer)}"

    field = None if row.field in ("currency", "citation") else field_label(row.field)
    return {
        "File": row.file_id,
        "On": ", ".join(filter(None, [row.item_ref, field])),
        "Gold": answer_label(row.gold),
        "First": marked(row.first, row.are_right[0]),
        "Second": marked(row.second, row.are_right[1]),
    }


def miss_of(row: Disagreement, of_first: bool) -> Miss:
    """One run's side of a disagreement, in the form that `file_answers` takes."""
    return Miss(row.file_id, row.item_ref, row.field, row.gold, row.first if of_first else row.second)
