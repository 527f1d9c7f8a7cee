"""Whether a model pays: what it saves or costs in a month, against the default reader on the same files."""

from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from evals.compare.comparison import WITHOUT_A_MODEL, Comparison, why_not_comparable
from evals.compare.corrections import Corrections
from evals.cost.rates import Rates, cost_at, dollars
from evals.cost.usage import RunUsage
from evals.grade.outcomes import Outcomes
from evals.run.descriptions import describe_model, shortfalls
from evals.run.store import Run
from kit.domain.formatting import count


class Stakes(NamedTuple):
    """The defaults are assumptions, for the user to replace."""

    files_a_month: int = 1000
    minutes: float = 5  # that a person takes over a declined file
    hourly: float = 40  # dollars for that person's hour
    wrong_file: float = 50  # dollars


class Worth(NamedTuple):
    headline: str
    detail: str
    saving: Decimal | None = None  # a month, and negative for a loss. None if it is not known


def against_the_default(run: Run, others: Iterable[Run]) -> Comparison | None:
    """Compare with the best run that has no model: whole, from the same code, on most of the same files."""

    def fit(other: Run) -> tuple[object, ...]:
        shared, same_code = len(other.gold.keys() & run.gold.keys()), other.header.code == run.header.code
        return other.is_whole, same_code, shared, other.reader == "rules", other.header.started

    free = [one for one in others if one.reader in WITHOUT_A_MODEL and not why_not_comparable(one, run)]
    return Comparison.of(max(free, key=fit), run) if free else None


def worth(run: Run, comparison: Comparison | None, rates: Rates | None, stakes: Stakes) -> Worth:
    """`comparison` has the default reader first and `run` second. Only the files that were sent count."""
    model = describe_model(run)
    unknown = f"It is not known whether {model} pays."
    if not run.is_whole:
        return Worth(unknown, shortfalls(run)[0])
    if comparison is None or not comparison.credits_the_model or not comparison.first.run.is_whole:
        return Worth(
            unknown,
            f"It takes a whole run of the default reader on the files of {run.id}, made by the same code. "
            "Record one with --reader rules.",
        )
    changes = Corrections.of(comparison.pairs)
    if changes.sent and all(record.error for record in changes.sent):
        return Worth(unknown, f"No call in {run.id} gave an answer. The first: {changes.sent[0].error}")

    sent = [pair for pair in comparison.pairs if pair[1].record and pair[1].record.model_called]
    before, after = (Outcomes.of([pair[side] for pair in sent]) for side in (0, 1))
    scale = Decimal(stakes.files_a_month) / changes.files  # from this run's files to a month's
    work = scale * (_cost_to_people(before, stakes) - _cost_to_people(after, stakes))
    detail = (
        f"It {changes}, in {run.id} against {comparison.first.run.id}. Of those sent, declined files went "
        f"from {before.declined:,} to {after.declined:,}, and wrong ones from {before.wrong:,} to "
        f"{after.wrong:,}. At the prices below, that {_saves(work)} a month."
    )
    if (changes.corrected or changes.broken) and comparison.paired_test.p_value >= 0.05:
        detail += " On so few files, the difference could be chance."
    volume = f"a month, on {count(stakes.files_a_month, 'file')} like these"
    is_free = not changes.sent or (rates is None and run.guards.settings.get("local"))
    if (price := Decimal() if is_free else cost_at(rates, run, changes.sent)) is None:
        missing = RunUsage.of(changes.sent).missing_counts
        cause = f"The run has {missing}." if missing else "It has no listed rate: pick one, or type your own."
        return Worth(f"Before its tokens, {model} {_saves(work)} {volume}.", f"{detail} {cause}")
    saving = work - scale * price
    tokens = "" if is_free else f" Its tokens cost {dollars(scale * price)} a month."
    verdict = "pays" if saving > 0 else "does not pay"
    return Worth(f"{model} {verdict}: it {_saves(saving)} {volume}.", f"{detail}{tokens}", saving)


def _cost_to_people(files: Outcomes, stakes: Stakes) -> Decimal:
    minutes, hourly, wrong = (Decimal(str(one)) for one in (stakes.minutes, stakes.hourly, stakes.wrong_file))
    return files.declined * minutes * hourly / 60 + files.wrong * wrong


def _saves(amount: Decimal) -> str:
    return f"{'saves' if amount >= 0 else 'costs'} {dollars(abs(amount))}"
