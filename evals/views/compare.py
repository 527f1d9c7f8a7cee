"""The Compare page: two runs side by side."""

from collections.abc import Sequence

from evals.compare.comparison import Comparison, Disagreement, why_not_comparable
from evals.compare.corrections import MEANING as CORRECTIONS_MEANING
from evals.compare.corrections import corrections_tables, describe_rates
from evals.compare.tables import differences, figures_side_by_side, strata_side_by_side, usage_side_by_side
from evals.compare.worth import Stakes, against_the_default, worth
from evals.cost.rates import SUGGESTED, Rates, rates_named
from evals.run.store import Run
from evals.views.answers import RIGHT, answer_label, field_label
from kit.domain.formatting import count

__all__ = [
    "CORRECTIONS_MEANING",
    "SUGGESTED",
    "Comparison",
    "Rates",
    "Stakes",
    "against_the_default",
    "corrections_tables",
    "describe_rates",
    "differences",
    "figures_side_by_side",
    "rates_named",
    "strata_side_by_side",
    "usage_side_by_side",
    "worth",
]


def default_pair(runs: Sequence[Run]) -> tuple[Run, Run] | None:
    """The rules alone and with a model, since that shows what a model adds.

    Without such runs: the stub and the latest full model run, or else the two that are most alike.
    """

    def preference(pair: tuple[Run, Run]) -> tuple[object, ...]:
        first, second = pair
        return (
            first.is_whole and second.is_whole,
            second.called_a_model,
            (first.reader, second.reader) == ("rules", "auto"),
            first.reader == "stub" or not second.called_a_model,
            len(first.gold.keys() & second.gold.keys()) / max(len(first.gold), len(second.gold)),
            second.reader == "auto" or second.header.split is None,
            (first.reader, second.reader) == ("floor", "rules"),
            second.header.started,
            first.header.code == second.header.code,
            first.header.started,
        )

    pairs = [(first, second) for first in runs for second in runs if first is not second]
    return max((pair for pair in pairs if not why_not_comparable(*pair)), key=preference, default=None)


def stub_and_model(runs: Sequence[Run]) -> tuple[Run, Run] | None:
    """The latest model run that has a stub's run on its files, with that run."""
    pairs = [
        (stub, run)
        for stub in runs
        for run in runs
        if stub.reader == "stub" and run.called_a_model and not why_not_comparable(stub, run)
    ]
    return max(
        pairs,
        key=lambda pair: (pair[0].gold.keys() == pair[1].gold.keys(), pair[1].header.started),
        default=None,
    )


def models_to_judge(first: Run, second: Run, runs: Sequence[Run]) -> dict[Run, Comparison | None]:
    """Each of the two that may call a model, against the other if that is the default reader."""
    found = {}
    for run, other in ((second, first), (first, second)):
        if run.reader in ("model", "auto"):
            own = against_the_default(run, [other])
            found[run] = own if own and own.credits_the_model else against_the_default(run, runs)
    return found


def doubt(comparison: Comparison | None) -> str:
    """The words that go beside a saving or a loss that could be chance."""
    if comparison is None:
        return ""
    test = comparison.paired_test
    changed = test.only_first + test.only_second
    if not changed or test.p_value < 0.05:
        return ""
    return f"That could be chance: it rests on {changed:,} of {count(test.payments, test.unit)}."


def disagreement_row(row: Disagreement) -> dict[str, str]:
    file_id, item_ref, field, gold, _ = row.first
    first, second = (
        RIGHT if is_right else f"✗ {answer_label(side.answer)}"
        for side, is_right in zip((row.first, row.second), row.are_right, strict=True)
    )
    about = filter(None, [item_ref, None if field in ("currency", "citation") else field_label(field)])
    return {
        "File": file_id,
        "On": ", ".join(about),
        "Gold": answer_label(gold),
        "First": first,
        "Second": second,
    }
