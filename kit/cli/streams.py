"""Results go to standard output; progress and problems to standard error."""

from __future__ import annotations

import errno
import io
import json
import os
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from rich.console import Console
from rich.text import Text

from kit.app.actions.saving import save
from kit.domain.formatting import printable
from kit.domain.problems import Problem
from kit.errors import OptionError
from kit.report.plain import plain

if TYPE_CHECKING:
    from kit.domain.facts import SourceTable

_PIPED_WIDTH = 160
_NAMED_FILES = 10


def tolerate_code_page() -> None:
    """A console's code page may lack a mark or a letter, which is no reason to fail."""
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")


def results() -> Console:
    return Console(
        width=None if sys.stdout.isatty() else _PIPED_WIDTH, highlight=False, markup=False, emoji=False
    )


def errors() -> Console:
    return Console(stderr=True, soft_wrap=True, highlight=False)


def plain_error(message: str) -> Text:
    return Text.assemble(("error: ", "bold red"), printable(message))


def print_problems(problems: Sequence[Problem]) -> None:
    console, problems = errors(), _once_each(problems)
    if console.is_terminal:
        for problem in problems:
            console.print(plain(str(problem), "red" if problem.severity == "error" else "yellow"))
    else:
        sys.stderr.writelines(f"{printable(str(problem))}\n" for problem in problems)


def print_notes(tables: Sequence[SourceTable]) -> None:
    sys.stderr.writelines(
        f"{printable(f'{table.source}: note: {note}')}\n" for table in tables for note in table.notes
    )


def _once_each(problems: Sequence[Problem]) -> list[Problem]:
    """A message that many whole files share, such as that no model is set up, is printed once."""
    files = Counter(problem.message for problem in problems if problem.line is None)
    said: dict[Problem | str, Problem] = {}
    for problem in problems:
        if problem.line is None and (times := files[problem.message]) > _NAMED_FILES:
            said.setdefault(
                problem.message, replace(problem, source=f"{problem.source} and {times - 1} more")
            )
        else:
            said[problem] = problem
    return list(said.values())


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None]]:
    from rich.progress import MofNCompleteColumn, Progress

    console = errors()
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Reading", total=None)
        yield lambda what, done, total: bar.update(task, description=what, completed=done, total=total)


def working(task: str = "Linking the records") -> AbstractContextManager[object]:
    """A spinner in a terminal, for work that has no count. Print nothing meanwhile."""
    console = errors()
    return console.status(task) if console.is_terminal else nullcontext()


def check_workbook_target(report_format: str, output: Path | None) -> None:
    if report_format == "xlsx" and not output and sys.stdout.isatty():
        raise OptionError("A workbook cannot be shown in a terminal. Add --output FILE.xlsx.")


def write_table(print_to: Callable[[Console], None], output: Path | None) -> None:
    """Prints to standard output, or saves the same text in a file."""
    if output:
        text = io.StringIO()
        print_to(Console(file=text, width=_PIPED_WIDTH))
        save([text.getvalue().encode()], output)
    else:
        print_to(results())


def write_json(report: object) -> None:
    write_result([json.dumps(report, indent=1, ensure_ascii=False).encode(), b"\n"], None)


def write_result(parts: Iterable[bytes], output: Path | None) -> None:
    if output:
        save(parts, output)
        return
    try:
        sys.stdout.buffer.writelines(parts)
        sys.stdout.buffer.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno in (errno.EPIPE, errno.EINVAL):  # the reader has seen enough; Windows gives the second
            return
        raise OptionError(
            f"The result cannot be written ({error.strerror}). Check that the disk has room."
        ) from None
