"""Classes and regimes that the sources name and the policy lacks."""

from collections.abc import Iterable, Iterator

import pandas as pd

from kit.domain.columns import values_at
from kit.domain.masks import marked
from kit.domain.names import name_key
from kit.domain.plain_values import python_rows
from kit.domain.problems import Problem, quoted
from kit.policy import Policy


def policy_gaps(
    payments: pd.DataFrame, items: pd.DataFrame, needed: pd.DataFrame, citations: pd.DataFrame, policy: Policy
) -> Iterator[Problem]:
    """One problem for each source and name: an error where a cited row may need it, and else a warning."""
    if len(rows := _lacking(payments, "verification_regime", policy.regime_names())):
        rows = rows.assign(needed=marked(citations["payment"], len(payments))[rows.index], id=payments["id"])
        yield from _problems(rows, "project type", "unknown_regime", map(policy.regime_label, policy.regimes))
    if len(rows := _lacking(items[~items["is_paperwork"]], "item_class", policy.class_names())):
        rows = rows.assign(needed=marked(citations["item"].dropna(), len(items))[rows.index])
        rows = rows.join(
            values_at(payments["id"], needed["payment"]).set_axis(needed["item"]).rename("id"), how="inner"
        )
        yield from _problems(
            rows, "requirement", "unknown_requirement", map(policy.class_label, policy.classes)
        )


def _lacking(frame: pd.DataFrame, column: str, known: dict[str, str]) -> pd.DataFrame:
    lacking = [name for name in frame[column].cat.categories if name_key(name) not in known]
    if not lacking:
        return pd.DataFrame()
    rows = frame[frame[column].isin(lacking)]
    return rows[["source"]].assign(name=rows[column], line=rows[f"{column}_line"].fillna(rows["line"]))


def _problems(rows: pd.DataFrame, kind: str, code: str, known: Iterable[str]) -> Iterator[Problem]:
    names = ", ".join(known)
    for _, alike in rows.groupby(["source", "name"], observed=True, sort=False):
        (first,) = python_rows(alike.head(1))
        others = alike.index.nunique() - 1
        more = f" (here and {others:,} more)" if others else ""
        yield Problem(
            first["source"],
            first["line"],
            "error" if alike["needed"].any() else "warning",
            f"The policy has no {kind} {quoted(first['name'])}{more}, so how often to re-check is not "
            f"known. Add it to the policy, by itself or as another name for one of: {names}.",
            code,
            payments=tuple(alike["id"].unique().tolist()),
        )
