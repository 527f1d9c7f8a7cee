"""Whether a model pays, the projected monthly cost for each model, and the tokens that a run used."""

import streamlit as st

from evals.views.compare import against_the_default
from evals.views.cost import monthly_projections, projection_note, projections_table, token_sources
from evals.views.runs import shortfalls
from pages.parts.evaluation import cost, worth
from pages.parts.evaluation.cost_charts import projection_chart
from pages.parts.evaluation.runs import describe, recorded_runs, show_notices
from pages.parts.evaluation.tables import table
from pages.parts.shell.frame import frame

frame("Cost")
runs = recorded_runs(required=False)
sources = token_sources(runs)
if not any(source.run for source in sources.values()):
    st.info("No run has counted tokens yet. To record one: `python -m evals.run --run-id ID --reader model`")

answer = st.container()
stakes = worth.choose_stakes()
left, right = st.columns(2)
with left:
    source = cost.choose_source(sources)
profile, run = source
if run:
    with right:
        rates = worth.choose_rates()
    describe(run)
show_notices(notice for other in runs if other.id not in sources for notice in shortfalls(other))

st.subheader("The same tokens, at other models' rates")
st.caption(
    "The default reader costs nothing. Tokens are measured; dollars are those tokens times a rate card."
)
models = cost.choose_models()
own_rates = cost.choose_own_rates()
scenario = cost.choose_scenario(source, stakes.files_a_month)
projections = monthly_projections(profile, models, own_rates, scenario)
if any(projection.per_month for projection in projections):
    st.altair_chart(projection_chart(projections), alt="Projected cost a month, by model")
if projections:
    table(projections_table(projections, scenario), "Projected cost by model")
else:
    st.info("Choose a model, or give your own rates.")
st.caption(projection_note())

if run:
    comparison = against_the_default(run, runs)
    with answer:
        worth.show_worth(run, comparison, rates or own_rates, stakes)
    worth.show_corrections(comparison, rates or own_rates)
    cost.show_measured_tokens(run)
else:
    with answer:
        cost.show_published_tokens()
