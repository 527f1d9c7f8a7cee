"""The ripple map: which figures move together, so that several alerts can be read as one fault."""

from collections.abc import Sequence
from typing import NamedTuple

from evals.compare import trials
from evals.compare.history import INPUT_TOKENS, LATENCY, OUTPUT_TOKENS, RATES, Metric
from evals.compare.trials import CLEAN, Trial, trial_scores
from evals.grade.figures import FILES, Figure
from evals.tasks import board_of, document, hold_file, letter, memo, office, week
from evals.tasks.hold_file.marks import CELLS, ESCALATIONS, HOLDS, REFRESH_DATES, VERDICTS
from evals.tasks.task import AnyTask

_FIGURES = {metric: figure for figure, metric in RATES.items()}


class Edge(NamedTuple):
    cause: Metric
    effect: Metric
    why: str
    trial: Trial | None = None

    @property
    def evidence(self) -> str | None:
        """How far both figures fell in the trial. None unless both did: the edge is then only reasoned."""
        if self.trial is None:
            return None
        falls = []
        for figure in (_FIGURES[self.cause], _FIGURES[self.effect]):
            before, after = figure.of(trial_scores(CLEAN)), figure.of(trial_scores(self.trial))
            if after.correct >= before.correct:
                return None
            falls.append(f"{figure.label} fell from {before.correct} to {after}.")
        return f"{CLEAN.id} against {self.trial.id}. {' '.join(falls)}"


def _edge(cause: Figure, effect: Figure, why: Trial | str) -> Edge:
    """It is measured by a trial, or else only reasoned."""
    trial = None if isinstance(why, str) else why
    return Edge(RATES[cause], RATES[effect], trial.fault if trial else str(why), trial)


_EDGES = (
    _edge(CELLS, VERDICTS, trials.ITEM_MISSED),
    _edge(CELLS, REFRESH_DATES, trials.DATE_MISREAD),
    _edge(CELLS, ESCALATIONS, trials.STATE_MISREAD),
    _edge(VERDICTS, hold_file.STALE_FOUND, trials.DATE_MISREAD),
    _edge(VERDICTS, hold_file.SUPERSEDED_FOUND, trials.EVIDENCE_MISSED),
    _edge(VERDICTS, HOLDS, trials.DATE_MISREAD),
    _edge(VERDICTS, ESCALATIONS, trials.ITEM_MISSED),
    _edge(HOLDS, FILES, trials.DATE_MISREAD),
    _edge(ESCALATIONS, FILES, trials.STATE_MISREAD),
    Edge(OUTPUT_TOKENS, RATES[CELLS], "A reply that stops early leaves values out"),
    _edge(document.KINDS, document.PARTIES, "A document of no known kind is not read"),
    _edge(document.KINDS, document.DATES, "A document of no known kind is not read"),
    _edge(document.KINDS, document.WAIVER_TYPES, "A document of no known kind is not read"),
    _edge(document.PARTIES, week.GROUPS, "A document with no party matches no item"),
    _edge(document.DATES, week.GROUPS, "A date decides whether a document covers a hold"),
    _edge(memo.CITATIONS, week.GROUPS, "A report's reasons are read as memos"),
    _edge(memo.CITATIONS, letter.CITATIONS, "Both use the same words for requirements"),
    _edge(letter.VALUES, letter.CITATIONS, "A letter in which no hold is found cites nothing"),
    _edge(week.AMOUNTS, week.GROUPS, "A row that is missed has no amount and no group"),
    _edge(week.GROUPS, week.NO_FALSE_RELEASE, "An open item is missed"),
    _edge(week.GROUPS, week.RELEASES_FOUND, "A cleared item is missed"),
    _edge(office.PAYMENTS, office.VERDICTS, "A payment that is missed has no verdict"),
    _edge(office.VERDICTS, week.NO_FALSE_RELEASE, "An open item is missed"),
    _edge(office.VERDICTS, week.RELEASES_FOUND, "A cleared item is missed"),
    Edge(INPUT_TOKENS, LATENCY, "A longer prompt takes longer to read"),
    Edge(OUTPUT_TOKENS, LATENCY, "A longer reply takes longer to write"),
)


def edges_of(tasks: Sequence[AnyTask]) -> list[Edge]:
    """Those between figures that these tasks measure."""
    metrics = {*(RATES[figure] for figure in board_of(tasks)), INPUT_TOKENS, OUTPUT_TOKENS, LATENCY}
    return [edge for edge in _EDGES if {edge.cause, edge.effect} <= metrics]


def neighbours(metric: Metric, tasks: Sequence[AnyTask]) -> list[Metric]:
    """Its causes, then its effects."""
    edges = edges_of(tasks)
    causes = [edge.cause for edge in edges if edge.effect == metric]
    return causes + [edge.effect for edge in edges if edge.cause == metric]
