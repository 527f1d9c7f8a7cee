"""What a receipt reports beside the rules. None of it changes the gate's result."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from evals.datasets.cells import UNKNOWN
from evals.gate.scored_run import ScoredRun
from evals.grade.marks import FileMarks, marks_of
from evals.grade.scores import Scores
from evals.grade.tally import Tally
from evals.tasks import board_of
from evals.tasks.hold_file.marks import CELLS
from kit.domain.names import ref_key

RESAMPLES = 9999

_REJECTED = ("contradicted", "unmatched")


class Estimate(NamedTuple):
    label: str
    tally: Tally
    interval: tuple[float, float] | None


class Grounding(NamedTuple):
    precision: Tally  # of the values that it rejected, those that were wrong
    recall: Tally  # of the wrong values, those that it rejected
    coverage: Tally  # of all values, those that it accepted or rejected without asking a person


def routing(scored: ScoredRun) -> dict[str, Tally] | None:
    """How many files of each kind `auto` sends to a model. Only the rules reader's answers show that."""
    if scored.run.reader not in ("rules", "auto"):
        return None
    sent = defaultdict(list)
    for file in scored.hold_files:
        if file.gold.payment is None:
            kind = "Not hold files: the call is wasted, but they look like letters"
        elif scored.may_decline(file.gold, "rules"):
            kind = "Holds in prose: it should call"
        else:
            kind = "Hold files: it should not call"
        if record := file.record:
            sent[kind].append(record.model_called if scored.run.reader == "auto" else record.declined)
    return {kind: Tally.of(calls) for kind, calls in sent.items()}


def grounding(files: Sequence[FileMarks]) -> Grounding | None:
    """None for a run in which grounding checked nothing."""
    values = [value for file in files for value in _checked_values(file)]
    if not any(status for _, status in values):
        return None
    return Grounding(
        precision=Tally.of(wrong for wrong, status in values if status in _REJECTED),
        recall=Tally.of(status in _REJECTED for wrong, status in values if wrong),
        coverage=Tally.of(status in ("supported", *_REJECTED) for _, status in values),
    )


def _checked_values(file: FileMarks) -> Iterator[tuple[bool, str | None]]:
    """For each value that the model stated: whether it is wrong, and its status after grounding."""
    if (record := file.record) is None or record.returned is None:
        return
    statuses = {(ref_key(check.item_ref or ""), check.field): check.status for check in record.statuses}
    right = {(ref_key(cell.subject or ""), cell.field) for cell in marks_of([file], CELLS) if cell.right}
    blocks = {ref_key(item.item_ref or ""): item for item in reversed(record.returned.items)}
    for ref, cells in (("", record.returned), *blocks.items()):
        for field, value in cells:
            if field != "items" and value != UNKNOWN:
                yield (ref, field) not in right, statuses.get((ref, field))


def estimates(scored: ScoredRun) -> list[Estimate]:
    """Resamples whole payments, because a payment's rows fail together, as do a file and its twin."""
    payments = defaultdict(list)
    for file in scored.files:
        payments[file.gold.twin or file.gold.id].append(file)
    scores = [Scores.of(files) for files in payments.values()]
    board = board_of(scored.run.tasks)
    return [estimate(figure.label, [figure.of(part) for part in scores]) for figure in board]


def estimate(label: str, clusters: Sequence[Tally]) -> Estimate:
    """A 95% BCa bootstrap interval. There is none if every cluster has the same score."""
    from scipy.stats import bootstrap

    counted = [cluster for cluster in clusters if cluster.total]
    right, total = np.array([[part.correct, part.total] for part in counted]).reshape(-1, 2).T
    tally = Tally(correct=int(right.sum()), total=int(total.sum()))
    if len({cluster.rate for cluster in counted}) < 2:
        return Estimate(label, tally, None)
    low, high = bootstrap(
        (right, total),
        lambda right, total, axis: right.sum(axis) / total.sum(axis),
        paired=True,
        n_resamples=RESAMPLES,
        method="BCa",
        rng=np.random.default_rng(0),
    ).confidence_interval
    return Estimate(label, tally, (float(low), float(high)))
