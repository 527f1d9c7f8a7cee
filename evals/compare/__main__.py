"""python -m evals.compare"""

from typing import Annotated

import typer

from evals.command import ResultsOption, run_command


def main(
    first: Annotated[str, typer.Argument(metavar="ID")],
    second: Annotated[str, typer.Argument(metavar="ID")],
    results: ResultsOption = None,
    rate: Annotated[
        str | None,
        typer.Option(
            metavar="MODEL|IN,OUT",
            help="Price the model's tokens as provider/model, or at dollars a million, such as 1.50,7.",
        ),
    ] = None,
) -> None:
    """Set two runs side by side, over the files that both reached."""
    from evals.compare.comparison import Comparison
    from evals.compare.printing import print_comparison
    from evals.cost.rates import rates_named
    from evals.run.store import find_run

    rates = None if rate is None else rates_named(rate)
    print_comparison(Comparison.of(find_run(first, results), find_run(second, results)), rates)


if __name__ == "__main__":
    run_command(main)
