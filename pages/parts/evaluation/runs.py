"""What the evaluation pages share: the list of runs, its picker, and notices about a run."""

from collections.abc import Iterable, Sequence

import streamlit as st

from evals.views.runs import Notice, Run, about, load_runs, notices
from kit.views.words import AMBER, GREY
from pages.parts.shell import safe

HOW_TO_RECORD = "python -m evals.run --run-id my-run --reader rules"


def recorded_runs(required: bool = True) -> list[Run]:
    """The shipped runs and the user's own. If runs are required and there are none, the page ends here."""
    runs, skipped = load_runs()
    if skipped:
        st.warning("Some runs could not be opened. The others are shown.", icon=":material/warning:")
        st.text("\n".join(skipped))
    if required and not runs:
        st.info(f"No run is recorded yet. To record one, with no model and no key: `{HOW_TO_RECORD}`")
        st.stop()
    return runs


def pick_run(label: str, runs: Sequence[Run], default: Run, key: str) -> Run:
    by_id = {run.id: run for run in runs}
    chosen = st.selectbox(label, list(by_id), list(by_id).index(default.id), key=key, persist_state="session")
    return by_id[chosen]


def describe(run: Run) -> None:
    safe.caption(about(run))
    show_notices(notices(run))


def show_notices(found: Iterable[Notice]) -> None:
    for notice in found:
        safe.callout(notice.text, AMBER if notice.is_warning else GREY)
