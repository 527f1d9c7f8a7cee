"""Counts that a run must keep to, so that CI notices a reader getting worse."""

from evals.grade.marking import mark_run
from evals.grade.outcomes import Outcomes
from evals.grade.scores import Scores
from evals.grade.tables import false_releases
from evals.run.store import Run
from kit.domain.formatting import count


def missed_limits(run: Run, min_right: int | None, max_wrong: int | None) -> list[str]:
    """With either limit, one false "nothing open" fails too: no count of right files makes up for it."""
    if min_right is None and max_wrong is None:
        return []
    files = mark_run(run)
    outcomes, scores, missed = Outcomes.of(files), Scores.of(files), []
    if min_right is not None and outcomes.right < min_right:
        missed.append(f"{run.id} has {count(outcomes.right, 'file')} right, and needs {min_right:,}.")
    if max_wrong is not None and outcomes.wrong > max_wrong:
        missed.append(f"{run.id} has {count(outcomes.wrong, 'file')} wrong, and may have {max_wrong:,}.")
    if scores.no_false_release.false:
        missed.append(f"{run.id} said {false_releases(scores)}.")
    return missed
