"""A judgement's receipt, in sections that the Markdown file and the Gate page both show."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

from evals.datasets.dataset import CONFIRMATION
from evals.gate import markdown, measures, tables
from evals.gate.judgement import Judgement
from evals.gate.rules import RuleResult
from evals.gate.scored_run import ScoredRun
from evals.grade.figures import describe_interval
from evals.grade.scores import Scores
from evals.grade.tables import errors, figures_table, value_scores
from evals.label.agreement import AGREEMENT
from evals.run.descriptions import describe_outcomes
from evals.tables import Table
from evals.tasks import figures_of
from kit.domain.formatting import DASH, count

RECEIPT = "receipt.md"
FORMAT = 1
MAX_BLOCKERS = 10

_CONFIDENT = (
    "Confidently wrong is a false answer that nobody is asked to confirm, or any false “nothing open”."
)


class Section(NamedTuple):
    title: str
    text: str
    table: Table | None = None


class Receipt(NamedTuple):
    judgement: Judgement
    findings: list[Section]  # what decided the result
    details: list[Section]

    @classmethod
    def of(cls, judgement: Judgement) -> Self:
        scored = judgement.scored
        if scored is None:
            return cls(
                judgement, [Section("Why it is blocked", " ".join(judgement.blockers[:MAX_BLOCKERS]))], []
            )
        findings = [
            Section(
                "Rules",
                "These were sealed with the files, and one broken rule fails the run. A P1 rule allows no "
                "failing case; a P2 rule sets a share to reach. A stratum is a group of files with one kind "
                "of difficulty.",
                tables.rules(judgement.findings),
            ),
            _strata(scored),
            _evaluations(scored),
            Section("Not yet shown", "What this receipt does not show.", _pending(scored)),
        ]
        details = [
            _failing(scored, judgement.findings),
            *_values(scored),
            _estimates(scored),
            *_of_hold_files(scored),
            Section("Commands", "In the order in which they are run.", tables.commands(scored)),
            Section("Environment", "Where the run was recorded.", tables.environment(scored.run)),
            Section("Manifest", "The seal lists each document's own SHA-256.", tables.manifest(scored)),
        ]
        return cls(judgement, findings, details)

    def to_markdown(self) -> str:
        judgement = self.judgement
        parts = [
            f"<!-- receipt, format {FORMAT} -->\n# {markdown.text(judgement.run.id)}: {judgement.result}",
            markdown.text(f"{judgement.subject} {judgement.outcome}"),
        ]
        for title, text, table in [*self.findings, *self.details]:
            parts += [f"## {title}", markdown.text(text), *([markdown.table(table)] if table else [])]
        return "\n\n".join(parts) + "\n"


def _of_hold_files(scored: ScoredRun) -> Iterator[Section]:
    if scored.hold_files:
        yield Section(
            "Confusion", "Cited rows, by stratum and by gold, the right verdict.", tables.confusion(scored)
        )
        yield _routing(scored)
        yield _grounding(scored)


def _values(scored: ScoredRun) -> Iterator[Section]:
    scores = Scores.of(scored.files)
    if figures := value_scores(figures_of(scored.run.tasks), scores):
        costly = "".join(f" {label}: {value}." for label, value in errors(scored.files).items())
        yield Section(
            "Values", f"An invented value is one that gold lacks.{costly}", figures_table(figures, scores)
        )


def _strata(scored: ScoredRun) -> Section:
    return Section("Strata", f"{describe_outcomes(scored.run)} {_CONFIDENT}", tables.strata(scored))


def _failing(scored: ScoredRun, findings: Sequence[RuleResult]) -> Section:
    rows = tables.failing(scored, findings)
    return Section(
        "Failing files", f"{count(len(rows), 'file')} counted against a rule." if rows else "None.", rows
    )


def _estimates(scored: ScoredRun) -> Section:
    unit = scored.run.tasks[-1].unit
    rows = [
        {
            "Figure": label,
            "Right": str(tally),
            f"BCa, by {unit}": "{:.1%} to {:.1%}".format(*interval) if interval else DASH,
            "Wilson, unclustered": describe_interval(tally),
        }
        for label, tally, interval in measures.estimates(scored)
    ]
    text = (
        f"95% intervals; BCa resamples whole {unit}s {measures.RESAMPLES:,} times, and has no interval if "
        "all score alike. A declined file counts as missed. These are estimates for "
        "this dataset, and do not show that one reader is better than another."
    )
    return Section("Estimates", text, rows)


def _routing(scored: ScoredRun) -> Section:
    title = "When auto would call a model"
    if (calls := measures.routing(scored)) is None:
        return Section(title, "Not measured: only a run of the rules reader, or of auto, shows it.")
    rows = [{"Files": kind, "Sent to a model": str(tally)} for kind, tally in calls.items()]
    return Section(title, "It may send a document in which the rules find no payment.", rows)


def _grounding(scored: ScoredRun) -> Section:
    if (found := measures.grounding(scored.files)) is None:
        return Section(
            "Grounding", "Not measured: no model's values were checked against their files in this run."
        )
    figures = {
        "Precision: rejected values that were wrong": found.precision,
        "Recall: wrong values that were rejected": found.recall,
        "Coverage: values settled without a person": found.coverage,
    }
    rows = [
        {"Figure": label, "Count": str(tally), "95% interval": describe_interval(tally)}
        for label, tally in figures.items()
    ]
    return Section(
        "Grounding",
        "Grounding checks a model's values against the file. This is how well it finds wrong ones.",
        rows,
    )


def _evaluations(scored: ScoredRun) -> Section:
    text = f"The held-out confirmation split has been evaluated {count(len(scored.log), 'time')}."
    if any(gold.split == CONFIRMATION for gold in scored.gold):
        text += f" This run was evaluation {' or '.join(map(str, scored.own_entries))}."
    else:
        text += " This run used another split. Readers may be tuned on that one, so it confirms nothing."
    return Section("Evaluations of the held-out split", text, tables.evaluations(scored.log))


def _pending(scored: ScoredRun) -> Table:
    run = scored.run
    hosted = run.called_a_model and not run.guards.settings.get("local")
    answered = any(record.model_called and not record.error for record in run.records)
    tried = "Met by this run" if answered else "Pending: every call failed"
    gates = {
        "A hosted provider tried": tried if hosted else "Pending: this run called none",
        "Labels from people": f"Two label sheets were compared: see {AGREEMENT}"
        if AGREEMENT in scored.seal.files
        else "Pending: no label sheets are sealed with these files",
    }
    return [{"Check": gate, "State": state} for gate, state in gates.items()]
