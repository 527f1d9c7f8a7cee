"""The top of the Payment page, and the requirements that its hold does not cite."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from kit import Review
from kit.domain.formatting import day, spelt_out
from kit.views import words
from kit.views.at_hold import at_hold
from kit.views.case import Case
from pages.parts.shell import safe


def verdict_and_facts(one: Review, case: Case) -> None:
    payment, look = case.payment, words.verdict(case.payment)
    safe.callout(
        f"{look}\n{case.sentence}" if payment["group"] else case.sentence, look.colour, size="1.1rem"
    )
    regime = payment["verification_regime"]
    was_judged = payment["hold_set_on"] and payment["payment_state"] == "held"
    safe.facts(
        {
            "Payee": payment["payee_name"] or "Unknown",
            "Project": payment["project"],
            "Project type": case.policy.regime_label(regime) if regime else "Unknown",
            "Manager": payment["manager"],
            "Due": day(payment["due_on"], ""),
            "Hold set": words.stated_day(payment, "hold_set_on", "never"),
            "Verdict then, by today's records": words.verdicts(at_hold(one))[0].words if was_judged else None,
            "Released by": spelt_out(payment["release_decided_by"] or ""),
            "Reason as typed": payment["reason_text"],
        }
    )
    if "uncited_open_item" in payment["findings"]:
        st.warning(words.OPEN_ITEM, icon=":material/warning:")
    if payment["provisional"]:
        safe.caption(f"≈ {words.PROVISIONAL} See the grey note on each requirement, and any problem below.")


def not_cited(case: Case) -> None:
    items = sorted(case.uncited, key=lambda item: not item["is_open"])

    def dates(name: str, absent: str) -> list[str]:
        return [
            words.stated_day(item, name, absent) + " (log)" * bool(item.get(f"{name}_entry"))
            for item in items
        ]

    columns: dict[str, Sequence[str]] = {
        "Requirement": list(map(case.name, items)),
        "Status": ["⚠ " * item["is_open"] + words.flag(item) for item in items],
        "Expires": dates("expires_on", ""),
        "Last checked": dates("last_verified", "never"),
        "Document received": dates("evidence_received", "nothing"),
    }
    table = pd.DataFrame({name: cells for name, cells in columns.items() if any(cells)})
    st.dataframe(table, height="content", hide_index=True, alt="Requirements that the hold does not cite")
