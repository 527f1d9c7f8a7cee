"""Which held payments each question can change."""

from collections import defaultdict

import numpy as np

from kit.domain.problems import Question, Topic
from kit.domain.records import OFF_HOLD
from kit.link.parties.name_questions import was_taken_for
from kit.link.portfolio import Portfolio
from kit.views.doubts import cites_no_paperwork

# The problems that are reported until a question on each topic is answered.
PROBLEM_CODES: dict[Topic, tuple[str, ...]] = {
    "statuses": ("unknown_word", "unknown_cell"),
    "states": ("unknown_word", "assumed_held"),
    "requirements": ("unknown_requirement",),
    "regimes": ("unknown_regime",),
    "projects": ("no_regime",),
    "payees": ("near_name", "number_with_other_name", "document_unclear"),
    "jobs": ("near_job",),
    "periods": ("period_unread",),
    "dates": (),
    "reasons": ("reason_unconfirmed", "reason_partly_read", "reason_guessed", "reason_by_model"),
    "columns": ("unknown_column", "no_amount", "unread_amount"),
}
_OF_PAPERWORK: tuple[Topic, ...] = ("statuses", "requirements", "payees", "jobs", "periods")


class Affected:
    """Finds a question's payments: by its problem's place, or by its reason's or its payee's words."""

    def __init__(self, portfolio: Portfolio) -> None:
        payments = portfolio.payments
        may_be_held = ~payments["payment_state"].isin(OFF_HOLD).to_numpy()
        self.held = set(np.flatnonzero(may_be_held).tolist())
        self._on_paperwork = set(np.flatnonzero(may_be_held & ~cites_no_paperwork(portfolio)).tolist())
        self._by_place: defaultdict[tuple[str, str, int | None], set[int]] = defaultdict(set)
        self._joined: dict[str, tuple[int, ...]] = {}
        for problem in portfolio.problems:  # a question points to the first row that has its word
            self._by_place[problem.code, problem.source, problem.line].update(problem.payments)
            if problem.code == "names_joined":
                self._joined[problem.found] = problem.payments
        self._by_payee = payments.groupby("payee_name", observed=True).indices
        self._by_reason: defaultdict[str, set[int]] = defaultdict(set)
        for at, text in payments["reason_text"].dropna().items():
            for words in {text, *text.split("; ")}:
                self._by_reason[words].add(int(at))  # type: ignore[call-overload]

    def by(self, question: Question) -> list[int]:
        return sorted(
            self._touched(question) & (self._on_paperwork if question.topic in _OF_PAPERWORK else self.held)
        )

    def is_joined(self, question: Question) -> bool:
        """Whether it is about two names that were already taken for one."""
        return _as_joined(question) in self._joined

    def is_a_guess(self, question: Question) -> bool:
        codes = ("reason_guessed", "reason_by_model")
        return any((code, question.source, question.line) in self._by_place for code in codes)

    def _touched(self, question: Question) -> set[int]:
        if self.is_joined(question):
            return set(self._joined[_as_joined(question)])
        if question.topic == "payees" and not question.proposed:
            return set(map(int, self._by_payee.get(question.word, ())))
        spellings = question.word, question.word.partition(": ")[2]  # a hold code may come first
        if question.topic == "reasons" and (
            found := next(filter(None, map(self._by_reason.get, spellings)), None)
        ):
            return found
        codes = PROBLEM_CODES[question.topic]
        return set().union(
            *(self._by_place.get((code, question.source, question.line), ()) for code in codes)
        )


def _as_joined(question: Question) -> str:
    return was_taken_for(question.word, str(question.proposed))
