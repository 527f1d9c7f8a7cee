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
from kit.link.portfolio import Portfolio
from kit.read.options import ReadOptions

if TYPE_CHECKING:
    from kit.read.model.memos import MemoQuestion


def memos_for_model(facts: Facts, portfolio: Portfolio, options: ReadOptions) -> dict[Question, MemoQuestion]:
    """Each held payment's memo once. Nothing else on its row is sent."""
    if options.reader == "rules":
        return {}
    from kit.read.model.memos import MemoQuestion

    held = facts.holds.index[~facts.holds["payment_state"].isin(["released", "not_held"])]
    typed = set(facts.reasons.loc[facts.reasons["hold"].isin(held), "memo"].dropna())
    answered = options.mapping.meanings("reasons")
    memos = {
        asked: MemoQuestion(asked.word, options.requirements)
        for asked in portfolio.questions
        if asked.topic == "reasons" and asked.word in typed and word_key(asked.word) not in answered
    }
    return {asked: memo for asked, memo in memos.items() if memo.is_worth_asking}


def with_memos_read(facts: Facts, memos: dict[Question, MemoQuestion], options: ReadOptions) -> Facts:
    from kit.read.model.reader import read_memos_with_model

    answers = dict(zip(memos, read_memos_with_model(list(memos.values()), options), strict=True))
    cites = {word_key(asked.word): "; ".join(one.cites) for asked, one in answers.items() if one.cites}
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
