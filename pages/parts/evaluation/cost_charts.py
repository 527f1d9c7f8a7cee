"""Charts of tokens and of what they might cost."""

from collections.abc import Mapping, Sequence

import altair as alt
import pandas as pd

from evals.views.cost import FileTokens, Projection
from kit.views.words import AMBER, BLUE
from pages.parts.evaluation.charts import bar_labels

_LOW, _EXTRA = "Lowest estimate", "Added by reasoning and peak hours"


def parts_chart(parts: Mapping[str, int]) -> alt.LayerChart:
    total = sum(parts.values()) or 1
    data = pd.DataFrame(
        {"Part": name, "Tokens": tokens, "label": f"{tokens:,} ({tokens / total:.0%})"}
        for name, tokens in parts.items()
    )
    base = alt.Chart(data).encode(
        alt.Y("Part:N", sort=None, title=None).axis(labelLimit=200),
        alt.X("Tokens:Q", axis=None).scale(domain=[0, max(parts.values()) * 2]),
        tooltip=["Part", "Tokens"],
    )
    layers = [base.mark_bar(color=BLUE, size=24), bar_labels(base, "label")]
    return alt.LayerChart(layer=layers, height=260, title="Where the tokens go")


def tokens_by_file_chart(files: Sequence[FileTokens]) -> alt.Chart:
    wide = pd.DataFrame(files, columns=["File", "Item blocks", "Input", "Output"])
    data = wide.melt(["File", "Item blocks"], var_name="Kind", value_name="Tokens")
    points = alt.Chart(data, height=260, title="Tokens a file, by its item blocks").mark_point(
        filled=True, size=55
    )
    chart: alt.Chart = points.encode(
        alt.X("Item blocks:O").axis(labelAngle=0),
        alt.Y("Tokens:Q", title=None),
        alt.Color("Kind:N", title=None).scale(domain=["Input", "Output"], range=[BLUE, AMBER]),
        alt.Shape("Kind:N", title=None),
        tooltip=["File", "Kind", "Tokens"],
    )
    return chart


def projection_chart(projections: Sequence[Projection]) -> alt.LayerChart:
    data = pd.DataFrame(
        {
            "Model": projection.rates.name,
            "Part": part,
            "from": float(start),
            "to": float(end),
            "A month": str(cost),
        }
        for projection in projections
        if (cost := projection.per_month)
        for part, start, end in ((_LOW, 0, cost.low), (_EXTRA, *cost))
    )
    base = alt.Chart(data).encode(
        alt.Y("Model:N", sort=None, title=None).axis(labelLimit=260),
        alt.X("to:Q", axis=None).scale(domain=[0, data["to"].max() * 1.3 or 1]),
        tooltip=["Model", "A month"],
    )
    part = alt.Color("Part:N", title=None).scale(domain=[_LOW, _EXTRA], range=[BLUE, AMBER])
    layers = [
        base.mark_bar(size=18).encode(part.legend(orient="bottom", labelLimit=260), x2="from:Q"),
        bar_labels(base.transform_filter(alt.datum.Part == _EXTRA), "A month"),
    ]
    return alt.LayerChart(layer=layers, height=alt.Step(30), title="Projected cost a month, in US dollars")
