"""Invents a payment. The verdicts are chosen first, and the dates are built to fit them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from random import Random

from evals.datasets.gold import GoldItem, GoldPayment, GoldRow
from evals.datasets.invented import words
from evals.datasets.invented.cases import CLEARED, CURRENT, Case
from kit.domain.records import Flag, State
from kit.policy import Policy

DRAWN_ON = date(2027, 3, 22)
_VERDICTS_WITH_A_REFRESH_DATE = ("superseded_by_evidence", "stale_elapsed", "current")


@dataclass(frozen=True)
class Plan:
    state: State
    cited: Sequence[Case] = ()
    cleared: int = 0  # how many cleared items the notice does not cite
    open: int = 0  # how many open items it does not cite
    claim: bool = False  # whether File Notes claim that a document was sent that never arrived


def invent_payment(
    plan: Plan,
    number: int,
    rng: Random,
    policy: Policy,
    payees: Sequence[str] = words.PAYEES,
    projects: Sequence[tuple[str, str]] = words.PROJECTS,
) -> GoldPayment:
    """`number` makes the references unique. A project is a name and its regime."""
    project, regime = rng.choice(
        [site for site in projects if all(_classes_for(case, policy, site[1]) for case in plan.cited)]
    )
    judged_on = DRAWN_ON - timedelta(rng.randrange(4, 50))
    cases = [*plan.cited, *[CLEARED] * plan.cleared, *[CURRENT] * plan.open]
    items: list[GoldItem] = []
    rows = []
    for position, case in enumerate(cases):
        ref = f"CI-{20_000 + number * 10 + position}"
        refresh_due = None
        if case.freshness != "no_record_on_file":
            classes = _classes_for(case, policy, regime)
            unused = [name for name in classes if all(name != item.item_class for item in items)]
            item_class = rng.choice(unused or classes)
            window = policy.window(item_class, regime)
            checked = judged_on - timedelta(rng.choice(case.ages(window, policy.window(item_class))))
            items.append(_item(case, ref, item_class, checked, judged_on, rng, unsent=plan.claim))
            if case.freshness in _VERDICTS_WITH_A_REFRESH_DATE:
                refresh_due = checked + timedelta(window)
        rows.append(GoldRow(item_ref=ref, currency=case.freshness, refresh_due=refresh_due))
    rows = rng.sample(rows[: len(plan.cited)], len(plan.cited))
    rng.shuffle(items)

    had_hold, released = plan.state != "not_held", plan.state == "released"
    well_founded = any(row.currency == "current" for row in rows)
    return GoldPayment(
        application_ref=f"PA-2027-{1000 + number}",
        payee_name=rng.choice(payees),
        project=project,
        drawn_on=DRAWN_ON,
        verification_regime=regime,
        payment_state=plan.state,
        hold_set_on=judged_on if had_hold else None,
        released_on=_day_after(judged_on, DRAWN_ON, rng) if released else None,
        release_decided_by=rng.choice(words.DECIDERS) if released else None,
        amount_held=_amount(rng) if had_hold else None,
        hold_cited_refs=tuple(row.item_ref for row in rows),
        items=tuple(items),
        rows=tuple(rows),
        well_founded=well_founded if had_hold else None,
        escalate=plan.state == "held" and bool(rows) and not well_founded,
    )


def _classes_for(case: Case, policy: Policy, regime: str) -> list[str]:
    return [name for name in policy.classes if case.ages(policy.window(name, regime), policy.window(name))]


def _item(
    case: Case, ref: str, item_class: str, checked: date, judged_on: date, rng: Random, unsent: bool
) -> GoldItem:
    flag = _flag(case, item_class, rng, unsent)
    never_checked = case.freshness == "never_verified"
    evidence: date | None
    if case.evidence == "after_hold":
        evidence = _day_after(judged_on, DRAWN_ON, rng)
    elif case.evidence == "after_check":
        evidence = _day_after(checked, judged_on, rng)
    elif case.evidence == "with_check":
        evidence = checked
    elif flag in ("not_received", "waived"):
        evidence = None
    else:
        evidence = checked - timedelta(rng.randrange(200, 360) if flag == "expired" else rng.randrange(1, 9))
    return GoldItem(
        item_ref=ref,
        item_class=item_class,
        flag_status=flag,
        last_verified=None if never_checked else checked,
        evidence_received=evidence,
    )


def _flag(case: Case, item_class: str, rng: Random, unsent: bool) -> Flag:
    if case.freshness == "not_a_hold_reason":
        return "waived" if rng.random() < 0.15 else "satisfied"
    if case.evidence == "with_check":
        return "deficient"
    if unsent or case.freshness == "never_verified":
        return "not_received"
    flags: list[Flag] = ["deficient", "not_received"]
    if item_class in words.CLASSES_THAT_EXPIRE:
        flags.append("expired")
    return rng.choice(flags)


def _day_after(first: date, last: date, rng: Random) -> date:
    return first + timedelta(rng.randint(1, (last - first).days))


def _amount(rng: Random) -> Decimal:
    """Most applications are small and a few are large."""
    ceiling = rng.choice((25_000, 60_000, 60_000, 240_000))
    return Decimal(rng.randrange(4_000 * 100, ceiling * 100, 25)).scaleb(-2)
