"""Looks in a letter for the payees, jobs, invoices and amounts that the other files know."""

import re
from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

import pandas as pd

from kit.domain.letters import Letter, LetterHold, Quote
from kit.domain.names import invoice_key, name_key
from kit.domain.plain_values import named_rows
from kit.text.firms import is_short_for, loose_key, name_words
from kit.text.money import money_in

_WORD = re.compile(r"[^\W_]+(?:[-./][^\W_]+)*")
_LONGEST_NAME = 7  # words
_SHORTEST = 3  # characters; a shorter number or word may be anything


class _KnownPayment(NamedTuple):
    payee_name: str | None
    project: str | None
    project_number: str | None
    application_ref: str | None
    amount_cents: int | None


class _Text:
    """A letter's runs of words by their key, each where it first stands, and its amounts."""

    def __init__(self, letter: Letter) -> None:
        self.runs: dict[str, Quote] = {}
        self.cents = {int(one.value.amount * 100) for line in letter.lines for one in money_in(line)}
        words = [
            (word, at)
            for at, line in enumerate(letter.lines, 1)
            for word in _WORD.findall(re.sub(r"['’]s\b|\$[\d,.]+", "", line))
        ]
        self.numbers = {invoice_key(word): Quote(word, at) for word, at in words if len(word) >= _SHORTEST}
        for start, (_, line) in enumerate(words):
            for end in range(start + 1, min(start + _LONGEST_NAME, len(words)) + 1):
                written = " ".join(word for word, _ in words[start:end])
                self.runs.setdefault(loose_key(written), Quote(written, line))

    def names(self, name: str | None) -> Quote | None:
        """Where it gives the name in full, or its first word, as people do."""
        first = next((one for one in name_words(name or "")[:1] if len(one) > _SHORTEST), "")
        return self.runs.get(loose_key(name or "")) or self.runs.get(first)


class KnownNames:
    def __init__(self, holds: pd.DataFrame, *others: pd.DataFrame) -> None:
        """`others`, such as a tracker's items, only add payees and jobs."""
        self._by_invoice: defaultdict[str, list[_KnownPayment]] = defaultdict(list)
        self._by_cents: defaultdict[int, list[_KnownPayment]] = defaultdict(list)
        for row in dict.fromkeys(named_rows(holds, _KnownPayment)):
            self._by_invoice[invoice_key(row.application_ref or "")].append(row)
            self._by_cents[row.amount_cents or 0].append(row)
        self._payees, self._jobs, self._job_numbers = (
            _by_key(name for frame in (holds, *others) for name in frame[column].dropna().unique())
            for column in ("payee_name", "project", "project_number")
        )
        self._by_first_word: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)
        for name in self._payees.values():
            self._by_first_word[name_words(name)[:1]].append(name)

    def applied_to(self, letter: Letter) -> Letter:
        """What a person confirmed stays as it is."""
        reading = letter.reading
        if reading.read_by == "person" or not (reading.holds and self._payees):
            return letter
        text, is_alone = _Text(letter), len(reading.holds) == 1
        holds = tuple(self._completed(hold, text, is_alone=is_alone) for hold in reading.holds)
        return letter.read_as(reading.model_copy(update={"holds": holds}))

    def _completed(self, hold: LetterHold, text: _Text, *, is_alone: bool) -> LetterHold:
        found: dict[str, tuple[str, Quote | None]] = {}
        payee = loose_key(hold.payee_name or "")
        if row := self._row_of(hold, text, is_alone=is_alone):
            if row.payee_name and payee not in self._payees:
                found["payee_name"] = row.payee_name, text.names(row.payee_name)
            if (
                row.application_ref
                and not hold.application_ref
                and (quote := text.numbers.get(invoice_key(row.application_ref)))
            ):
                found["application_ref"] = row.application_ref, quote
            if (
                row.project
                and not hold.project_number
                and loose_key(hold.project or "") not in self._jobs
                and text.names(row.project)
            ):
                found["project"] = row.project, text.names(row.project)
        elif payee not in self._payees and not hold.application_ref and (name := hold.payee_name):
            alike = self._by_first_word.get(name_words(name)[:1], ())
            if len(fuller := [one for one in alike if is_short_for(name, one)]) == 1:
                found["payee_name"] = fuller[0], None
        for name, known, is_wanted in (
            ("payee_name", self._payees, not hold.payee_name),
            ("project", self._jobs, is_alone and not (hold.project or hold.project_number)),
            ("project_number", self._job_numbers, is_alone and not (hold.project or hold.project_number)),
        ):
            named = [key for key in text.runs if key in known and key != name_key(hold.application_ref or "")]
            if is_wanted and len(named) == 1:
                found.setdefault(name, (known[named[0]], text.runs[named[0]]))
        quotes = hold.quotes | {name: quote for name, (_, quote) in found.items() if quote}
        return hold.model_copy(
            update={name: value for name, (value, _) in found.items()} | {"quotes": quotes}
        )

    def _row_of(self, hold: LetterHold, text: _Text, *, is_alone: bool) -> _KnownPayment | None:
        """The one listed payment of which the letter gives at least two of the invoice, payee and amount."""
        if hold.application_ref:
            invoices = {invoice_key(hold.application_ref)}
        else:
            invoices = set(text.numbers) if is_alone else set()
        cents = text.cents if is_alone else {int((hold.amount_held or Decimal(0)) * 100)} - {0}
        rows = [row for key in invoices - {""} for row in self._by_invoice.get(key, ())]
        if not hold.application_ref:
            rows += (row for one in cents for row in self._by_cents.get(one, ()))

        def is_named(row: _KnownPayment) -> bool:
            if hold.payee_name and loose_key(hold.payee_name) in self._payees:
                return is_short_for(hold.payee_name, row.payee_name or "")
            if hold.payee_name and row.amount_cents not in cents:  # it may be another firm, of a like name
                return (
                    is_short_for(hold.payee_name, row.payee_name or "")
                    or loose_key(row.payee_name or "") in text.runs
                )
            return bool(text.names(row.payee_name))

        def agreements(row: _KnownPayment) -> int:
            has_invoice = invoice_key(row.application_ref or "") in invoices
            return has_invoice + is_named(row) + (row.amount_cents in cents)

        fitting = {row for row in rows if agreements(row) > 1 and (is_named(row) or not hold.payee_name)}
        return fitting.pop() if len(fitting) == 1 else None


def _by_key(names: Iterable[str]) -> dict[str, str]:
    return {key: name for name in names if len(key := loose_key(name)) > _SHORTEST}
