"""Sends the typed hold reasons that the rules did not understand to the model, if one is in use."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from kit.domain.facts import Facts
from kit.domain.grouping import per_value
from kit.domain.names import word_key
from kit.domain.plain_values import python_tuples
from kit.domain.problems import Question
from kit.domain.records import OFF_HOLD
from kit.link.portfolio import Portfolio
from kit.read.options import ReadOptions

if TYPE_CHECKING:
    from kit.read.model.clauses import ClauseQuestion


def memos_for_model(
    facts: Facts, portfolio: Portfolio, options: ReadOptions
) -> dict[Question, ClauseQuestion]:
    """Each held payment's unread memo once. One that has a proposed reading, even a guess, is not sent."""
    if options.reader == "rules":
        return {}
    from kit.read.model.clauses import memo_question

    held = facts.holds.index[~facts.holds["payment_state"].isin(OFF_HOLD)]
    typed = set(facts.reasons.loc[facts.reasons["hold"].isin(held), "memo"].dropna())
    answered = options.mapping.meanings("reasons")
    return {
        asked: memo
        for asked in portfolio.questions
        if asked.topic == "reasons" and asked.word in typed and word_key(asked.word) not in answered
        if asked.proposed is None and (memo := memo_question(asked.word, options.requirements))
    }


def with_memos_read(facts: Facts, memos: dict[Question, ClauseQuestion], options: ReadOptions) -> Facts:
    from kit.read.model.reader import read_memos_with_model

    answers = dict(zip(memos, read_memos_with_model(list(memos.values()), options), strict=True))
    cites = {
        word_key(asked.word): "; ".join("; ".join(found) or clause for clause, found in one.cites.items())
        for asked, one in answers.items()
        if any(one.cites.values())
    }
    outcomes = {one.outcome: asked for asked, one in reversed(answers.items())}
    problems = [found for outcome, at in outcomes.items() for found in outcome.problems(at.source, at.line)]
    by_model = per_value(facts.reasons["memo"], lambda memo: cites.get(word_key(memo)), "category")
    reasons = facts.reasons.assign(cites_by_model=by_model)
    return replace(facts, reasons=reasons, problems=(*facts.problems, *problems))


def with_earlier_readings(facts: Facts, earlier: Iterable[Facts]) -> Facts:
    """A memo that a model read for an earlier import keeps that reading, though this one uses no model."""
    read = [one.reasons[["memo", "cites_by_model"]].dropna() for one in (*earlier, facts)]
    cites = {word_key(memo): found for rows in read for memo, found in python_tuples(rows)}
    if not cites:
        return facts
    by_model = per_value(facts.reasons["memo"], lambda memo: cites.get(word_key(memo)), "category")
    return replace(facts, reasons=facts.reasons.assign(cites_by_model=by_model))
