"""The sections and controls of the Cost page."""

from collections.abc import Mapping
from decimal import Decimal

import streamlit as st

from evals.views import cost
from evals.views.cost import OwnRates, Scenario, TokenSource
from evals.views.runs import Run
from kit.views.words import BLUE
from pages.parts.evaluation.cost_charts import parts_chart, tokens_by_file_chart
from pages.parts.evaluation.tables import table
from pages.parts.evaluation.worth import widget_args
from pages.parts.shell import safe


def choose_source(sources: Mapping[str, TokenSource]) -> TokenSource:
    names = {key: source.profile.name for key, source in sources.items()}
    return sources[
        st.selectbox("Tokens from", list(names), format_func=names.__getitem__, **widget_args("source"))
    ]


def show_measured_tokens(run: Run) -> None:
    st.subheader("The tokens that it used")
    summary = cost.measured_tokens(run)
    safe.facts(summary.counts)
    left, right = st.columns(2)
    left.altair_chart(parts_chart(cost.tokens_by_part(run)), alt="The run's tokens, by part of the call")
    files = cost.tokens_by_file(run)
    if any(file.item_blocks for file in files):
        right.altair_chart(tokens_by_file_chart(files), alt="Tokens a file against its item blocks")
    else:
        with right:
            table(cost.tokens_by_task(run), "Files sent and tokens used, by task")
    safe.caption(summary.note)


def show_published_tokens() -> None:
    summary = cost.published_tokens()
    safe.callout(summary.note, BLUE)
    safe.facts(summary.counts)


def choose_models() -> list[str]:
    return st.multiselect(
        "Models",
        cost.SUGGESTED,
        cost.SUGGESTED,
        accept_new_options=True,
        help="Type any other as provider/model, such as openai/gpt-5.4-mini.",
        **widget_args("models"),
    )


def choose_own_rates() -> OwnRates | None:
    with st.expander("Your own rates"):
        st.caption("US dollars a million tokens, after any discount. Input and output are both needed.")
        labels = ("Input", "Output", "Cached input")
        given = [
            column.number_input(label, 0.0, 100_000.0, None, step=0.05, format="%g", **widget_args(label))
            for column, label in zip(st.columns(3), labels, strict=True)
        ]
    sent, output, cached = (None if rate is None else Decimal(str(rate)) for rate in given)
    return None if sent is None or output is None else OwnRates(sent, output, cached)


def choose_scenario(source: TokenSource, files: int) -> Scenario:
    profile, run = source
    share, discounts = st.columns(2, gap="medium")
    percent = share.slider(
        "Share that need a model",
        0.0,
        100.0,
        float(profile.percent_sent),
        step=0.5,
        format="%.1f%%",
        help="With --reader auto, only the files that the rules reader cannot read are sent.",
        **widget_args(f"share-{source.key}"),  # each run starts at the share that it sent
    )
    if run:
        share.caption(cost.files_sent(run))
    had_hits = any(call.cached_tokens for call in profile.calls)
    measured_cache = not had_hits or discounts.toggle(
        "Count the run's cache hits",
        Scenario.measured_cache,
        help="Prices them at the cached rate. Another provider may cache less.",
        **widget_args("measured-cache"),
    )
    fixed_part = (
        "This needs a run that was recorded with --count-prefix."
        if profile.prefix_tokens is None
        else f"The fixed part is {profile.prefix_tokens:,} tokens."
    )
    caching = discounts.toggle(
        "Cache the instructions",
        disabled=profile.prefix_tokens is None,
        help=f"{fixed_part} Caching is a best case: many providers cache nothing under 1,024 tokens.",
        **widget_args("caching"),
    )
    batch = discounts.toggle(
        "Batch rates",
        help="For a provider's batch service, which hold-reason does not call.",
        **widget_args("batch"),
    )
    return Scenario(files, percent, caching, batch, measured_cache)
