"""What a waiver log's row says about its draw: the amount, the period, and whether it is paid or final."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from kit.read.tables.arrays import Mask, stated
from kit.read.tables.column import Column
from kit.read.tables.fields import AMOUNTS, Field
from kit.read.tables.names import WAIVER, is_a
from kit.read.tables.parse import values
from kit.read.tables.parse.amounts import net_cents
from kit.read.tables.table import Table
from kit.read.vocabulary import status_key
from kit.text.dates import parse_date
from kit.text.periods import PERIOD

ON_THE_WAIVER = re.compile(r"(?i)(?=.*(?:waive|releas))(?=.*(?:amount|amt|\$))")
_FINAL = r"\b(final|retention|retainage|ret|retn)\b"
_NOT_FINAL = r"\b(less|net of|after) ret|% ?ret|final (grad|clean|coat|paint|inspect)"
_UNPAID = re.compile(r"(?i)unpaid|not|hold|held|pending|open|tbd|void|sched")
_PROGRESS = re.compile(r"(?i)\b(?:progress|partial|interim)\b")
_AS_FINAL = {"conditional": "conditional_final", "unconditional": "unconditional_final", None: "final"}
_NAMING: tuple[Field, ...] = ("draw_number", "application_ref", "description", "pay_type", "period")


def draw_cents(table: Table) -> pd.arrays.IntegerArray:
    """With no amount for the draw, the one on its waiver stands in."""
    waived = next((one for _, one in table.unread if ON_THE_WAIVER.search(one.header)), None)
    if waived and not table.having(*AMOUNTS):
        table = replace(table, columns=table.columns | {"amount_due": waived})
    cents = net_cents(table)
    return pd.arrays.IntegerArray(cents, ~stated(cents))


def draw_periods(table: Table) -> Column:
    """Each row's period: from its own column, else its description, else the month of its invoice."""

    def month_named(text: str) -> str:
        return found[0] if (found := PERIOD.search(text)) and found[0][0].isalpha() else ""

    def month_of(text: str) -> str:
        return f"{day:%Y-%m}" if (day := parse_date(text).read(table.date_order)) else ""

    periods = values.read_periods(table)
    periods = periods.without(periods.matching(_FINAL))
    for name in table.having("description", "draw_number"):
        periods = periods.filled_from(values.read_names(table, name).rewritten(month_named))
    if "invoice_date" not in table or table.columns["invoice_date"].header.lower() == "date":
        return periods  # it may be the day of the payment
    return periods.filled_from(values.read_names(table, "invoice_date").rewritten(month_of))


def with_final_waivers(table: Table, items: pd.DataFrame) -> pd.DataFrame:
    """Only a final draw's row can owe a final waiver, and there every waiver is a final one."""
    known = table.options.requirements
    found = {name: known.find(name) for name in items["requirement"].unique()}
    parts = {name: one.part for name, one in found.items() if one and is_a(name, WAIVER, table.options)}
    if not set(parts.values()).isdisjoint(_AS_FINAL.values()):  # the log tells the two kinds apart
        for one in table.layout.tracked:
            if _PROGRESS.search(" ".join(one.columns.values())):
                parts.pop(one.requirement, None)
    own_part = items["requirement"].map(parts)
    final_part = items["requirement"].map({name: _AS_FINAL.get(part, part) for name, part in parts.items()})
    is_final = final_part.isin(_AS_FINAL.values()) & _is_final(table)[items["row"]]
    others = items[~is_final & ~(own_part.isin(_AS_FINAL.values()) & items["blank"])]
    finals = items.assign(requirement=final_part)[is_final].sort_values("blank", kind="stable")
    # The row may use either its plain columns or its final ones, and leave the others blank.
    is_generic, is_in = finals["requirement"] == "final", ~finals["blank"]
    is_spare = (
        finals.duplicated(["row", "requirement"])
        | finals["row"].isin(finals["row"][is_generic & is_in])
        | (is_generic & finals["row"].isin(finals["row"][~is_generic]))
    )
    return pd.concat([others, finals[is_in | ~is_spare]]).sort_index()


def _is_final(table: Table) -> Mask:
    is_final = np.zeros(len(table), bool)
    for column in (values.read_names(table, name) for name in _NAMING):
        is_final |= column.matches(_FINAL) & ~column.matches(_NOT_FINAL)
    if "pay_type" in table and "final" in table.columns["pay_type"].header.lower():
        is_final |= values.are_yes(table, "pay_type")
    return is_final


def are_unpaid(table: Table) -> Mask:
    if "paid_on" in table:
        return ~are_paid(table)
    if "amount_paid" in table:
        return ~table.columns["amount_paid"].matches("[1-9]")
    return np.zeros(len(table), bool)


def are_paid(table: Table, column: Column | None = None) -> Mask:
    """The rows with a paid date, a check number or a yes."""
    words = table.options.words

    def says_paid(text: str) -> bool:
        return not (
            words.is_absent(text) or _UNPAID.search(text) or words.answers.get(status_key(text)) == "no"
        )

    column = column or values.read_names(table, "paid_on")
    return column.where(lambda cells: any(map(says_paid, cells.split("; "))))
