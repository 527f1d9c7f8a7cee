"""What a reader, the linker or the rule has to tell the user about an input."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

Severity = Literal["error", "warning"]
# What a problem does to the payments that it touches. "provisional" marks their verdicts for a person to
# confirm. "unsure" does that too, and stops them from being listed as having nothing open.
Doubt = Literal["none", "provisional", "unsure"]
# The parts of a mapping that answer a question about a word.
Topic = Literal["statuses", "states", "requirements", "regimes", "projects", "payees", "jobs", "reasons"]

_ROWS_NAMED = 10
_MOST_PROBLEMS_OF_A_KIND = 25

# The warnings that affect a payment, by code. Every error makes its payments "unsure".
DOUBTS: dict[str, Doubt] = {
    "assumed_subcontract": "provisional",
    "near_job": "unsure",
    "near_name": "unsure",
    "number_with_other_name": "unsure",
    "overall_status": "unsure",
    "reason_partly_read": "unsure",
    "reason_unconfirmed": "provisional",
    "document_unclear": "provisional",
    "unknown_requirement": "unsure",
    "reason_by_model": "unsure",
    # From reading a letter.
    "letter_by_model": "unsure",
    "letter_differs": "provisional",
    "letter_partly_read": "unsure",
    "letter_unconfirmed": "provisional",
    # From reading a table.
    "assumed_held": "provisional",
    "assumed_payee": "unsure",
    "formula_error": "unsure",
    "hidden_rows": "provisional",
    "short_row": "provisional",
    "totals_differ": "provisional",
    "unknown_cell": "unsure",
    "unknown_column": "unsure",
    "unread_amount": "provisional",
    "unread_remark": "unsure",
}


@dataclass(frozen=True, slots=True)
class Problem:
    """An error means that something is unread or undetermined; a warning, that it deserves a look."""

    source: str
    line: int | None
    severity: Severity
    message: str
    code: str = field(default="input", compare=False)
    # The rows that it is about. With none it is about `line` alone, or the whole source if `everywhere`.
    lines: tuple[int, ...] = field(default=(), compare=False, repr=False)
    everywhere: bool = field(default=False, compare=False, repr=False)
    # The `id` of each payment that it touches. Linking fills this in from the rows.
    payments: tuple[int, ...] = field(default=(), compare=False, repr=False)

    @property
    def place(self) -> str:
        return self.source if self.line is None else f"{self.source}:{self.line}"

    @property
    def doubt(self) -> Doubt:
        return "unsure" if self.severity == "error" else DOUBTS.get(self.code, "none")

    @property
    def published(self) -> dict[str, object]:
        """As the JSON reports give it."""
        return {name: getattr(self, name) for name in ("source", "line", "severity", "message", "code")}

    def __str__(self) -> str:
        return f"{self.place}: {self.severity}: {self.message}"


@dataclass(frozen=True, slots=True)
class Question:
    """A word that only the user can explain. The answer goes under `topic` in the mapping."""

    topic: Topic
    word: str
    source: str
    line: int | None = None
    proposed: str | tuple[str, ...] | None = None


def on_rows(source: str, lines: Iterable[int], severity: Severity, code: str, message: str) -> list[Problem]:
    """One problem, at the first of these rows, that names the others. With no rows, no problem."""
    rows = sorted({int(line) for line in lines})
    if not rows:
        return []
    if others := rows[1 : _ROWS_NAMED + 1]:
        unnamed = len(rows) - len(others) - 1
        message += f" Also on row{'s' * (len(others) > 1)} {', '.join(map(str, others))}"
        message += f" and {unnamed:,} more, to row {rows[-1]}." if unnamed else "."
    return [Problem(source, rows[0], severity, message, code, tuple(rows))]


def capped_with_summary(problems: Sequence[Problem]) -> Iterator[Problem]:
    """The first few problems of one kind and source, and then one that sums up the rest."""
    yield from problems[:_MOST_PROBLEMS_OF_A_KIND]
    if rest := problems[_MOST_PROBLEMS_OF_A_KIND:]:
        first = rest[0]
        lines = tuple(line for problem in rest for line in problem.lines)
        payments = tuple(payment for problem in rest for payment in problem.payments)
        message = f"{len(lines) or len(rest):,} more of this kind, starting with: {first.message}"
        message += f" The rest go on to row {max(lines)}." if lines else ""
        yield Problem(first.source, first.line, first.severity, message, first.code, lines, payments=payments)


def quoted(text: str, limit: int = 60) -> str:
    """A user's text in quotes, shortened to fit in a message."""
    return f'"{text}"' if len(text) <= limit else f'"{text[:limit]}…"'
