"""Questions for the user about their files, with choices and a proposed answer, the most money first."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, get_args

import numpy as np

from kit.app.files.affected import PROBLEM_CODES, Affected
from kit.app.files.asked import NAMES, ShownQuestion, as_answer
from kit.app.files.columns import TableColumns, tables_in
from kit.app.session.data import Data
from kit.domain.facts import TRACKING
from kit.domain.formatting import count
from kit.domain.names import word_key
from kit.domain.plain_values import python_rows
from kit.domain.problems import Problem, Question, Topic
from kit.read.mapping import Mapping
from kit.views.tally import Held, tally

Card = ShownQuestion | Literal["project_type", "readings", "untracked"]


@dataclass(frozen=True)
class Questions:
    pressing: list[ShownQuestion]  # unanswered, and able to change a verdict
    readings: list[
        ShownQuestion
    ]  # typed reasons that were read and names that were joined, not yet confirmed
    untracked: list[ShownQuestion]  # every held payee that has no row in any tracker
    projects: list[ShownQuestion]  # one answer about the project type serves for all of them
    paperwork: list[ShownQuestion]  # tracked beside the policy's requirements, which needs no answer
    idle: list[ShownQuestion]  # unanswered, and of no effect on a held payment
    answered: list[ShownQuestion]
    without_project_type: Held
    in_order: list[Card]  # by the money that each holds up
    needs_date_order: bool
    tables: list[TableColumns]  # unread, and may list payments or paperwork
    spare_tables: list[TableColumns]  # unread, and seemingly of no use, or said to be

    @property
    def needed(self) -> int:
        return len(self.tables) + self.needs_date_order + len(self.in_order)

    @property
    def to_find(self) -> list[ShownQuestion]:
        return [one for one in self.untracked if one.is_pressing]

    @property
    def to_import_again(self) -> list[str]:
        """The imported tables that an answer has not reached."""
        waiting = (one for one in self.answered if one.payments and one.needs_the_file)
        return list(dict.fromkeys(one.question.source for one in waiting))

    def about(self, payment: int) -> list[ShownQuestion]:
        """Those that are unanswered, and can change this payment's verdict."""
        return [one for one in (*self.pressing, *self.to_find, *self.readings) if payment in one.payments]

    def with_readings_confirmed(self, mapping: Mapping) -> Mapping:
        asked = [one.question for one in self.readings]
        for topic in NAMES:
            mapping = mapping.with_answers(topic, {q.word: q.proposed for q in asked if q.topic == topic})
        return readings_confirmed(asked, mapping)

    def with_none_found(self, mapping: Mapping) -> Mapping:
        return mapping.with_answers("payees", dict.fromkeys(one.question.word for one in self.to_find))


def readings_confirmed(asked: Sequence[Question], mapping: Mapping) -> Mapping:
    readings = {one.word: one.proposed for one in asked if one.topic == "reasons" and one.proposed}
    return mapping.with_answers("reasons", readings)


@lru_cache(maxsize=2)  # the worklist asks on every click
def questions(data: Data) -> Questions:
    portfolio, affected = data.portfolio, Affected(data.portfolio)
    cents = portfolio.payments["amount_cents"].to_numpy(np.float64, na_value=0)
    asked = sorted(_asked(data, affected), key=lambda one: -cents[list(one.payments)].sum())
    paperwork = {word_key(one.word): one for one in _about_paperwork(data)}
    sorts: defaultdict[str, list[ShownQuestion]] = defaultdict(list)
    for one in asked:
        question = one.question
        if question.topic == "projects":
            sorts["projects"].append(one)
        elif question.topic == "payees" and not question.proposed:
            sorts["untracked"].append(one)
        elif one.answer is not None or (
            question.topic == "requirements" and word_key(question.word) in paperwork
        ):
            continue
        elif not one.payments:
            sorts["idle"].append(one)
        else:
            is_read = affected.is_joined(question) or (one.takes_several and one.proposed)
            sorts["readings" if is_read else "pressing"].append(one)
    problems = portfolio.reading_problems
    without_type = {at for one in problems if one.code == "no_regime" for at in one.payments} & affected.held
    cards: list[tuple[Card, Collection[int]]] = [
        ("project_type", without_type),
        *((one, one.payments) for one in sorts["pressing"]),
        ("untracked", {at for one in sorts["untracked"] if one.is_pressing for at in one.payments}),
        ("readings", {at for one in sorts["readings"] for at in one.payments}),
    ]
    cards.sort(key=lambda card: -cents[list(card[1])].sum())
    unread = [table for table in tables_in(data.intake).values() if table.layout.nearest]
    failed = {problem.source for problem in data.facts.problems if problem.severity == "error"}
    return Questions(
        sorts["pressing"],
        sorts["readings"],
        sorts["untracked"],
        sorts["projects"],
        [ShownQuestion(question, None, (), data) for question in paperwork.values()],
        sorts["idle"],
        [one for one in asked if one.answer is not None],
        tally(portfolio, sorted(without_type)),
        [card for card, payments in cards if payments],
        data.intake is not None and any(problem.code == "date_order" for problem in problems),
        [table for table in unread if table.layout.source in failed],
        [table for table in unread if table.layout.source not in failed],
    )


def still_to_do(asked: Questions, unread: Sequence[str]) -> str:
    """The heading above the questions."""
    said = [f"{count(asked.needed, 'answer')} still needed"] if asked.needed else []
    said += [f"{count(len(unread), 'file was', 'files were')} not read"] if unread else []
    said += [f"{count(len(again), 'table')} to import again"] if (again := asked.to_import_again) else []
    return ", and ".join(said) or "No answer is needed"


def unasked_problems(data: Data, asked: Questions) -> list[Problem]:
    """The problems, except those that a question on the same page already covers."""
    shown = {(one.question.source, one.question.line, one.question.topic) for one in asked.pressing}
    covered = {(source, line, code) for source, line, topic in shown for code in PROBLEM_CODES[topic]}
    return [
        problem
        for problem in data.portfolio.problems
        if problem.code not in ("no_regime", "reason_unconfirmed")
        and (problem.source, problem.line, problem.code) not in covered
    ]


def with_setting(name: str, value: object, mapping: Mapping) -> Mapping:
    return mapping.with_settings(**{name: value})


def _asked(data: Data, affected: Affected) -> Iterator[ShownQuestion]:
    answers, seen = {topic: data.options.mapping.meanings(topic) for topic in get_args(Topic)}, set()
    for question in data.portfolio.questions:
        topic, key = question.topic, word_key(question.word)
        if (topic, key) not in seen:
            seen.add((topic, key))
            answer = as_answer(topic, answers[topic][key]) if key in answers[topic] else None
            yield ShownQuestion(question, answer, affected.by(question), data, affected.is_a_guess(question))


def _about_paperwork(data: Data) -> Iterator[Question]:
    """A question for each thing that a tracker has and the policy lacks, in case it is a known one."""
    items, known = data.facts.items, data.options.requirements
    trackers = [table.source for table in data.facts.source_tables if table.kind in TRACKING]
    tracked = items.loc[items["source"].isin(trackers), ["requirement", "source"]].dropna()
    for row in python_rows(tracked.drop_duplicates("requirement")):
        found = known.find(row["requirement"]) or known.named_in(row["requirement"])[0]
        if not found or found.item_class not in data.policy.classes:
            yield Question("requirements", row["requirement"], row["source"], None)
