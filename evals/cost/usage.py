"""The tokens and time that a run used. A count that the server did not report is None, never 0."""

from collections.abc import Iterable, Sequence
from http import HTTPStatus
from statistics import median
from typing import NamedTuple, Self

from evals.run.record import FileRecord
from evals.run.store import Run
from evals.tables import duration, number
from kit.domain.formatting import count
from kit.llm.calls import Attempt, Usage


class RunUsage(NamedTuple):
    files: int
    calls: int
    input_tokens: int | None
    cached_tokens: int | None
    output_tokens: int | None
    reasoning_tokens: int | None
    median_seconds: float | None  # a file
    uncounted_calls: int  # if there are any, the totals above are too low

    @classmethod
    def of(cls, records: Iterable[FileRecord]) -> Self:
        files = list(records)
        attempts = [attempt for record in files for attempt in record.attempts]
        calls = [attempt.usage for attempt in attempts]
        return cls(
            len(files),
            len(calls),
            _total(call.input_tokens for call in calls),
            _total(call.cached_tokens for call in calls),
            _total(call.output_tokens for call in calls),
            _total(call.reasoning_tokens for call in calls),
            median(record.seconds for record in files) if files else None,
            sum(not _is_counted(attempt) and not _was_refused(attempt) for attempt in attempts),
        )

    @property
    def tokens(self) -> int | None:
        """None unless every call was counted."""
        if self.uncounted_calls or self.input_tokens is None or self.output_tokens is None:
            return None
        return self.input_tokens + self.output_tokens

    @property
    def missing_counts(self) -> str | None:
        if not self.uncounted_calls:
            return None
        return f"no token counts for {self.uncounted_calls:,} of {count(self.calls, 'call')}"


class FileTokens(NamedTuple):
    id: str
    item_blocks: int
    input_tokens: int
    output_tokens: int


def describe_usage(used: RunUsage) -> dict[str, str]:
    def total(tokens: int | None) -> str:
        return f"at least {tokens:,}" if used.uncounted_calls and tokens is not None else number(tokens)

    return {
        "Calls": number(used.calls or None),
        "Calls with no token counts": number(used.uncounted_calls if used.calls else None),
        "Input tokens": total(used.input_tokens),
        "Cached input tokens": total(used.cached_tokens),
        "Output tokens": total(used.output_tokens),
        "Reasoning tokens": total(used.reasoning_tokens),
        "Median time a file": duration(used.median_seconds),
    }


def counted_attempts(records: Iterable[FileRecord]) -> list[Attempt]:
    """The attempts that can be priced. A failed one is billed too, if the server counted its tokens."""
    attempts = (attempt for record in records for attempt in record.attempts)
    return [one for one in attempts if _is_counted(one)]


def counted_calls(records: Iterable[FileRecord]) -> list[Usage]:
    return [attempt.usage for attempt in counted_attempts(records)]


def tokens_by_part(run: Run) -> dict[str, int]:
    """Splits a run's tokens into parts, as far as the server's counts allow."""
    calls = counted_calls(run.records)
    sent = sum(call.input_tokens or 0 for call in calls)
    output = sum(call.output_tokens or 0 for call in calls)
    reasoning = _total(call.reasoning_tokens for call in calls)
    parts = {"Instructions and document": sent}
    if prefix := run.prompt_parts:
        parts = {
            "Chat template": prefix.empty * len(calls),
            "Fixed instructions": (prefix.with_instructions - prefix.empty) * len(calls),
            "Document": sent - prefix.with_instructions * len(calls),
        }
    return parts | (
        {"Reply": output} if reasoning is None else {"Reply": output - reasoning, "Reasoning": reasoning}
    )


def tokens_by_file(run: Run) -> Sequence[FileTokens]:
    files = []
    for record in run.reading().values():
        used, payment = RunUsage.of([record]), run.gold[record.id].payment
        if not used.uncounted_calls and used.input_tokens is not None and used.output_tokens is not None:
            blocks = len(payment.items) if payment else 0
            files.append(FileTokens(record.id, blocks, used.input_tokens, used.output_tokens))
    return files


def _is_counted(attempt: Attempt) -> bool:
    return None not in (attempt.usage.input_tokens, attempt.usage.output_tokens)


def _was_refused(attempt: Attempt) -> bool:
    """A call that got an error status, such as a rate limit, used no tokens. One that timed out may have."""
    return attempt.status is not None and attempt.status >= HTTPStatus.BAD_REQUEST


def _total(counts: Iterable[int | None]) -> int | None:
    given = [tokens for tokens in counts if tokens is not None]
    return sum(given) if given else None
