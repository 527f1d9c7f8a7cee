"""The ripple map of which figures move together, and the alert for figures outside their range."""

from collections.abc import Collection, Sequence

import streamlit as st

from evals.views.history import TRIAL_FILES, Breach, Edge, Metric, edges_table
from kit.views.words import BLUE, GREY, RED
from pages.parts.evaluation.tables import table
from pages.parts.shell import safe


def show_breach(breach: Breach) -> None:
    safe.callout("\n".join(f"Outside the expected range. {alert}" for alert in breach.alerts.values()), RED)
    with st.expander("Related figures, and what differed", expanded=True):
        table(breach.figures, "The figures outside their range, and their neighbours on the ripple map")
        safe.caption(breach.what_differed)
        safe.caption(breach.changed_files)


def show_map(edges: Sequence[Edge], outside: Collection[Metric]) -> None:
    st.subheader("Which figures move together")
    st.caption(
        "On this ripple map, an arrow leads from a figure to one that moves with it. A solid arrow is "
        "**measured**, and a dashed one is only **reasoned**. A red figure has left its expected range in "
        "the chosen series."
    )
    st.graphviz_chart(_graph(edges, outside), alt="The ripple map. The table below lists its arrows")
    table(edges_table(edges), "Each arrow of the ripple map, and how it is known")
    if any(edge.trial for edge in edges):
        st.caption(
            f"A trial is a free run of the rules reader on {TRIAL_FILES} sample payments that escalate, with "
            "one fault planted in what it read. The trials are run when the app first shows this map."
        )


def _graph(edges: Sequence[Edge], outside: Collection[Metric]) -> str:
    """In Graphviz's DOT language."""
    lines = [
        "graph [bgcolor=transparent, rankdir=LR, nodesep=0.2, ranksep=0.3]",
        f'node [shape=box, style=rounded, fontname=Helvetica, color="{GREY}", fontcolor="{GREY}"]',
        *(f'"{metric.label}" [color="{RED}", fontcolor="{RED}", penwidth=2.5]' for metric in outside),
    ]
    for edge in edges:
        look = f'color="{BLUE}"' if edge.evidence else f'color="{GREY}", style=dashed'
        lines.append(f'"{edge.cause.label}" -> "{edge.effect.label}" [{look}]')
    return f"digraph {{ {'; '.join(lines)} }}"
