"""Decides pass, fail or blocked. A run that cannot be verified is blocked, and gets no score."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from evals.datasets.dataset import Dataset, folder_at
from evals.gate.blockers import find_blockers
from evals.gate.rules import RuleResult, findings
from evals.gate.scored_run import ScoredRun
from evals.grade.marks import FileMarks
from evals.grade.tables import cases
from evals.run.descriptions import describe_reader
from evals.run.store import Run
from evals.seal.evaluation_log import read_log
from evals.seal.gate_rules import GATE_RULES, GateRules
from evals.seal.manifest import Seal
from kit.domain.formatting import count
from kit.errors import HoldReasonError

Result = Literal["pass", "fail", "blocked"]


class Judgement(NamedTuple):
    run: Run
    blockers: Sequence[str] = ()
    scored: ScoredRun | None = None  # None if the run is blocked
    findings: Sequence[RuleResult] = ()

    @property
    def broken(self) -> list[RuleResult]:
        return [finding for finding in self.findings if finding.broken]

    @property
    def result(self) -> Result:
        return "blocked" if self.scored is None else "fail" if self.broken else "pass"

    @property
    def past_tense(self) -> str:
        return {"pass": "passed", "fail": "failed", "blocked": "was blocked by"}[self.result]

    @property
    def files(self) -> list[FileMarks]:
        return self.scored.files if self.scored else []

    @property
    def subject(self) -> str:
        header = self.run.header
        files = f"the {header.split} split" if header.split else "every file"
        return f'{describe_reader(self.run)}, on {files} of "{Path(header.dataset).name}".'

    @property
    def outcome(self) -> str:
        if self.scored is None:
            return "The run was not scored."
        broken = count(len(self.broken), "rule") if self.broken else "no rule"
        allowed = self.scored.allowed_declines
        note = f" The rules allow this reader to decline {allowed:,} of them." if allowed else ""
        unit, outcomes = cases(self.scored.files)
        return f"The run breaks {broken}. Of {count(sum(outcomes), unit)}: {outcomes}.{note}"


def judge(run: Run, dataset_dir: Path | None = None) -> Judgement:
    """`dataset_dir` is for a dataset that has moved since the run."""
    folder = dataset_dir or folder_at(run.header.dataset)
    if not folder.is_dir():
        return Judgement(run, [f"{folder}: the dataset is not there. Name its folder with --dataset."])
    try:
        seal = Seal.read(folder)
        if changes := seal.changes(folder):
            return Judgement(
                run, [f"The seal is broken: {change} Restore what was sealed." for change in changes]
            )
        scored = ScoredRun(run, Dataset.open(folder), seal, GateRules.load(folder), read_log(folder, seal))
        if blockers := find_blockers(scored):
            return Judgement(run, blockers)
        found = findings(scored)
    except HoldReasonError as error:
        return Judgement(run, [str(error)])
    if untested := [finding.rule for finding in found if finding.applies and not finding.cases]:
        remedy = f"Seal a dataset that has such files, or one whose {GATE_RULES} leaves the rule out."
        return Judgement(run, [f'No file in the run tests "{rule}". {remedy}' for rule in untested])
    return Judgement(run, scored=scored, findings=found)
