"""The data as the sidebar has it judged, and how a departure from what is saved is marked."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd
import streamlit as st

from kit.decide.review import AsOf, Review, review
from kit.formatting import count
from kit.policy import Policy
from kit.policy_changes import describe_changes
from kit.portfolio import Portfolio
from kit.report import words
from kit.tables import python_rows, python_values
from kit.views.what_if import Flips, flips
from pages.parts import safe
from pages.parts.remembered import forget
from pages.parts.session import Data

_FLIPS_LISTED = 50
_PREVIEW_COLOUR = "#7048e8"


@dataclass(frozen=True)
class View:
    data: Data
    policy: Policy  # with any trial windows
    as_of: AsOf

    @property
    def portfolio(self) -> Portfolio:
        return self.data.portfolio

    @cached_property
    def review(self) -> Review:
        return review(self.portfolio, self.policy, self.as_of)

    @property
    def is_preview(self) -> bool:
        return self.policy != self.data.policy


def reset_preview() -> None:
    st.session_state["trial_windows"] = {}
    forget("as_of")


def preview_buttons(view: View) -> None:
    with st.container(horizontal=True):
        st.button("Reset", on_click=reset_preview, icon=":material/undo:")
        if view.is_preview:
            st.download_button(
                "Download policy", view.policy.to_json(), "policy.json", "application/json", on_click="ignore"
            )


def preview_notice(view: View, other_date: bool) -> None:
    tried = describe_changes(view.data.policy, view.policy) if view.is_preview else []
    tried += [f"judged on {words.judged(view.as_of)}"] if other_date else []
    safe.callout(f"Preview, not saved: {'; '.join(tried)}.", _PREVIEW_COLOUR)
    if not view.is_preview:
        return
    saved = review(view.portfolio, view.data.policy, view.as_of)
    flipped = flips(saved, view.review)
    what = f"{count(len(flipped.rows), 'cited item')} and {count(len(flipped.payments), 'payment')}"
    details = st.expander(f"Against the saved policy, {what} flipped", key="flips", on_change="rerun")
    if details.open and len(flipped.rows):
        details.dataframe(_flips_table(saved, view.review, flipped), hide_index=True, alt="What flipped")
        if len(flipped.rows) > _FLIPS_LISTED:
            details.caption(f"The first {_FLIPS_LISTED} are listed.")


def _flips_table(saved: Review, trial: Review, flipped: Flips) -> pd.DataFrame:
    rows = flipped.rows[:_FLIPS_LISTED]
    cited = saved.portfolio.citations.take(rows)
    payments = saved.portfolio.payments[["application_ref", "payee_name", "payment_state"]].take(
        cited["payment"].to_numpy()
    )

    def answers(result: Review) -> tuple[list[str], list[str]]:
        founded = payments.assign(
            well_founded=result.verdicts["well_founded"].take(cited["payment"].to_numpy()).array
        )
        currencies = python_values(result.checks["currency"].take(rows))
        return [str(words.CURRENCY[c]) for c in currencies], [
            str(words.verdict(p)) for p in python_rows(founded)
        ]

    (item_was, payment_was), (item_now, payment_now) = answers(saved), answers(trial)
    return pd.DataFrame(
        {
            "Payment": python_values(payments["application_ref"]),
            "Payee": python_values(payments["payee_name"]),
            "Item": python_values(cited["item_ref"]),
            "Item was": item_was,
            "Item now": item_now,
            "Payment now": [
                now if now != was else "unchanged" for was, now in zip(payment_was, payment_now, strict=True)
            ],
        }
    )
