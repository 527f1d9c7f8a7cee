"""The tokens that a run used, and the projected monthly cost for each model."""

import streamlit as st

from evals.views.cost import monthly_projections, projection_note, projections_table, token_sources
from pages.parts.evaluation import cost
from pages.parts.evaluation.cost_charts import projection_chart
from pages.parts.evaluation.runs import recorded_runs
from pages.parts.evaluation.tables import table
from pages.parts.shell.frame import frame

frame("Cost")
st.caption(
    "The rules reader costs nothing; only a file that is sent to a model uses tokens. Tokens here are "
    "measured. Dollars are a projection: those tokens times a rate card."
)

runs = recorded_runs(required=False)
sources = token_sources(runs)
if not any(source.run for source in sources.values()):
    st.info("No run has counted tokens yet. To record one: `python -m evals.run --run-id ID --reader model`")
source = cost.choose_source(sources)
profile, run = source
if run:
    cost.show_measured_tokens(run)
else:
    cost.show_published_tokens()

st.subheader("Projected cost a month")
models = cost.choose_models()
own_rates = cost.choose_own_rates()
scenario = cost.choose_scenario(source)
projections = monthly_projections(profile, models, own_rates, scenario)
if any(projection.per_month for projection in projections):
    st.altair_chart(projection_chart(projections), alt="Projected cost a month, by model")
if projections:
    table(projections_table(projections, scenario), "Projected cost by model")
else:
    st.info("Choose a model, or give your own rates.")
st.caption(projection_note())

if run:
    cost.show_value_for_money(run, runs, own_rates)
