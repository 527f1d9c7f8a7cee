"""The tables of a receipt."""

from collections.abc import Sequence

from evals.datasets.dataset import CONFIRMATION, published_path
from evals.gate import measures
from evals.gate.rules import RuleResult, confidently_wrong
from evals.gate.scored_run import ScoredRun
from evals.grade.figures import ANSWERS
from evals.grade.marks import NO_ANSWER, FileMarks
from evals.grade.misses import NOT_CITED, misses
from evals.grade.outcomes import Outcomes
from evals.run.store import FILES, GRADES, HEADER, Run
from evals.seal.evaluation_log import LogEntry
from evals.seal.manifest import sha256
from evals.tables import Table
from kit.domain.formatting import DASH


def rules(findings: Sequence[RuleResult]) -> Table:
    return [
        {
            "Priority": finding.priority,
            "Rule": finding.rule,
            "Cases that pass": str(finding.passed),
            "Result": _result(finding),
        }
        for finding in findings
    ]


def failing(scored: ScoredRun, findings: Sequence[RuleResult]) -> Table:
    rows = []
    for file in scored.files:
        name = file.gold.id
        p1 = [finding.rule for finding in findings if finding.priority == "P1" and name in finding.failing]
        if p1 or name in scored.wrong:
            rows.append(
                {
                    "File": name,
                    "Breaks P1 rule": "; ".join(p1) or DASH,
                    "First difference": _first_difference(file),
                }
            )
    return rows


def strata(scored: ScoredRun) -> Table:
    rows = []
    for name, ids in scored.strata.items():
        files = [scored.readings[0][file_id] for file_id in ids]
        rows.append(
            {
                "Stratum": name,
                **Outcomes.of(files).columns,
                "Confidently wrong": str(sum(map(confidently_wrong, files))),
            }
        )
    return rows


def confusion(scored: ScoredRun) -> Table:
    rows = []
    for name, ids in scored.strata.items():
        counts = measures.confusion([scored.readings[0][file_id] for file_id in ids])
        for verdict in sorted({expected for expected, _ in counts}):
            answers = {
                given: times for (expected, given), times in sorted(counts.items()) if expected == verdict
            }
            same = answers.pop(verdict, 0)
            others = ", ".join(f"{ANSWERS[given]} ({times})" for given, times in answers.items())
            rows.append(
                {
                    "Stratum": name,
                    "Gold": ANSWERS[verdict],
                    "Same": str(same),
                    "Other answers": others or "none",
                }
            )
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
    hashes = {
        f"Seal, version {seal.version}": seal.sha256,
        **{f"Sealed {name}": value for name, value in seal.files.items() if not name.startswith("corpus/")},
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


def _first_wrong_value(file: FileMarks) -> str:
    """A held-out file's values are left out, so that a receipt teaches nothing about its layout."""
    for miss in misses(file.gold.task, [file]):
        if file.gold.split == CONFIRMATION:
            return f"{miss.field}: {'missing' if miss.answer in (NO_ANSWER, NOT_CITED) else 'wrong'}"
        return f"{', '.join(filter(None, [miss.item_ref, miss.field]))}: {miss.answer} (gold: {miss.gold})"
    return DASH


def _first_difference(file: FileMarks) -> str:
    """The first way in which the file's first reading is not gold's."""
    if file.gold.task != "hold_file":
        return _first_wrong_value(file)
    record, payment = file.record, file.gold.payment
    if record is None or record.error:
        return "The reader failed on it"
    if payment is None or record.declined:
        if file.right:
            return DASH
        return "Declined" if payment else "Found a payment in a document that is not a hold file"
    differences = [
        f"{row.gold.item_ref}: {ANSWERS[row.given]} (gold: {ANSWERS[row.expected]})"
        for row in file.rows
        if not row.right
    ]
    differences += [f"{row.item_ref}: a row that is not cited" for row in file.invented_rows]
    differences += [
        f"{name}: {value} (gold: {getattr(payment, name)})"
        for name, value in record.verdict or ()
        if not file.verdict_right(name)
    ]
    return next(iter(differences), DASH if record.verdict else "No verdict on the payment")
