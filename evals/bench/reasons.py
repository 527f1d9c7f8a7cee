"""The whole command on typed reasons: those that the rules read, and those that need the learned reader."""

from itertools import cycle
from pathlib import Path

from evals.bench.office import release_source
from evals.bench.processes import Work, command, compared
from evals.bench.registers import write_csv
from evals.bench.timing import Figure
from kit.reasons.learned import INDEPENDENT_BATCHES, PHRASES, examples_in

REASONS = 1_000
BEFORE = "30bca78"  # the last commit without the learned reader

_PLAIN = [
    "GL exp {}",
    "WC cert expired {}",
    "No W-9, requested {}",
    "License lapsed {}",
    "Backcharge dispute {}",
]
_HEADERS = ["Vendor", "Invoice", "Amount Held", "Hold Date", "Hold Reason"]


def plain(scratch: Path) -> list[Figure]:
    report = _plain_report(scratch)
    ours, theirs = _review(scratch, report), _review(scratch, report, release_source(scratch, BEFORE))
    return [compared(f"`review` of {REASONS:,} plain reasons", ours, f"Commit {BEFORE}", theirs, 1)]


def unread(scratch: Path) -> list[Figure]:
    """The warm-up fits the classifier, as a user's first review does."""
    clauses = sorted({one.text for one in examples_in(PHRASES.glob(INDEPENDENT_BATCHES))})
    memos = [f"{clause}, chased Wendell" for clause in clauses[:: len(clauses) // REASONS][:REASONS]]
    reports = _report(scratch / "unread.csv", memos), _plain_report(scratch)
    ours, theirs = (_review(scratch, report) for report in reports)
    return [compared(f"`review` of {REASONS:,} unread reasons", ours, "As many plain ones", theirs, 2)]


def _plain_report(scratch: Path) -> Path:
    """No two are the same, since each text is read only once."""
    days = (f"{at % 11 + 1}/{at % 27 + 1}" for at in range(REASONS))
    return _report(scratch / "plain.csv", list(map(str.format, cycle(_PLAIN), days)))


def _report(path: Path, memos: list[str]) -> Path:
    rows = ([f"Invented Trades {at // 4}", at, 100, "2026-11-30", memo] for at, memo in enumerate(memos))
    write_csv(path, [_HEADERS, *rows])
    return path


def _review(scratch: Path, report: Path, source: Path | None = None) -> Work:
    flags = "--regime", "standard", "--as-of", "2026-12-01"
    return command(scratch, "review", report, *flags, source=source)
