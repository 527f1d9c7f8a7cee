"""Each block of figures that a page may ask for, by name."""

from collections.abc import Callable

from evals.cost.usage import RunUsage
from evals.datasets.dataset import CONFIRMATION
from evals.figures import sealed_sets
from evals.figures.escalation import escalation_table
from evals.figures.published_runs import OFFICES, SEALED, SEALED_2, PublishedRuns
from evals.gate import markdown, measures, tables
from evals.gate.judgement import Judgement
from evals.grade.marking import mark_run
from evals.grade.marks import FileMarks
from evals.grade.outcomes import Outcomes
from evals.grade.scores import Scores
from evals.grade.stability import stability
from evals.grade.tally import Tally
from evals.run.descriptions import describe_model
from evals.run.store import Run
from evals.tables import duration, number
from evals.tasks.hold_file import HoldFile
from evals.tasks.hold_file.scores import ERROR_KINDS
from kit import resources
from kit.domain.formatting import DASH, count


def headline(published: PublishedRuns) -> str:
    rules, floor = published.sample_scores("rules"), published.sample_scores("floor")
    latest, sealed_floor = (
        published.sealed(reader, CONFIRMATION, SEALED)[-1] for reader in ("rules", "floor")
    )
    allowed = latest.scored and latest.scored.allowed_declines
    declining = " The gate lets it decline holds that are described in prose." if allowed else ""
    models = "".join(
        f" {describe_model(run)} gets {Scores.of(files).currency.correct:,}, with {_confident_errors(files)}."
        for run in published.on_the_sample("model")
        for files in [mark_run(run)]
    )
    lines = [
        f"On the sample's hold files, the rules reader gets {rules.currency} verdicts right, and a flat "
        f"30-day window {floor.currency.correct:,}.{models}",
        f"On harder, sealed hold files, the rules reader {_outcome(latest)}.{declining} The flat window "
        f"{sealed_floor.past_tense}, with {_confident_errors(sealed_floor.files)}. "
        f"This held-out set has been evaluated {count(len(published.evaluations(SEALED)), 'time')}.",
    ]
    return markdown.bullets(
        [*sealed_sets.offices_headline(published), *lines, *sealed_sets.headline(published)]
    )


def sample_board(published: PublishedRuns) -> str:
    scores = {reader.title(): published.sample_scores(reader) for reader in ("floor", "stub", "rules")}
    scores |= {describe_model(run): Scores.of(mark_run(run)) for run in published.on_the_sample("model")}
    rows = [
        {"Figure": figure.label, **{reader: str(figure.of(score)) for reader, score in scores.items()}}
        for figure in HoldFile.figures
    ]
    rows += [
        {"Figure": label, **{reader: str(getattr(score.currency, name)) for reader, score in scores.items()}}
        for name, label in ERROR_KINDS.items()
    ]
    return markdown.table(rows)


def sealed_gate(published: PublishedRuns) -> str:
    published.sealed("rules", CONFIRMATION, SEALED)  # the table would mislead without it
    return sealed_sets.gate(published, SEALED)


def sealed_evaluations(published: PublishedRuns) -> str:
    log = published.evaluations(SEALED)
    return markdown.table(tables.evaluations(log)) if log else "It has not been evaluated."


def looks(published: PublishedRuns) -> str:
    """How often each held-out split has been evaluated."""
    shipped = [name for name in (SEALED, SEALED_2, OFFICES) if (resources.DATA / name).is_dir()]
    logs = {name: published.evaluations(name) for name in shipped}
    rows = [
        {"Set": name, "Evaluations": str(len(log)), "Runs": ", ".join(entry.run_id for entry in log) or DASH}
        for name, log in logs.items()
    ]
    return markdown.table(rows)


def _models(runs: list[Run], published: PublishedRuns) -> str:
    columns = {run.id: _model(run, published) for run in runs}
    labels = dict.fromkeys(label for column in columns.values() for label in column)
    rows = [
        {"Figure": label, **{name: column.get(label, DASH) for name, column in columns.items()}}
        for label in labels
    ]
    notes = [f"{run.id}: {describe_model(run)}. {run.header.note or ''}".strip() for run in runs]
    return f"{markdown.table(rows)}\n\n{markdown.bullets(notes)}"


def _model(run: Run, published: PublishedRuns) -> dict[str, str]:
    repeats = [other for other in published.runs if run.guards.differences(other.guards) == ["files"]]
    files, used = mark_run(run), RunUsage.of(run.reading().values())
    scores, grounding = Scores.of(files), measures.grounding(files)

    def mean(tokens: int | None) -> str:
        return DASH if tokens is None or used.uncounted_calls else number(tokens / used.files)

    rows = {
        "Input tokens a file, mean": mean(used.input_tokens),
        "Output tokens a file, mean": mean(used.output_tokens),
        "Time a file, median": duration(used.median_seconds),
        "Cells right, as returned": str(scores.cells),
        "Cells right, after grounding": str(scores.cells.after_grounding),
        "Cells still stated and wrong, after grounding": number(scores.cells.wrong_after_grounding),
        "Wrong or invented values that grounding rejected": str(grounding.recall) if grounding else DASH,
        "Rejected values that were wrong": str(grounding.precision) if grounding else DASH,
        "Files with a confident wrong verdict": str(Tally.of(file.confidently_wrong for file in files)),
    }
    if repeats:
        rows[f"Files answered the same way in {len(repeats)} repeats on fewer files"] = str(
            stability(repeats)
        )
    rows["Files answered the same way on every reading, this run's too"] = str(stability([run, *repeats]))
    return rows


def _confident_errors(files: list[FileMarks]) -> str:
    wrong = sum(file.confidently_wrong for file in files)
    return f"a confident wrong verdict in {count(wrong, 'file')}" if wrong else "no confident wrong verdict"


def _outcome(judgement: Judgement) -> str:
    files = judgement.files
    return (
        f"{judgement.past_tense} the gate. Of {count(len(files), 'file')}: {Outcomes.of(files)}, "
        f"with {_confident_errors(files)}"
    )


BLOCKS: dict[str, Callable[[PublishedRuns], str]] = {
    "headline": headline,
    "sample-board": sample_board,
    "sample-model": lambda published: _models(published.on_the_sample("model"), published),
    "escalation-conditions": lambda _: markdown.table(escalation_table()),
    "sealed-gate": sealed_gate,
    "sealed-strata": lambda published: sealed_sets.strata(published, SEALED),
    "sealed-model": lambda published: _models(
        [published.sealed("model", "pilot", SEALED)[-1].run], published
    ),
    "sealed-looks": sealed_evaluations,
    "sealed-2-gate": lambda published: sealed_sets.gate(published, SEALED_2),
    "sealed-2-strata": lambda published: sealed_sets.strata(published, SEALED_2),
    "sealed-2-values": lambda published: sealed_sets.values(published, SEALED_2),
    "offices-gate": lambda published: sealed_sets.gate(published, OFFICES),
    "offices-values": lambda published: sealed_sets.values(published, OFFICES),
    "sealed-2-corrections": sealed_sets.model_corrections,
    "looks": looks,
}
