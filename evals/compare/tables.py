"""The tables of a comparison."""

from evals.compare.comparison import ComparedRun, Comparison
from evals.cost.rates import dollars
from evals.cost.usage import describe_usage
from evals.grade.figures import FILES
from evals.grade.outcomes import Outcomes, grouped
from evals.grade.strata import stratum_name
from evals.grade.tables import error_counts, value_scores
from evals.run.descriptions import describe_guard
from evals.run.guards import LABELS
from evals.run.store import Run
from evals.tables import Table, number
from evals.tasks import figures_of
from evals.tasks.week import FALSE_RELEASES
from kit.domain.formatting import DASH


def figures_side_by_side(comparison: Comparison) -> Table:
    """A difference is shown only where both counts have the same denominator."""
    first, second = comparison.first.scores, comparison.second.scores
    rows = []
    for figure in dict.fromkeys([*figures_of(comparison.tasks), FILES]):
        left, right = figure.of(first), figure.of(second)
        comparable = left.total == right.total > 0 and not figure.path.endswith("precision")
        change = _change(left.correct, right.correct) if comparable else DASH
        rows.append((figure.label, str(left), str(right), change))
    before, after = _counts(comparison, comparison.first), _counts(comparison, comparison.second)
    rows += [
        (name, str(before[name]), str(after[name]), _change(before[name], after[name]))
        for name in before
        if name in after
    ]
    return [dict(zip(("Figure", "First", "Second", "Difference"), row, strict=True)) for row in rows]


def usage_side_by_side(comparison: Comparison) -> Table:
    first, second = (_spending(side) for side in (comparison.first, comparison.second))
    return [{"Figure": label, "First": first[label], "Second": second[label]} for label in first]


def differences(first: Run, second: Run) -> Table:
    """The guards that differ, and the readers' code if it does. Runs with no difference are repeats."""
    rows: list[tuple[str, ...]] = [
        (
            LABELS[name].removeprefix("the ").capitalize(),
            describe_guard(first, name),
            describe_guard(second, name),
        )
        for name in first.guards.differences(second.guards)
    ]
    if first.header.code != second.header.code:
        rows.append(("Readers' code", first.header.code, second.header.code))
    if len(first.records) != len(second.records) or not first.finished:
        rows.append(("Files read", *(f"{len(run.records)} of {run.planned}" for run in (first, second))))
    if first.failed_calls or second.failed_calls:
        rows.append(("Files whose calls failed", *(number(run.failed_calls) for run in (first, second))))
    return [dict(zip(("What", "First", "Second"), row, strict=True)) for row in rows]


def strata_side_by_side(comparison: Comparison) -> Table:
    first, second = (grouped(side.files, stratum_name) for side in (comparison.first, comparison.second))
    return [
        {"Stratum": name, "First": str(Outcomes.of(first[name])), "Second": str(Outcomes.of(second[name]))}
        for name in first
    ]


def _spending(side: ComparedRun) -> dict[str, str]:
    """Dollars are for a thousand answers, since one usually costs less than a cent."""
    right, tokens, cost = side.right_answers, side.used.tokens, side.cost
    return describe_usage(side.used) | {
        "Cost at listed rates": dollars(cost),
        "Tokens per correct answer": number(tokens / right if tokens and right else None),
        "Cost per 1,000 correct answers": dollars(cost * 1000 / right if cost and right else None),
    }


def _counts(comparison: Comparison, side: ComparedRun) -> dict[str, int | str]:
    files, values = Outcomes.of(side.files), value_scores(figures_of(comparison.tasks), side.scores)
    false = {
        f"{figure.label}: wrong or invented": one.false
        for figure, one in values.items()
        if figure.alarm != FALSE_RELEASES
    }
    return {"Files declined": files.declined, "Files wrong": files.wrong, **false, **error_counts(side.files)}


def _change(before: int | str, after: int | str) -> str:
    if before == after != DASH:
        return "same"
    return f"{after - before:+,}" if isinstance(before, int) and isinstance(after, int) else DASH
