"""The blocks of figures for the second sealed set: documents, memos, letters and weeks."""

from evals.compare import corrections
from evals.compare.comparison import Comparison
from evals.compare.corrections import Corrections
from evals.datasets.dataset import CONFIRMATION
from evals.errors import RunError
from evals.figures.published_runs import SEALED_2, PublishedRuns
from evals.gate import markdown
from evals.gate.judgement import Judgement
from evals.grade import task_tables
from evals.grade.outcomes import Outcomes, grouped
from evals.grade.scores import Scores
from evals.run.descriptions import describe_model, describe_reader
from evals.tables import duration
from kit.domain.formatting import DASH, count


def confirmation_headline(published: PublishedRuns) -> str:
    floor, rules = _held_out(published)
    scores, of_floor = Scores.of(rules.files), Outcomes.of(floor.files)
    dates = scores.document_dates
    return markdown.bullets(
        [
            f"On documents, memos, letters and whole weeks in layouts that the readers were written without, "
            f"the rules {rules.past_tense} the gate: {Outcomes.of(rules.files)}, against {of_floor.right:,} right for "
            f"a keyword search. They got {dates} dates right and {dates.false:,} wrong, and said "
            f"{task_tables.false_releases(scores)}. This held-out set has been evaluated "
            f"{count(len(published.evaluations(SEALED_2)), 'time')}."
        ]
    )


def worth_paying_for(published: PublishedRuns) -> str:
    """The answer follows from the counts: a task gains if the model corrected more than it broke."""
    comparison = _rules_and_model(published)
    tasks = corrections.by_task(list(comparison.pairs))
    found = {name.lower(): Corrections.of(pairs) for name, pairs in tasks.items()}
    gains = [name for name, one in found.items() if one.corrected > one.broken]
    answer = (
        f"The one tried helped only with {' and '.join(gains)}" if gains else "The one tried did not help"
    )
    whole = Corrections.of(list(comparison.pairs))
    details = "; ".join(
        f"{name}, {one.corrected} corrected and {one.broken} broken of {len(one.sent)} sent"
        if one.sent
        else f"{name}, none sent"
        for name, one in found.items()
    )
    price = (
        f" A correction took {whole.tokens / whole.corrected:,.0f} tokens and {duration(whole.seconds / whole.corrected)}."
        if whole.corrected and whole.tokens
        else ""
    )
    return markdown.bullets(
        [
            f"Is a model worth paying for? {answer}. After the rules, on a pilot of {count(whole.files, 'file')}, "
            f"{describe_model(comparison.second.run)}: {details}.{price}"
        ]
    )


def gate(published: PublishedRuns) -> str:
    published.sealed("rules", "pilot", SEALED_2)  # the table would mislead without it
    rows = [
        {
            "Run": one.run.id,
            "Reader": describe_reader(one.run),
            "Gate": one.result,
            **Outcomes.of(one.files).columns,
            **task_tables.costly_errors(Scores.of(one.files)),
        }
        for one in published.judgements(SEALED_2)
    ]
    return markdown.table(rows)


def strata(published: PublishedRuns) -> str:
    floor, rules = (grouped(one.files, lambda gold: gold.full_stratum) for one in _held_out(published))
    return markdown.table(
        [
            {
                "Stratum": name,
                **Outcomes.of(rules[name]).columns,
                "Floor, right": f"{Outcomes.of(floor[name]).right:,}",
            }
            for name in sorted(rules)
        ]
    )


def values(published: PublishedRuns) -> str:
    floor, rules = (Scores.of(one.files) for one in _held_out(published))
    of_floor = {label: f"{score.correct:,}" for label, score in task_tables.measured(floor).items()}
    rows = task_tables.values_table(rules)
    return markdown.table([row | {"Floor, right": of_floor.get(row["Figure"], DASH)} for row in rows])


def model_corrections(published: PublishedRuns) -> str:
    comparison = _rules_and_model(published)
    rows = corrections.corrections_table(comparison.second.run, list(comparison.pairs), None)
    priced = [column for column in rows[0] if any(row[column] != DASH for row in rows)]
    return markdown.table([{column: row[column] for column in priced} for row in rows])


def _held_out(published: PublishedRuns) -> tuple[Judgement, Judgement]:
    """The latest runs of the floor and of the rules."""
    floor, rules = (published.sealed(reader, CONFIRMATION, SEALED_2)[-1] for reader in ("floor", "rules"))
    return floor, rules


def _rules_and_model(published: PublishedRuns) -> Comparison:
    """With other readers' code on one side, the model would be credited with the change in the rules."""
    model = published.sealed("auto", "pilot", SEALED_2)[-1].run
    runs = [one.run for one in published.sealed("rules", "pilot", SEALED_2)]
    if not (alike := [run for run in runs if run.header.code == model.header.code]):
        raise RunError(
            f"No rules run on the pilot has the same readers' code as {model.id}. Record both again."
        )
    return Comparison.of(alike[-1], model)
