"""Spells out a report's status or hold codes, where the sheet has a key to them."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kit.formats.sheet import Sheet
from kit.read.options import ReadOptions
from kit.read.tables.cells import pairs_in
from kit.read.tables.detect import content
from kit.read.tables.detect.header_rows import fields_in
from kit.read.tables.detect.headers import Header
from kit.read.tables.grid import Row, filled, tidy_rows

_ROWS = 30  # searched for the key at the foot, and for the codes at the top
_MAY_HAVE_CODES = (None, "payment_state", "flag_status", "on_hold", "hold_code")


def with_codes_spelt_out(sheet: Sheet, header: Header, options: ReadOptions) -> Sheet:
    fields, body = fields_in(header.names, options), header.body
    if "application_ref" not in fields:
        return sheet
    last = dict(enumerate(tidy_rows(sheet, body[-_ROWS:].start, body.stop), body[-_ROWS:].start))
    below = dict(takewhile(lambda one: not any(map(_is_a_figure, one[1])), reversed(last.items())))
    foot = {at: row for at, row in last.items() if filled(row) <= 2 and pairs_in([row])}
    listed = dict(pairs_in([*header.titles, *foot.values()]))
    if not listed and not any(map(any, below.values())):
        return sheet
    first = enumerate(tidy_rows(sheet, body.start, body[:_ROWS].stop), body.start)
    rows = [row for at, row in first if filled(row) > 3 and at not in below]
    spelt_out, key_rows = {}, {*foot}
    for at in (at for at, field in enumerate(fields) if field in _MAY_HAVE_CODES):
        codes = {row[at] for row in rows} - {"", *(row[at] for row in header.rows)}
        tabled = _key_to(codes, at, list(below.values()))
        key = listed | tabled
        is_of_holds = fields[at] == "hold_code" or any(content.says_held(key.get(code, "")) for code in codes)
        is_named = fields[at] or not all(map(str.isdecimal, codes))  # any column may count 1, 2, 3
        if codes and is_of_holds and is_named and codes <= key.keys():
            place = pc.index_in(pc.utf8_trim_whitespace(sheet.columns[at]), pa.array([*key]))
            spelt_out[at] = pc.coalesce(pc.take(pa.array([*key.values()]), place), sheet.columns[at])
            key_rows |= {at for at, row in below.items() if any({*pair} <= {*row} for pair in tabled.items())}
    if not spelt_out:
        return sheet
    is_key = np.isin(np.arange(len(sheet)), [*key_rows])  # its rows are no payments
    columns = [pc.if_else(is_key, "", spelt_out.get(at, cells)) for at, cells in enumerate(sheet.columns)]
    return replace(sheet, columns=columns)


def _key_to(codes: set[str], own_column: int, rows: Sequence[Row]) -> dict[str, str]:
    """From rows that have all these codes in one column. A code's meaning is its row's longest cell."""
    for at in range(len(rows[0]) if rows and codes and max(map(len, codes)) < 5 else 0):
        keyed = [row for row in rows if row[at] and filled(row) > 1]
        may_be_payments = at == own_column and any(filled(row) > 2 for row in keyed)
        if codes <= {row[at] for row in keyed} and not may_be_payments:
            return {row[at]: max((*row[:at], *row[at + 1 :]), key=len) for row in keyed}
    return {}


def _is_a_figure(cell: str) -> bool:
    """A payment has an amount, a date or a reference, where a key has no more than a digit or two."""
    return sum(map(str.isdigit, cell)) > 2 and not content.is_worded(cell)
