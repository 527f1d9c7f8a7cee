"""The tables of a receipt."""

from collections.abc import Sequence

from evals.datasets.dataset import CONFIRMATION, published_path
from evals.gate.rules import RuleResult
from evals.gate.scored_run import ScoredRun
from evals.grade.marks import FileMarks, Mark
from evals.grade.outcomes import grouped
from evals.grade.scores import Scores
from evals.grade.strata import stratum_name
from evals.grade.tables import cases
from evals.label.agreement import AGREEMENT
from evals.run.store import FILES, GRADES, HEADER, Run
from evals.seal.evaluation_log import LogEntry
from evals.seal.manifest import sha256
from evals.tables import Table, number
from evals.tasks.hold_file.marks import ANSWERS
from evals.tasks.week import NO_FALSE_RELEASE
from kit.domain.formatting import DASH


def rules(findings: Sequence[RuleResult]) -> Table:
    return [
        {
            "Priority": finding.priority,
            "Rule": finding.rule,
            "Cases that pass": finding.met_in,
            "Result": _result(finding),
        }
        for finding in findings
    ]


def failing(scored: ScoredRun, findings: Sequence[RuleResult]) -> Table:
    rows = []
    for file in scored.files:
        if broken := [finding for finding in findings if file.gold.id in finding.failing]:
            p1 = "; ".join(finding.rule for finding in broken if finding.priority == "P1") or DASH
            rows.append({"File": file.gold.id, "Breaks P1 rule": p1, "First difference": _difference(file)})
    return rows


def strata(scored: ScoredRun) -> Table:
    rows = []
    for name, files in grouped(scored.files, stratum_name).items():
        unit, outcomes = cases(files)
        right, declined, wrong = outcomes.columns.values()
        counts = {f"{unit.title()}s right": right, "Declined": declined, "Wrong": wrong}
        rows.append({"Stratum": name, **counts, "Confidently wrong": number(confidently_wrong(files))})
    return rows


def confidently_wrong(files: Sequence[FileMarks]) -> int:
    """Offices count by payment. A false "nothing open" counts even if it was provisional."""

    def subjects(file: FileMarks) -> set[str | None]:
        wrong = (mark for mark in file.marks if mark.misleads)
        return {mark.subject for mark in wrong if not mark.provisional or mark.figure is NO_FALSE_RELEASE}

    by_payment = cases(files)[0] == "payment"
    return sum(len(own) if by_payment else bool(own) for own in map(subjects, files))


def confusion(scored: ScoredRun) -> Table:
    rows = []
    for name, files in grouped(scored.hold_files, stratum_name).items():
        for gold, answers in sorted(Scores.of(files).currency.confusion.items()):
            others = ", ".join(f"{ANSWERS[one]} ({answers[one]})" for one in sorted(answers) if one != gold)
            counts = {"Same": str(answers.get(gold, 0)), "Other answers": others or "none"}
            rows.append({"Stratum": name, "Gold": ANSWERS[gold], **counts})
    return rows


def evaluations(log: Sequence[LogEntry]) -> Table:
    return [
        {
            "Evaluation": str(number),
            "When (UTC)": f"{entry.at:%Y-%m-%d %H:%M}",
            "Run": entry.run_id,
            "Files": str(entry.files),
            "Readers' code": entry.code.get("readers", DASH),
        }
        for number, entry in enumerate(log, 1)
    ]


def commands(scored: ScoredRun) -> Table:
    folder = published_path(scored.run.header.dataset)
    steps = {
        "Check the seal": f"python -m evals.seal {folder} --verify",
        "Record the run": scored.run.header.command,
        "Judge it": f"python -m evals.gate {scored.run.id}",
    }
    return [{"Step": step, "Command": command} for step, command in steps.items()]


def environment(run: Run) -> Table:
    header = run.header
    facts = {"started": f"{header.started:%Y-%m-%d %H:%M} UTC", **header.environment, "note": header.note}
    return [{"Fact": fact, "Value": value} for fact, value in facts.items() if value]


def manifest(scored: ScoredRun) -> Table:
    run, seal = scored.run, scored.seal
    sealed = [name for name in seal.files if "/" not in name or name == AGREEMENT]  # but for the cases
    hashes = {
        f"Seal, version {seal.version}": seal.sha256,
        **{f"Sealed {name}": seal.files[name] for name in sealed},
        **{f"Run's {name}": sha256((run.folder / name).read_bytes()) for name in (HEADER, FILES, GRADES)},
        "Readers' code": run.header.code,
        "Graders' code": run.guards.graders,
        "Prompt": run.guards.prompt,
    }
    return [{"Part": part, "Hash": value} for part, value in hashes.items() if value]


def _result(finding: RuleResult) -> str:
    if not finding.applies:
        return "Cannot apply to this reader"
    return "✕ Broken" if finding.broken else "✓ Met"


def _difference(file: FileMarks) -> str:
    """A held-out file's values are left out, so that a receipt teaches nothing about its layout."""
    missed = [mark for mark in file.marks if not mark.right and mark.figure.role != "detail"]
    if file.right or not missed:
        return DASH
    if file.record and file.record.declined:
        return "Declined"
    worst = min(missed, key=Mark.mildness)
    _, subject, field, gold, answer = worst.shown(file.gold)
    if file.gold.split == CONFIRMATION:
        return f"{field}: {'missing' if worst.answer is None else 'wrong'}"
    place = ", ".join(filter(None, [subject, None if field == "currency" else field]))
    return f"{place}: {ANSWERS.get(answer, answer)} (gold: {ANSWERS.get(gold, gold)})"
