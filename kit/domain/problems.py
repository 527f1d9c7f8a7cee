"""What a reader, the linker or the rule has to tell the user about an input."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from kit.domain.catalogue import Doubt, code_of, doubt_of, remedy_of

Severity = Literal["error", "warning"]
# The parts of a mapping that answer a question about a word.
Topic = Literal[
    "statuses",
    "states",
    "requirements",
    "regimes",
    "projects",
    "payees",
    "jobs",
    "reasons",
    "periods",
    "columns",
    "dates",
]

_ROWS_NAMED = 10
_MOST_PROBLEMS_OF_A_KIND = 25


@dataclass(frozen=True, slots=True)
class Problem:
    """An error means that something is unread or undetermined; a warning, that it deserves a look."""

    source: str
    line: int | None
    severity: Severity
    found: str
    kind: str = field(default="input", compare=False)  # in the catalogue, which has its doubt and remedy
    # The rows that it is about. With none it is about `line` alone, or the whole source if `everywhere`.
    lines: tuple[int, ...] = field(default=(), compare=False, repr=False)
    everywhere: bool = field(default=False, compare=False, repr=False)
    # The `id` of each payment that it touches. Linking fills this in from the rows.
    payments: tuple[int, ...] = field(default=(), compare=False, repr=False)
    postscript: str = field(default="", repr=False)  # follows the remedy: "Also on rows 4, 7."

    @property
    def code(self) -> str:
        return code_of(self.kind)

    @property
    def message(self) -> str:
        """What was found, with the remedy for the command."""
        return self._with_remedy(remedy_of(self.kind).command)

    @property
    def message_in_app(self) -> str:
        return self._with_remedy(remedy_of(self.kind).app)

    def _with_remedy(self, remedy: str) -> str:
        return " ".join(filter(None, (self.found, remedy, self.postscript)))

    @property
    def place(self) -> str:
        return self.source if self.line is None else f"{self.source}:{self.line}"

    @property
    def doubt(self) -> Doubt:
        return "unsure" if self.severity == "error" else doubt_of(self.kind)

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


def on_rows(source: str, lines: Iterable[int], severity: Severity, kind: str, found: str) -> list[Problem]:
    """One problem, at the first of these rows, that names the others. With no rows, no problem."""
    rows = sorted({int(line) for line in lines})
    if not rows:
        return []
    also = ""
    if others := rows[1 : _ROWS_NAMED + 1]:
        unnamed = len(rows) - len(others) - 1
        also = f"Also on row{'s' * (len(others) > 1)} {', '.join(map(str, others))}"
        also += f" and {unnamed:,} more, to row {rows[-1]}." if unnamed else "."
    return [Problem(source, rows[0], severity, found, kind, tuple(rows), postscript=also)]


def capped_with_summary(problems: Sequence[Problem]) -> Iterator[Problem]:
    """The first few problems of one kind and source, and then one that sums up the rest."""
    yield from problems[:_MOST_PROBLEMS_OF_A_KIND]
    if rest := problems[_MOST_PROBLEMS_OF_A_KIND:]:
        first = rest[0]
        lines = tuple(line for problem in rest for line in problem.lines)
        payments = tuple(payment for problem in rest for payment in problem.payments)
        found = f"{len(lines) or len(rest):,} more of this kind, starting with: {first.found}"
        last = f"The rest go on to row {max(lines)}." if lines else ""
        postscript = f"{first.postscript} {last}".strip()
        yield replace(
            first, found=found, lines=lines, everywhere=False, payments=payments, postscript=postscript
        )


def quoted(text: str, limit: int = 60) -> str:
    """A user's text in quotes, shortened to fit in a message."""
    return f'"{text}"' if len(text) <= limit else f'"{text[:limit]}…"'
