"""Spells out a report's status or hold codes, where the sheet has a key to them."""

from dataclasses import replace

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
from kit.read.vocabulary import status_key

_ROWS = 30  # searched for the key at the foot, and for the codes at the top
_MAY_HAVE_CODES = (None, "payment_state", "flag_status", "on_hold", "hold_code")


def with_codes_spelt_out(sheet: Sheet, header: Header, options: ReadOptions) -> Sheet:
    fields, body = fields_in(header.names, options), header.body
    if "application_ref" not in fields:
        return sheet
    last = enumerate(tidy_rows(sheet, body[-_ROWS:].start, body.stop), body[-_ROWS:].start)
    short = {at: _code_first(row, options) for at, row in last if filled(row) <= 2}
    foot = {at: row for at, row in short.items() if pairs_in([row])}
    key = dict(pairs_in([*header.titles, *foot.values()]))
    rows = [row for row in tidy_rows(sheet, body.start, body[:_ROWS].stop) if key and filled(row) > 3]
    spelt_out = {}
    for at in (at for at, field in enumerate(fields) if field in _MAY_HAVE_CODES):
        codes = {row[at] for row in rows} - {"", *(row[at] for row in header.rows)}
        is_of_holds = fields[at] == "hold_code" or any(content.says_held(key.get(code, "")) for code in codes)
        is_named = fields[at] or not all(map(str.isdecimal, codes))  # any column may count 1, 2, 3
        if codes and is_of_holds and is_named and codes <= key.keys():
            place = pc.index_in(pc.utf8_trim_whitespace(sheet.columns[at]), pa.array([*key]))
            spelt_out[at] = pc.coalesce(pc.take(pa.array([*key.values()]), place), sheet.columns[at])
    is_of_states = (
        sum(len(code) < 3 and content.says_held(meaning) for code, meaning in pairs_in(foot.values())) > 1
    )
    if not spelt_out and not is_of_states:
        return sheet
    is_key = np.isin(np.arange(len(sheet)), [*foot])  # its rows are no payments
    columns = [pc.if_else(is_key, "", spelt_out.get(at, cells)) for at, cells in enumerate(sheet.columns)]
    return replace(sheet, columns=columns)


def _code_first(row: Row, options: ReadOptions) -> Row:
    """A key may give the meaning before its code."""
    cells = [cell for cell in row if cell]
    words = options.words
    is_turned = (
        len(cells) == 2
        and len(cells[1]) < 5 <= len(cells[0])
        and (
            status_key(cells[0]) in {*words.table_states, *words.unpaid_states}
            or content.says_held(cells[0])
            or content.is_reason(cells[0], options)
        )
    )
    return cells[::-1] if is_turned else cells
