"""The requirement, period and supplier of each row of a compliance list."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from kit.read.options import ReadOptions
from kit.read.tables.arrays import Mask
from kit.read.tables.column import Column
from kit.read.tables.detect import content
from kit.read.tables.fields import Field
from kit.read.tables.names import LOWER_TIER, WAIVER, RequirementName, is_a, name_in
from kit.read.tables.parse import values
from kit.read.tables.parse.draws import are_unpaid, draw_cents, draw_periods
from kit.read.tables.parse.suppliers import read_suppliers
from kit.read.tables.table import Table


def names_of_rows(table: Table) -> list[RequirementName]:
    """What each row is about."""
    rows = np.arange(len(table))
    cells = [
        values.read_names(table, field).texts_at(rows) for field in ("item_class", "description", "item_type")
    ]
    triples = list(zip(*cells, strict=True))
    chosen = {triple: _most_specific(triple, table.options) for triple in set(triples)}
    return [chosen[triple] for triple in triples]


def with_end_dates_sorted(table: Table, names: Sequence[RequirementName]) -> Table:
    """A list's one "End Date" or "Thru Date" is a policy's expiry, and a waiver's or a payroll's period."""
    known, found = table.options.requirements, [name.requirement for name in names]
    is_periodic = np.array([one is not None and known.is_periodic(one.item_class) for one in found], bool)
    if (memos := table.columns.get("period")) and table.options.words.is_remark(memos.header):
        periods = memos.only(memos.where(content.is_a_period) & is_periodic)
        return replace(table, columns=table.columns | {"period": periods})
    ends = [table.columns[field] for field in ("expires_on", "period") if field in table]
    if len(ends) != 1 or "exp" in ends[0].header.lower():
        return table
    column = ends[0]
    if "period" in table:
        is_dated = column.where(content.is_date)
        expires = np.array([one is not None and known.expires(one) for one in found], bool) & is_dated
    else:
        expires = ~is_periodic
    sorted_out: dict[Field, Mask] = {"expires_on": expires, "period": ~expires}
    columns = {field: column.only(rows) for field, rows in sorted_out.items() if field in table or rows.any()}
    return replace(table, columns=table.columns | columns)


def read_requirements(table: Table, names: Sequence[RequirementName]) -> dict[str, Any]:
    """These columns of the items, for each row."""
    options = table.options
    lower_tier = options.requirements.find(LOWER_TIER)
    beside = [
        name.aside
        if name.requirement
        and (
            name.requirement == lower_tier
            or (is_a(name.text, WAIVER, options) and content.is_a_firm(name.aside))
        )
        else ""
        for name in names
    ]
    suppliers = read_suppliers(table).filled_from(Column.of_texts(beside))
    texts = Column.of_texts([name.text for name in names])
    is_waiver = texts.where(lambda text: is_a(text, WAIVER, options))
    requirements = texts.strings().mask(is_waiver & ~suppliers.blank, LOWER_TIER).mask(table.misaligned)
    named = values.periods_in(table, Column.of_texts([name.period or "" for name in names]))
    # An invoice's month is the period of a waiver, and not of the insurance that is listed beside it.
    periods = values.read_periods(table).filled_from(named).strings()
    return {
        "draw_cents": pd.Series(draw_cents(table)).where(is_waiver).array,  # elsewhere it is a limit
        "unpaid": are_unpaid(table) & is_waiver,
        "requirement": pd.Categorical(requirements),
        "period": pd.Categorical(periods.fillna(draw_periods(table).strings().where(is_waiver))),
        "supplier": suppliers.categorical(),
        "joint_check": values.are_yes(table, "joint_check") & ~suppliers.blank,
    }


def _most_specific(cells: tuple[str, ...], options: ReadOptions) -> RequirementName:
    """What a row is about. What the policy lacks keeps the office's words, for choice its description."""
    own, described, of_type = (name_in(text, options) for text in cells)
    period = described.period or own.period
    together = name_in(f"{own.text} {described.text}", options)  # "Conditional", beside "Final"
    is_new = together.requirement not in (own.requirement, described.requirement)
    known = [name for name in (*[together] * is_new, described, own) if name.requirement]
    if own.requirement and described.requirement and not is_a(own.text, described.text, options):
        known = [
            described if content.are_codes(cells[:1]) and not options.requirements.exactly(cells[0]) else own
        ]
    best = next(
        (name for name in known if name.requirement and name.requirement.part), next(iter(known), None)
    )
    if best is None:
        is_narrow = of_type.requirement and (
            of_type.requirement.part or options.requirements.is_periodic(of_type.requirement.item_class)
        )
        best = of_type if is_narrow else next((name for name in (described, own) if name.text), of_type)
    elif (
        of_type.requirement
        and of_type.requirement.part
        and best.requirement
        and not best.requirement.part
        and is_a(best.text, of_type.text, options)
    ):
        best = of_type
    if best.requirement and not options.requirements.is_periodic(best.requirement.item_class):
        period = None
    aside = described.aside or own.aside or ("" if described.requirement else described.text)
    return best._replace(period=period, aside=aside)
