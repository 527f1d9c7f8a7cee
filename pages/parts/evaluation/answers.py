"""Shows one file of a run: the miss in its source, gold beside the answer, and the raw reply."""

from collections.abc import Sequence

import streamlit as st

from evals.views.answers import Miss, Source, describe_miss, file_answers
from evals.views.graders import miss_row
from evals.views.runs import Run
from kit.views.words import GREY
from pages.parts.evaluation.tables import pick_row, table
from pages.parts.shell import safe


def show_misses(run: Run, misses: Sequence[Miss], alt: str) -> None:
    st.caption("Gold is the right answer. Click a row to open its case below.")
    miss = misses[pick_row([miss_row(miss) for miss in misses], alt, wrapped=("Item", "Gold", "Answer"))]
    with st.container(border=True):
        show_file(run, miss)


def show_file(run: Run, miss: Miss) -> None:
    file = file_answers(run, miss)
    safe.callout(describe_miss(miss), GREY)
    if file.note:
        st.text(file.note)
    source, values, reply = st.tabs(["Source", "Values", "Raw reply"])
    with source:
        _show_source(file.source)
    with values:
        table(file.values, "Gold's values beside the run's")
        if file.cells:
            table(file.cells, "Gold's cells beside the run's")
        if file.cells and "Grounding" in file.cells[0]:
            st.caption("Grounding checks each of a model's values against the file before it is used.")
    with reply:
        if file.raw_reply is None:
            st.caption("There is no raw reply: no model answered for this file.")
        else:
            st.code(file.raw_reply, language=None, wrap_lines=True, height=420)
        if file.problems:
            st.caption("What the reader reported")
            st.text("\n".join(file.problems))


def _show_source(source: Source) -> None:
    if source.picture:
        st.image(source.picture, alt="The document's first page, with the values that were read marked")
    if source.excerpt:
        safe.numbered_lines(source.excerpt)
    safe.caption(source.note)
    if source.text is not None:
        with st.expander("The whole file", expanded=not source.excerpt):
            st.code(source.text.rstrip(), language=None, line_numbers=True, wrap_lines=True, height=420)
