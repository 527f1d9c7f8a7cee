"""Each evaluation figure over time, against the range that earlier runs predict."""

import streamlit as st

from evals.views import history
from evals.views.runs import shortfalls
from kit.domain.formatting import DASH
from kit.views.words import BLUE
from pages.parts.evaluation.charts import history_chart
from pages.parts.evaluation.ripple import show_breach, show_map
from pages.parts.evaluation.runs import describe, recorded_runs, show_notices
from pages.parts.evaluation.tables import Shaded, table
from pages.parts.shell import safe
from pages.parts.shell.frame import frame

frame("History")
runs = recorded_runs()
every_series = history.series_by_name(runs)
not_whole = [notice for run in runs for notice in shortfalls(run)]
if not every_series:
    show_notices(not_whole)
    st.info("No run has finished yet, so there is nothing to chart.")
    st.stop()
metrics = {metric.label: metric for metric in history.METRICS}

safe.callout(history.headline(runs, every_series), BLUE)
names = list(every_series)
left, right = st.columns([2, 1])
series = every_series[left.selectbox("Series", names, names.index(history.default_series(every_series)))]
accuracy = metrics[
    right.selectbox("Accuracy by", [metric.label for metric in history.accuracy_metrics(series)])
]
for column, metric in zip([*st.columns(2), *st.columns(2)], (accuracy, *history.USAGE_METRICS), strict=True):
    if points := series.of(metric):
        column.altair_chart(history_chart(metric, points), alt=f"{metric.label}, by run")
    else:
        column.caption(f"{metric.label}: not measured in this series.")
st.caption("A grey band is the range expected from earlier passes. A red triangle is a value outside it.")
describe(series.runs[-1])

stable = history.stability(series.runs)
counts = st.columns(3)
counts[0].metric("Passes over the files", series.passes, border=True)
counts[1].metric("Figures out of range", len(series.alerts) if series.passes > 2 else DASH, border=True)
counts[2].metric(
    "Same answer each time",
    str(stable),
    border=True,
    help=f"Files that got the same answer in every pass. 95% interval: {history.describe_interval(stable)}",
)
if series.passes == 1:
    st.info("One run shows no trend. Two runs give an expected range, and a third is checked against it.")

st.caption(
    "A series is a set of finished runs with the same files, right answers (gold), policy, prompt, graders, "
    "reader, model and settings. Each pass over the files is checked against the range that earlier passes "
    "lead you to expect."
)
with st.expander("What this series' runs share"):
    table(history.guards_table(series.runs[-1]), "What the runs share")

found = [breach for one in every_series.values() for breach in history.breaches(one)]
if found or not_whole:
    st.subheader("Runs to look into")
show_notices(not_whole)
for breach in found:
    show_breach(breach)

show_map(history.edges_of(series.runs[0].tasks), {point.metric for point in series.points if point.alert})

st.subheader("Every run")
metric = metrics[st.selectbox("Metric", list(metrics), width=320)]
measured = [(name, point.measurement) for name, series in every_series.items() for point in series.of(metric)]
if measured:
    full = 1 if metric.kind == "rate" else max(one.value for _, one in measured) or 1
    bars = [
        {
            "Series": name,
            "Pass": one.name,
            metric.label: Shaded(metric.show(one.value), BLUE, one.value / full),
        }
        for name, one in measured
    ]
    table(bars, f"{metric.label} of every pass, by series")
else:
    st.caption("No run measured this.")
table(history.runs_table(every_series), "Every finished run")
