"""A payment's source, with the lines that decided it highlighted."""

from itertools import groupby

import streamlit as st

from kit.views.case import SourceLine
from pages.parts.shell import safe


def source_view(lines: list[SourceLine]) -> None:
    st.caption("Highlighted lines decided the verdict.")
    for source, its_lines in groupby(lines, lambda line: line.source):
        safe.caption(source)
        safe.numbered_lines((one.number, one.text, one.deciding) for one in its_lines if one.text.strip())
