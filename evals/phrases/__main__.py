"""python -m evals.phrases: how well reasons are read in voices that the classifier was not fitted to."""

from collections import Counter, defaultdict
from typing import Annotated, get_args

import typer

from evals.command import print_line, print_table, run_command
from evals.phrases import Mark, trials


def main(misses: Annotated[bool, typer.Option(help="List each reason that was not right.")] = False) -> None:
    """Reads each batch of data/phrases with a classifier that is fitted to the other batches."""
    counts: defaultdict[str, Counter[Mark]] = defaultdict(Counter)
    for one in trials():
        for row in (one.kind, one.batch, "all"):
            counts[row][one.mark] += 1
        if misses and one.mark != "right":
            print_line(f"{one.mark} in {one.batch}: {one.text} {sorted(one.wanted)} {sorted(one.found)}")
    print_table(
        [
            {"": row, "Reasons": str(marks.total())}
            | {mark.title(): f"{marks[mark] / marks.total():.1%}" for mark in get_args(Mark)}
            for row, marks in sorted(counts.items(), key=lambda row: (row[0].startswith("voices"), row[0]))
        ]
    )


if __name__ == "__main__":
    run_command(main)
