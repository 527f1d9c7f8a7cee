"""The measurements. Each makes its own data in a scratch folder, and yields figures."""

import itertools
import os
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

import pandas as pd

import kit
from evals.bench.browser import app_process, chromium, go_to, running_app, settle
from evals.bench.commands import commands
from evals.bench.contractor import AS_OF, HOLDS_FOR_EACH_PAYEE, write_contractor
from evals.bench.documents import documents
from evals.bench.model_calls import time_model_calls
from evals.bench.registers import write_linked, write_register
from evals.bench.regrade import regrade_seconds
from evals.bench.sql_rule import SqlRule
from evals.bench.timing import Figure, side_by_side
from evals.bench.weeks import weeks
from evals.build_corpus.sample import invent_corpus
from evals.datasets.invented.saved_as import as_mail, as_pdf, as_word
from evals.run.baselines import stub
from kit.app.actions.importing import import_files
from kit.app.files.loading import read_sources
from kit.formats.text import SourceText
from kit.read.model import extract
from kit.read.options import ReadOptions
from kit.read.sources import find_sources

PAYMENTS, HOLD_FILES, PAYEES = 100_000, 5_000, 5_000

_LABELLED_LINE = re.compile(r"\s*([^:]+?)\s*:\s*(.*)")
_SAVED_AS: dict[str, Callable[[str], bytes]] = {
    "txt": str.encode,
    "pdf": as_pdf,
    "docx": as_word,
    "eml": lambda text: as_mail(text).as_bytes(),
}


def memory(scratch: Path) -> Iterator[Figure]:
    register = str(_register(scratch, PAYMENTS))
    commands = {
        f"review as {form}": ["review", register, "--format", form]
        for form in ("table", "html", "json", "csv", "xlsx")
    }
    commands["import"] = ["import", register, "--workspace", str(scratch / "memory.sqlite")]
    for name, arguments in commands.items():
        yield _peak_of_command(arguments, f"{PAYMENTS:,} payments: {name}")
    with app_process("--workspace", scratch / "memory.sqlite") as (url, server), chromium() as chrome:
        page = chrome.new_page()
        page.goto(url)
        for title in ("Worklist", "Payment", "To do", "Look ahead", "Changes", "Policy"):
            go_to(page, title)
        server.kill()
        yield _peak(server.pid, f"{PAYMENTS:,} payments: the app's review pages")[1]


def contractor(scratch: Path) -> Iterator[Figure]:
    folders = {
        payees: write_contractor(scratch / f"contractor-{payees}", payees)
        for payees in (PAYEES, PAYEES // 10)
    }
    work = f"a tracker of {PAYEES:,} payees by 20 requirements, and {PAYEES * HOLDS_FOR_EACH_PAYEE:,} holds"
    arguments = [
        "review",
        str(folders[PAYEES]),
        "--regime",
        "standard",
        "--as-of",
        str(AS_OF),
        "--format",
        "json",
    ]
    yield _peak_of_command(arguments, f"{work}: review as json")

    def worklist(payees: int) -> object:
        result = kit.review(kit.load(folders[payees], regime="standard"), as_of=AS_OF)
        if len(result.verdicts) != payees * HOLDS_FOR_EACH_PAYEE or not result.complete:
            raise RuntimeError("The tracker and report were not read whole, so their time means nothing.")
        return result.payments, result.rows

    large, small = side_by_side(partial(worklist, PAYEES), partial(worklist, PAYEES // 10), rounds=3)
    yield Figure(f"Load and review {work}", large, "A tenth of that", small, 13)


def _peak_of_command(arguments: list[str], work: str) -> Figure:
    command = [sys.executable, "-m", "kit", *arguments]
    status, figure = _peak(
        subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL).pid, work
    )
    if status:
        raise RuntimeError(f"`hold-reason {arguments[0]}` failed, so its memory means nothing.")
    return figure


def _peak(process_id: int, work: str) -> tuple[int, Figure]:
    _, status, usage = os.wait4(process_id, 0)
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return status, Figure(f"Peak memory, {work}", megabytes, "The limit", 1000, 1, "MB")


def deciding(scratch: Path) -> Iterator[Figure]:
    portfolio = kit.load(_register(scratch, PAYMENTS))
    sql, trial = SqlRule(portfolio), portfolio.policy.with_window("certified_payroll", 10)
    ours, theirs = side_by_side(partial(kit.review, portfolio, trial), partial(sql.decide, trial), rounds=21)
    if differing := sql.differences(kit.review(portfolio, trial)):
        raise RuntimeError(f"The rule and its SQL baseline disagree on: {', '.join(differing)}")
    yield Figure(f"Decide {PAYMENTS:,} payments again", ours, "DuckDB, equal answers", theirs, 0.5)


def loading(scratch: Path) -> Iterator[Figure]:
    folder, register = _hold_files(scratch, HOLD_FILES, "txt"), _register(scratch, PAYMENTS)
    apart = write_register(scratch / "apart.csv", PAYMENTS, own_payees=True)

    def match_each_line() -> None:
        for path in folder.iterdir():
            for line in path.read_text(encoding="utf-8").splitlines():
                _LABELLED_LINE.match(line)

    ours, theirs, with_own_payees = side_by_side(
        partial(_payments, register, PAYMENTS),
        partial(pd.read_csv, register, dtype=str),
        partial(_payments, apart, PAYMENTS),
        rounds=15,
    )
    yield Figure(
        f"`review(load(path)).payments` of a {PAYMENTS:,}-payment CSV", ours, "pandas.read_csv", theirs, 1.5
    )
    yield Figure("The same, no two with one payee", with_own_payees, "Twenty to a payee", ours, 2)
    ours, theirs = side_by_side(partial(_payments, folder, HOLD_FILES), match_each_line, rounds=15)
    yield Figure(f"The same on {HOLD_FILES:,} hold files", ours, "Read, one match a line", theirs, 4)


def scaling(scratch: Path) -> Iterator[Figure]:
    fresh = (scratch / f"workspace-{number}.sqlite" for number in itertools.count())

    def keep(payments: int) -> None:
        intake = read_sources(find_sources([_register(scratch, payments)]), ReadOptions())
        import_files(next(fresh), intake, "bench")

    def with_the_stub(files: int) -> None:
        options = ReadOptions()
        for path in _hold_files(scratch, files, "txt").iterdir():
            extract(SourceText(path.name, path.read_text(encoding="utf-8")), options, stub(options))

    def reading(make: Callable[[int], Path]) -> Callable[[int], object]:
        return lambda payments: _payments(make(payments), payments)

    works: dict[str, tuple[int, Callable[[int], object]]] = {
        "text hold files": (1_000, reading(partial(_hold_files, scratch, ending="txt"))),
        "PDF": (100, reading(partial(_hold_files, scratch, ending="pdf"))),
        "Word": (30, reading(partial(_hold_files, scratch, ending="docx"))),
        "e-mail": (100, reading(partial(_hold_files, scratch, ending="eml"))),
        "CSV register": (10_000, reading(partial(_register, scratch))),
        "linked registers": (10_000, reading(partial(_linked, scratch))),
        "workbook": (2_000, reading(partial(_register, scratch, ending="xlsx"))),
        "model path, stub answering": (50, with_the_stub),
        "workspace import": (10_000, keep),
    }
    for name, (size, work) in works.items():
        large, small = side_by_side(partial(work, 10 * size), partial(work, size))
        yield Figure(f"Ten times the input: {name}", large, f"{size:,} payments", small, 13)


def browser(scratch: Path) -> Iterator[Figure]:
    large, small = (_window_change(_register(scratch, payments)) for payments in (PAYMENTS, 50))
    yield Figure(f"A window change in Chromium, {PAYMENTS:,} payments", large, "50 payments", small, 2)


def evaluation(_scratch: Path) -> Iterator[Figure]:
    calls = time_model_calls()
    work = f"{calls.files} model calls of 0.5 s, {calls.workers} workers"
    yield Figure(work, calls.seconds, "The ideal", calls.ideal_seconds, 1.3)
    yield Figure("Regrade a 50-file run", regrade_seconds(), "The limit", 1, 1)


# Memory comes first: a child process starts from its parent's peak.
MEASURES = {
    measure.__name__: measure
    for measure in (
        memory,
        contractor,
        deciding,
        loading,
        commands,
        scaling,
        weeks,
        documents,
        browser,
        evaluation,
    )
}


def _payments(path: Path, payments: int) -> pd.DataFrame:
    result = kit.review(kit.load(path))
    if len(result.verdicts) != payments or not result.complete:
        raise RuntimeError(f"{path.name} was not read whole, so its time means nothing.")
    return result.payments


def _window_change(register: Path) -> float:
    """From the key press until the page has the new window and its script has ended."""
    times = []
    with running_app(register) as url, chromium() as chrome:
        page = chrome.new_page(viewport={"width": 1280, "height": 900})
        page.set_default_timeout(120_000)
        page.goto(url)
        settle(page)
        for days in range(20, 32):
            page.get_by_label("Re-check every (days)").fill(str(days))
            page.wait_for_timeout(700)
            started = time.perf_counter()
            page.keyboard.press("Enter")
            page.wait_for_function(
                f"document.body.textContent.includes('→ {days} days')"
                " && document.querySelector('[data-test-script-state=notRunning]')"
            )
            times.append(time.perf_counter() - started)
    return statistics.median(times[1:])


@cache
def _register(scratch: Path, payments: int, ending: str = "csv") -> Path:
    return write_register(scratch / f"register-{payments}.{ending}", payments)


@cache
def _linked(scratch: Path, payments: int) -> Path:
    return write_linked(scratch / f"linked-{payments}", payments)[0].parent


@cache
def _hold_files(scratch: Path, count: int, ending: str) -> Path:
    folder = scratch / f"{ending}-{count}"
    folder.mkdir(exist_ok=True)
    for gold, text in invent_corpus(count):
        (folder / f"{gold.id}.{ending}").write_bytes(_SAVED_AS[ending](text))
    return folder
