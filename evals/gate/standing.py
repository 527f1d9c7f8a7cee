"""How the default reader stands on each held-out set, for the README and the pages."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from evals.datasets.dataset import CONFIRMATION
from evals.gate.judgement import Judgement
from evals.grade.marking import mark_run
from evals.grade.marks import FileMarks
from evals.grade.outcomes import Outcomes
from evals.grade.scores import Scores
from evals.grade.strata import Failure, failures
from evals.grade.tables import by_task, cases
from evals.run.store import Run
from evals.tables import Table
from evals.tasks import TASKS
from kit.domain.formatting import DASH, count


def held_out_runs(runs: Iterable[Run], reader: str = "rules") -> list[Run]:
    """The reader's latest whole run on each held-out split, or else a part of one. Offices come first."""
    own = [run for run in runs if (run.reader, run.header.split) == (reader, CONFIRMATION)]
    own.sort(key=lambda run: (run.is_whole, len(run.gold), run.header.started))
    latest = {run.header.dataset: run for run in own}
    return sorted(latest.values(), key=lambda run: -list(TASKS).index(run.tasks[-1].name))


def set_title(run: Run) -> str:
    *others, last = (task.label for task in run.tasks)
    return (f"{', '.join(others)} and {last}" if others else last).capitalize()


def standing(judgement: Judgement) -> str:
    """A run that the gate blocks has no score to give."""
    title = set_title(judgement.run)
    if judgement.scored is None:
        return f"{title}: no score, because the gate blocks the run. {judgement.blockers[0]}"
    looks = count(len(judgement.scored.log), "time")
    gate = f"It {judgement.past_tense} the gate on this set, which has been evaluated {looks}."
    if allowed := judgement.scored.allowed_declines:
        gate += f" That gate allows {allowed:,} of the declines."
    return " ".join([f"{title}:", *_findings(judgement.files), gate])


def headline_row(judgement: Judgement) -> dict[str, str]:
    """What a project manager asks first. The run must be one that the gate scored."""
    assert judgement.scored
    files, scores = judgement.files, Scores.of(judgement.files)
    documents, held = [file for file in files if file.gold.document], scores.no_false_release
    unit, outcomes = ("document", Outcomes.of(documents)) if documents else cases(files)
    result = "Met" if judgement.result == "pass" else "Missed"
    return {
        "Test set": set_title(judgement.run),
        "Releases found": str(scores.nothing_open_found),
        "False releases": f"{held.false:,} of {held.total:,}" if held.total else DASH,
        "Read right": f"{outcomes.right:,} of {count(sum(outcomes), unit)}",
        "Our pass mark": f"{result} (scored {count(len(judgement.scored.log), 'time')})",
    }


def cases_by_task(runs: Iterable[Run]) -> dict[str, Outcomes]:
    tasks = by_task([file for run in runs for file in mark_run(run)])
    return {
        name if unit == "file" else f"{name}, by {unit}": outcomes
        for name, files in reversed(tasks.items())
        for unit, outcomes in [cases(files)]
    }


def commonest_failures(runs: Iterable[Run]) -> list[tuple[Run, Failure]]:
    """The three groups with the most cases declined or wrong, after any task that has more wrong ones."""
    marked = [(run, mark_run(run)) for run in runs]
    groups = [(run, failure) for run, files in marked for failure in failures(files)]
    groups = sorted(groups, key=lambda pair: (-len(pair[1].misses), -pair[1].wrong))[:3]
    tasks = [(run, _of_a_task(*task)) for run, files in marked for task in by_task(files).items()]
    worst = sorted(tasks, key=lambda pair: -pair[1].wrong)[:1]
    return [pair for pair in worst if pair[1].wrong > sum(one.wrong for _, one in groups)] + groups


def _of_a_task(name: str, files: Sequence[FileMarks]) -> Failure:
    """Failures that are spread over many groups put none of them among the commonest."""
    (unit, outcomes), misses = cases(files), [miss for one in failures(files) for miss in one.misses]
    return Failure(f"{name}, of every kind", count(sum(outcomes), unit), misses, outcomes.wrong)


def results_table(judgements: Iterable[Judgement]) -> Table:
    return [
        {
            "Run": one.run.id,
            "Set": f"{Path(one.run.header.dataset).name}, {one.run.header.split or 'every file'}",
            "Gate": one.result,
            "Why": one.blockers[0] if one.blockers else "; ".join(rule.shortfall for rule in one.broken),
        }
        for one in judgements
    ]


def _findings(files: Sequence[FileMarks]) -> Iterator[str]:
    scores = Scores.of(files)
    if scores.office_verdicts.total:
        asked = f", and asked {count(scores.questions.total, 'question')}" if scores.questions else ""
        offices = count(len(files), "office")
        yield f"at first try in {offices}, it got {scores.office_verdicts} payments right{asked}."
    else:
        yield f"of {count(len(files), 'file')}, {Outcomes.of(files)}."
    if documents := [file for file in files if file.gold.document]:
        right, wrong_dates = Outcomes.of(documents).right, count(scores.document_dates.false, "wrong date")
        yield f"It read {right:,} of {count(len(documents), 'document')} in full, and gave {wrong_dates}."
    found, held = scores.nothing_open_found, scores.no_false_release
    if found.total or held.total:
        yield (
            f"It found {found.correct:,} of the {count(found.total, 'payment')} that could be released, and "
            f"falsely released {held.false:,} of the {held.total:,} that had something open."
        )
