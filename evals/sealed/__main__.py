"""python -m evals.sealed"""

from pathlib import Path
from typing import Annotated

import typer

from evals.command import run_command
from evals.sealed.generator import SEED, write_set
from kit.errors import OptionError
from kit.policy import Policy


def main(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    seed: Annotated[int, typer.Option(help="The same seed gives the same bytes.")] = SEED,
) -> None:
    """Write the ten strata of invented files, in three splits, with their right answers."""
    if folder.is_dir() and any(folder.iterdir()):
        raise OptionError(f"{folder}: is not empty, and is left as it is. Choose a new folder.")
    files = write_set(folder, Policy.load(), seed)
    typer.echo(f"Wrote {files} invented files. Seal them with: python -m evals.seal {folder}")


if __name__ == "__main__":
    run_command(main)
