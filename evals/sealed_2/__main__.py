"""python -m evals.sealed_2"""

from pathlib import Path
from typing import Annotated

import typer

from evals.command import run_command
from evals.sealed_2.generator import SEED, write_set
from kit.errors import OptionError

FOLDER = Path("data/sealed-2")


def main(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder with no set in it.")] = FOLDER,
    seed: Annotated[int, typer.Option(help="The same seed gives the same cases.")] = SEED,
) -> None:
    """Write invented documents, memos, letters and weeks, in three splits, with their right answers."""
    if (folder / "corpus").exists() or (folder / "gold.jsonl").exists():
        raise OptionError(f"{folder}: already holds a set, which is left as it is. Name a new folder.")
    cases = write_set(folder, seed)
    typer.echo(f"Wrote {cases} invented cases. Seal them with: python -m evals.seal {folder}")


if __name__ == "__main__":
    run_command(main)
