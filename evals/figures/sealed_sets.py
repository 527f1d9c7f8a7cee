"""The blocks of figures for the sealed sets."""

from evals.compare import corrections
from evals.compare.comparison import Comparison
from evals.compare.corrections import Corrections
from evals.datasets.dataset import CONFIRMATION
from evals.errors import RunError
from evals.figures.published_runs import OFFICES, SEALED_2, PublishedRuns
from evals.gate import markdown
from evals.gate.judgement import Judgement
from evals.grade.outcomes import Outcomes, grouped
from evals.grade.scores import Scores
from evals.grade.tables import alarms, false_releases, figures_table, value_scores
from evals.run.descriptions import describe_model, describe_reader
from evals.tables import Table, duration
from evals.tasks import figures_of
from kit.domain.formatting import DASH, count

_NO_HELD_OUT_RUN = "No run on the confirmation split is recorded."


def headline(published: PublishedRuns) -> list[str]:
    """A line for the held-out split and one for the model, each only if its runs are recorded."""
    held_out, with_model = _floor_and_rules(published, SEALED_2), _rules_and_model(published)
    return [
        *([_on_held_out_files(published, *held_out)] if held_out else []),
        *([_what_the_model_added(with_model)] if with_model else []),
    ]


def offices_headline(published: PublishedRuns) -> list[str]:
    if not (held_out := _floor_and_rules(published, OFFICES)):
        return []
    floor, rules = (Scores.of(one.files) for one in held_out)
    asked = (
        f"{count(rules.questions.total, 'question')}" if rules.questions else "an unknown number of questions"
    )
    return [
        f"On {count(rules.files.total, 'held-out office')}, the rules {held_out[1].past_tense} the gate. At "
        f"first try they found {rules.nothing_open_found} payments that could be released, with {asked}, and "
        f"said {false_releases(rules)}. They got {rules.office_verdicts} verdicts right; a spreadsheet gets "
        f"{floor.office_verdicts.correct:,}, and releases {floor.no_false_release.false:,} falsely. "
        f"This held-out set has been evaluated {count(len(published.evaluations(OFFICES)), 'time')}."
    ]


def gate(published: PublishedRuns, dataset: str) -> str:
    """Every run, so that a failure is never dropped."""
    rows = [
        {"Run": one.run.id, "Reader": describe_reader(one.run), "Split": one.run.header.split or "all"}
        | {"Gate": one.result, **Outcomes.of(one.files).columns}
        | {"Confidently wrong": f"{sum(file.confidently_wrong for file in one.files):,}"}
        | alarms(one.files)
        for one in published.judgements(dataset)
    ]
    return markdown.table(rows) if rows else "No run on this set is recorded."


def strata(published: PublishedRuns, dataset: str) -> str:
    if not (held_out := _floor_and_rules(published, dataset)):
        return _NO_HELD_OUT_RUN
    floor, rules = (grouped(one.files, lambda gold: gold.full_stratum) for one in held_out)
    rows = [
        {"Stratum": name, **Outcomes.of(files).columns, "Floor, right": f"{Outcomes.of(floor[name]).right:,}"}
        for name, files in rules.items()
    ]
    return markdown.table(rows)


def values(published: PublishedRuns, dataset: str) -> str:
    if not (held_out := _floor_and_rules(published, dataset)):
        return _NO_HELD_OUT_RUN
    floor, rules = (Scores.of(one.files) for one in held_out)
    figures = value_scores(figures_of(held_out[1].run.tasks), rules)
    rows = zip(figures, figures_table(figures, rules), strict=True)
    return markdown.table([row | {"Floor, right": f"{figure.of(floor).correct:,}"} for figure, row in rows])


def model_corrections(published: PublishedRuns) -> str:
    if not (comparison := _rules_and_model(published)):
        return "No run with a model is recorded on the pilot split."
    run = comparison.second.run
    tables = map(_measured_columns, corrections.corrections_tables(run, comparison.pairs, None))
    about = f"{comparison.first.run.id} against {run.id}, with {describe_model(run)}. {run.header.note or ''}"
    return "\n\n".join([markdown.text(about.strip()), *map(markdown.table, tables)])


def _measured_columns(rows: Table) -> Table:
    measured = [column for column in rows[0] if any(row[column] != DASH for row in rows)]
    return [{column: row[column] for column in measured} for row in rows]


def _on_held_out_files(published: PublishedRuns, floor: Judgement, rules: Judgement) -> str:
    scores = Scores.of(rules.files)
    return (
        f"On {len(rules.files):,} documents, memos, letters and whole weeks in held-out layouts, the rules "
        f"{rules.past_tense} the gate: {Outcomes.of(rules.files)}. A keyword search gets "
        f"{Outcomes.of(floor.files).right:,} right. The rules read {scores.document_dates} dates right and "
        f"{scores.document_dates.false:,} wrong, and said {false_releases(scores)}. "
        f"This held-out set has been evaluated {count(len(published.evaluations(SEALED_2)), 'time')}."
    )


def _what_the_model_added(comparison: Comparison) -> str:
    whole = Corrections.of(comparison.pairs)
    tasks = {name: Corrections.of(pairs) for name, pairs in corrections.by_task(comparison.pairs).items()}
    each = ", ".join(f"{name.lower()} {one.corrected:,}" for name, one in tasks.items() if one.corrected)
    line = f"After the rules, on that set's pilot, {describe_model(comparison.second.run)} {whole}."
    if not whole.corrected:
        return line
    tokens = f"{whole.tokens / whole.corrected:,.0f} tokens and " if whole.tokens else ""
    return f"{line} Each correction ({each}) took {tokens}{duration(whole.seconds / whole.corrected)}."


def _floor_and_rules(published: PublishedRuns, dataset: str) -> tuple[Judgement, Judgement] | None:
    """Their latest runs on the confirmation split. One without the other is an error."""
    if not any(one.run.header.split == CONFIRMATION for one in published.judgements(dataset)):
        return None
    floor, rules = (published.sealed(reader, CONFIRMATION, dataset)[-1] for reader in ("floor", "rules"))
    return floor, rules


def _rules_and_model(published: PublishedRuns) -> Comparison | None:
    """Both must have the same readers' code, or the model would get the credit for a change in the rules."""
    if not any(one.run.reader == "auto" for one in published.judgements(SEALED_2)):
        return None
    model = published.sealed("auto", "pilot", SEALED_2)[-1].run
    runs = [one.run for one in published.sealed("rules", "pilot", SEALED_2)]
    if not (alike := [run for run in runs if run.header.code == model.header.code]):
        raise RunError(
            f"No rules run on the pilot has the same readers' code as {model.id}. Record both again."
        )
    return Comparison.of(alike[-1], model)
