"""The top of the Payment page: the verdict, and the facts of the hold."""

from kit import Review
from kit.domain.formatting import day, spelt_out
from kit.views import words
from kit.views.case import Case
from kit.views.names import period_of
from pages.parts.shell import safe


def verdict_and_facts(one: Review, case: Case) -> None:
    payment, look = case.payment, words.verdict(case.payment)
    doubt = " ≈ Provisional: confirm it below." if payment["to_confirm"] else ""
    safe.callout(
        f"{look}\n{case.sentence}{doubt}" if payment["group"] else case.sentence, look.colour, size="1.1rem"
    )
    regime, month = payment["verification_regime"], period_of(payment["billing_period"])
    start, since = words.hold_start(payment)
    is_new = payment["no_hold_date"] and payment["held_since"] == payment["judged_on"]
    was_judged = payment["held_since"] and not is_new and payment["payment_state"] == "held"
    (then,) = words.verdicts(one, "hold")
    safe.facts(
        {
            "Payee": payment["payee_name"] or "Unknown",
            "Project": payment["project"],
            "Project type": case.policy.regime_label(regime) if regime else "Unknown",
            "Manager": payment["manager"],
            "Due": day(payment["due_on"], ""),
            "Billing period": month.in_words + (", final" if payment["is_final"] else "") if month else None,
            start: since,
            "Verdict then, by today's records": then.words if was_judged and then != look else None,
            "Released by": spelt_out(payment["release_decided_by"] or ""),
            "Reason as typed": payment["reason_text"],
        }
    )
    if case.open_item_warning:
        safe.callout(f"⚠ {case.open_item_warning}", words.AMBER)
