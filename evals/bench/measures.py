"""Measurements on registers and hold files: memory, deciding, growth, the browser and evaluation."""

import statistics
import time
import uuid
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import kit
from evals.bench.browser import app_process, chromium, go_to, running_app, settle
from evals.bench.model_calls import time_model_calls
from evals.bench.processes import peak, peak_of_command, python
from evals.bench.registers import register, write_linked
from evals.bench.regrade import regrade_seconds
from evals.bench.sql_rule import SqlRule
from evals.bench.timing import Figure, side_by_side
from evals.build_corpus.sample import invent_corpus
from evals.datasets.invented.saved_as import as_mail, as_pdf, as_word
from evals.tasks.hold_file.baselines import stub
from kit.app.actions.importing import import_files
from kit.app.files.loading import read_sources
from kit.formats.text import SourceText
from kit.read.model import extract
from kit.read.options import ReadOptions
from kit.read.sources import find_sources

PAYMENTS = 100_000

_SAVED_AS: dict[str, Callable[[str], bytes]] = {
    "txt": str.encode,
    "pdf": as_pdf,
    "docx": as_word,
    "eml": lambda text: as_mail(text).as_bytes(),
}


def review_memory(form: str, scratch: Path) -> Figure:
    work = f"{PAYMENTS:,} payments: review as {form}"
    return peak_of_command(work, "review", register(scratch, PAYMENTS), "--format", form)


def import_memory(scratch: Path) -> Figure:
    arguments = register(scratch, PAYMENTS), "--workspace", _new_workspace(scratch)
    return peak_of_command(f"{PAYMENTS:,} payments: import", "import", *arguments)


def app_memory(scratch: Path) -> Figure:
    workspace = _new_workspace(scratch)
    python(scratch, "-m", "kit", "import", register(scratch, PAYMENTS), "--workspace", workspace)
    with app_process("--workspace", workspace) as (url, server), chromium() as chrome:
        page = chrome.new_page()
        page.goto(url)
        for title in ("Worklist", "Payment", "To do", "Look ahead", "Changes", "Policy"):
            go_to(page, title)
        server.kill()
        return peak(f"{PAYMENTS:,} payments: the app's review pages", server.pid)[1]


def deciding(scratch: Path) -> Figure:
    portfolio = kit.load(register(scratch, PAYMENTS))
    sql, trial = SqlRule(portfolio), portfolio.policy.with_window("certified_payroll", 10)
    ours, theirs = side_by_side(partial(kit.review, portfolio, trial), partial(sql.decide, trial), rounds=21)
    if differing := sql.differences(kit.review(portfolio, trial)):
        raise RuntimeError(f"The rule and its SQL baseline disagree on: {', '.join(differing)}")
    return Figure(f"Decide {PAYMENTS:,} payments again", ours, "DuckDB, equal answers", theirs, 0.5)


def _read_hold_files(ending: str, scratch: Path, payments: int) -> object:
    return _payments(_hold_files(scratch, payments, ending), payments)


def _read_register(ending: str, scratch: Path, payments: int) -> object:
    return _payments(register(scratch, payments, ending), payments)


def _read_linked(scratch: Path, payments: int) -> object:
    return _payments(_linked(scratch, payments), payments)


def _read_with_the_stub(scratch: Path, payments: int) -> None:
    options = ReadOptions()
    for path in _hold_files(scratch, payments, "txt").iterdir():
        extract(SourceText(path.name, path.read_text(encoding="utf-8")), options, stub(options))


def _import(scratch: Path, payments: int) -> None:
    intake = read_sources(find_sources([register(scratch, payments)]), ReadOptions())
    import_files(_new_workspace(scratch), intake, "bench")


# By row: what it is called, the smaller number of payments, and the work.
SCALED: dict[str, tuple[str, int, Callable[[Path, int], object]]] = {
    "text": ("text hold files", 1_000, partial(_read_hold_files, "txt")),
    "pdf": ("PDF", 100, partial(_read_hold_files, "pdf")),
    "word": ("Word", 30, partial(_read_hold_files, "docx")),
    "mail": ("e-mail", 100, partial(_read_hold_files, "eml")),
    "csv": ("CSV register", 10_000, partial(_read_register, "csv")),
    "linked": ("linked registers", 10_000, _read_linked),
    "workbook": ("workbook", 2_000, partial(_read_register, "xlsx")),
    "model": ("model path, stub answering", 50, _read_with_the_stub),
    "import": ("workspace import", 10_000, _import),
}


def scaling(row: str, scratch: Path) -> Figure:
    name, size, work = SCALED[row]
    large, small = side_by_side(partial(work, scratch, 10 * size), partial(work, scratch, size))
    return Figure(f"Ten times the input: {name}", large, f"{size:,} payments", small, 13)


def browser(scratch: Path) -> Figure:
    large, small = (_window_change(register(scratch, payments)) for payments in (PAYMENTS, 50))
    return Figure(f"A window change in Chromium, {PAYMENTS:,} payments", large, "50 payments", small, 2)


def model_calls(_scratch: Path) -> Figure:
    calls = time_model_calls()
    work = f"{calls.files} model calls of 0.5 s, {calls.workers} workers"
    return Figure(work, calls.seconds, "The ideal", calls.ideal_seconds, 1.3)


def regrade(_scratch: Path) -> Figure:
    return Figure("Regrade a 50-file run", regrade_seconds(), "The limit", 1, 1)


def _payments(path: Path, payments: int) -> object:
    result = kit.review(kit.load(path))
    if len(result.verdicts) != payments or not result.complete:
        raise RuntimeError(f"{path.name} was not read whole, so its time means nothing.")
    return result.payments


def _window_change(path: Path) -> float:
    """From the key press until the page has the new window and its script has ended."""
    times = []
    with running_app(path) as url, chromium() as chrome:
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


def _new_workspace(scratch: Path) -> Path:
    return scratch / f"{uuid.uuid4()}.sqlite"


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
