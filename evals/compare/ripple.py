"""The ripple map: which figures move together, so that several alerts can be read as one fault."""

from typing import NamedTuple

from evals.compare import trials
from evals.compare.history import INPUT_TOKENS, LATENCY, OUTPUT_TOKENS, RATES, Metric
from evals.compare.trials import CLEAN, Trial, trial_scores
from evals.grade import figures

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


def _measured(cause: figures.Figure, effect: figures.Figure, trial: Trial) -> Edge:
    return Edge(RATES[cause], RATES[effect], trial.fault, trial)


def _reasoned(cause: figures.Figure, effect: figures.Figure, why: str) -> Edge:
    return Edge(RATES[cause], RATES[effect], why)


_OF_HOLD_FILES = (
    _measured(figures.CELLS, figures.VERDICTS, trials.ITEM_MISSED),
    _measured(figures.CELLS, figures.REFRESH_DATES, trials.DATE_MISREAD),
    _measured(figures.CELLS, figures.ESCALATIONS, trials.STATE_MISREAD),
    _measured(figures.VERDICTS, figures.STALE_FOUND, trials.DATE_MISREAD),
    _measured(figures.VERDICTS, figures.SUPERSEDED_FOUND, trials.EVIDENCE_MISSED),
    _measured(figures.VERDICTS, figures.HOLDS, trials.DATE_MISREAD),
    _measured(figures.VERDICTS, figures.ESCALATIONS, trials.ITEM_MISSED),
    _measured(figures.HOLDS, figures.FILES, trials.DATE_MISREAD),
    _measured(figures.ESCALATIONS, figures.FILES, trials.STATE_MISREAD),
    Edge(OUTPUT_TOKENS, RATES[figures.CELLS], "A reply that stops early leaves values out"),
)
_OF_TASKS = (
    _reasoned(figures.DOCUMENT_KINDS, figures.DOCUMENT_PARTIES, "A document of no known kind is not read"),
    _reasoned(figures.DOCUMENT_KINDS, figures.DOCUMENT_DATES, "A document of no known kind is not read"),
    _reasoned(figures.DOCUMENT_KINDS, figures.WAIVER_TYPES, "A document of no known kind is not read"),
    _reasoned(figures.DOCUMENT_PARTIES, figures.WEEK_GROUPS, "A document with no party matches no item"),
    _reasoned(figures.DOCUMENT_DATES, figures.WEEK_GROUPS, "A date decides whether a document covers a hold"),
    _reasoned(figures.MEMO_CITATIONS, figures.WEEK_GROUPS, "A report's reasons are read as memos"),
    _reasoned(figures.MEMO_CITATIONS, figures.LETTER_CITATIONS, "Both use the same words for requirements"),
    _reasoned(
        figures.LETTER_VALUES, figures.LETTER_CITATIONS, "A letter in which no hold is found cites nothing"
    ),
    _reasoned(figures.WEEK_AMOUNTS, figures.WEEK_GROUPS, "A row that is missed has no amount and no group"),
    _reasoned(figures.WEEK_GROUPS, figures.NO_FALSE_RELEASE, "An open item is missed"),
    _reasoned(figures.WEEK_GROUPS, figures.NOTHING_OPEN_FOUND, "A cleared item is missed"),
)
_OF_USAGE = (
    Edge(INPUT_TOKENS, LATENCY, "A longer prompt takes longer to read"),
    Edge(OUTPUT_TOKENS, LATENCY, "A longer reply takes longer to write"),
)


def edges_of(has_tasks: bool) -> tuple[Edge, ...]:
    return *(_OF_TASKS if has_tasks else _OF_HOLD_FILES), *_OF_USAGE


def neighbours(metric: Metric, has_tasks: bool) -> list[Metric]:
    """Its causes, then its effects."""
    edges = edges_of(has_tasks)
    causes = [edge.cause for edge in edges if edge.effect == metric]
    return causes + [edge.effect for edge in edges if edge.cause == metric]
