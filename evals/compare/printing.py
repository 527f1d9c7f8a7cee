"""Prints a comparison at the terminal."""

from evals.command import print_line, print_table
from evals.compare import corrections, tables
from evals.compare.comparison import Comparison
from evals.cost.rates import Rates
from evals.run.descriptions import describe_reader, shortfalls
from kit.domain.formatting import count

MAX_ROWS = 25


def print_comparison(comparison: Comparison, rates: Rates | None = None) -> None:
    first, second = comparison.first.run, comparison.second.run
    for side, run in (("First", first), ("Second", second)):
        print_line(f"{side}: {run.id}. {describe_reader(run)}.")
        for line in shortfalls(run):
            print_line(line)
    print_line(f"\n{comparison.summary}\n{comparison.paired_test}\n")
    if (with_model := comparison.with_the_model_second).credits_the_model:
        print_line(f"What the model of {with_model.second.run.id} corrected and broke:")
        for table in corrections.corrections_tables(with_model.second.run, with_model.pairs, rates):
            print_table(table)
        print_line(f"{corrections.MEANING} {corrections.describe_rates(with_model.second.run, rates)}\n")
    rows = comparison.disagreements
    shared = count(len(comparison.first.files), "file")
    print_line(f"Over the {shared} that both reached, they disagree on {count(len(rows), 'answer')}.")
    print_table(
        [
            {"File": row.first.file_id, "Item": row.subject}
            | {"Gold": row.first.gold, "First": row.first.answer, "Second": row.second.answer}
            for row in rows[:MAX_ROWS]
        ]
    )
    if len(rows) > MAX_ROWS:
        print_line(f"The Compare page has the other {len(rows) - MAX_ROWS}.")
    print_table(tables.figures_side_by_side(comparison))
    print_table(tables.strata_side_by_side(comparison))
    print_table(tables.usage_side_by_side(comparison))
    print_table(tables.differences(first, second))
