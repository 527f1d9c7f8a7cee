"""Makes one row for each record, with the values of its captions and continuation lines filled in."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

import numpy as np

from kit.domain.names import header_key, word_key
from kit.read.options import ReadOptions
from kit.read.tables.arrays import Ints, nearest_above
from kit.read.tables.column import Column
from kit.read.tables.detect import content
from kit.read.tables.detect.draft import Detected
from kit.read.tables.fields import AMOUNTS, DEDUCTIONS, JOB, LABELS, PAYEE, READ_IN, Field
from kit.read.tables.layout import Layout
from kit.read.tables.reshape.alignment import find_misaligned
from kit.read.tables.reshape.body import Body, RowValues
from kit.read.tables.reshape.lines import SheetLine, lines_at, obvious_records
from kit.read.tables.reshape.rows import RowRole, roles_of
from kit.read.tables.reshape.text_lines import classify_text_lines
from kit.read.tables.reshape.unlabelled import read_bare_captions, read_titles
from kit.read.tables.table import PrintedTotal, Table
from kit.text.dates import parse_date
from kit.text.tax_numbers import masked_hint, masked_text

_NUMBERS: set[Field] = {"application_ref", "subcontract", "item_ref", "payee_number", "project_number"}
# Masking one of these would make two payments, payees or jobs look like one.
_REFERENCES: set[Field] = {"application_ref", "item_ref", "payee_number", "project_number", "subcontract"}
_AS_WORK: dict[Field, Field] = {"reasons": "description"}
_AMOUNT_IN_TEXT = re.compile(r"\$? ?[\d,]{1,20}\.\d\d\b|\$ ?[\d,]{1,20}")
_MAY_HAVE_A_TAX_NUMBER = r"(?:\d.*){9}|[^ -~]"  # or what may be digits in another script
_RUNS_ON = re.compile(r"(?:[,&/-]|\b(?:and|for|of|on|need|no|w/e))$", re.IGNORECASE)


def reshape(found: Detected, options: ReadOptions) -> Table:
    layout, start = found.layout, found.header.body.start
    columns = {field: _column(found, header, field) for field, header in layout.columns.items()}
    for header, field in layout.further.items():
        columns[field] = columns[field].joined(_column(found, header, field), "; ")
    tracked = {header: _column(found, header) for header in layout.tracked_headers}
    body = _sort_rows(found, columns, list(tracked.values()), options)
    rows = np.flatnonzero(body.is_record)
    if not body.is_record.all():
        columns = {field: column.take(rows) for field, column in columns.items()}
        tracked = {header: column.take(rows) for header, column in tracked.items()}
    columns |= {field: columns[field].without_point_zero() for field in columns.keys() & _NUMBERS}
    if layout.own_firm and columns.keys() >= {"payee_name", "supplier"}:
        hirers = columns["payee_name"].without([layout.own_firm])
        columns["payee_name"] = hirers.filled_from(columns["supplier"])  # who is no supplier to itself
    totals = [_total(line, rows, start, columns) for line in sorted(body.totals, key=lambda line: line.at)]
    if _has_memos_below(body, columns):
        columns["description"] = columns.pop("reasons")
        layout = replace(
            layout, columns={_AS_WORK.get(name, name): at for name, at in layout.columns.items()}
        )
    continued = _add_lines(columns, rows, body)
    _repeat_names(found, columns, rows + start + 1, has_subtotals=len(totals) > 1)
    captioned = _add_captions(columns, rows, body.captions, READ_IN[layout.kind or "holds"])
    others = np.array([*continued, *captioned], np.int64).reshape(-1, 2) + np.array([0, start + 1])
    others = others[others[:, 1] > 0]
    if "reasons" in columns.keys() - layout.columns.keys():
        layout = replace(layout, possible_reasons=None)
    columns |= {field: _without_tax_numbers(columns[field]) for field in columns.keys() - _REFERENCES}
    tracked = {header: _without_tax_numbers(column, header) for header, column in tracked.items()}
    layout = replace(layout, captioned=frozenset(columns.keys() - layout.columns.keys()))
    return Table(
        layout=layout,
        columns=columns,
        tracked=tracked,
        lines=rows + start + 1,
        misaligned=find_misaligned(found, rows + start),
        hidden=np.isin(rows + start, list(found.sheet.hidden_rows)),
        listed_as=_listed_as(body, rows),
        coloured=_coloured(found),
        totals=totals,
        group_starts=np.searchsorted(rows, [caption.at for caption in body.captions]).tolist(),
        other_lines=(others[:, 0], others[:, 1]),
        legend=[*found.header.titles, *(line.texts for line in body.notes)],
        unread=list(_unread(found, layout, rows + start, options)),
        under=lambda header: _column(found, header).take(rows),
        options=options,
        remarks=found.remarks,
    )


def _sort_rows(
    found: Detected, columns: dict[Field, Column], tracked: Sequence[Column], options: ReadOptions
) -> Body:
    is_record = obvious_records(found, columns, tracked)
    lines: defaultdict[RowRole, list[SheetLine]] = defaultdict(list)
    in_doubt = lines_at(np.flatnonzero(~is_record), found, columns, tracked, options.words)
    for line, role in roles_of(in_doubt, found):
        lines[role].append(line)
    is_record[[line.at for line in lines["record"]]] = True
    texts = {line.at: line for line in lines["text"]}
    body = Body(found, options, columns, is_record, texts, lines["total"], lines["note"])
    classify_text_lines(body)
    read_bare_captions(body)
    read_titles(body)
    body.captions.sort(key=lambda caption: caption.at)
    found.remarks.on_lines(
        (found.header.body.start + line.at + 1 for line in body.stray),
        "warning",
        "skipped_row",
        "This row does not fit the columns, and was skipped as a caption. If it is a record, fill it in.",
    )
    return body


def _listed_as(body: Body, rows: Ints) -> Column:
    """A section runs to the next, or else to the next caption, unless captions stand within it."""
    captions = [caption.at for caption in body.captions if caption.at >= 0]
    is_outermost = not body.sections or any(at + 1 in captions for at in body.sections)
    starts = sorted([*body.sections.items(), *((at, "held") for at in captions if not is_outermost)])
    states = [body.found.layout.ended or "held", *(state for _, state in starts)]
    return Column.of_texts(states).take(np.searchsorted([at for at, _ in starts], rows))


def _column(found: Detected, header: str, field: Field | None = None) -> Column:
    body = found.header.body
    cells = found.sheet.columns[found.layout.headers.index(header)][body.start : body.stop]
    return Column.of(header, cells, "; " if field in ("reasons", "supplier") else " ").without_dittos()


def _unread(
    found: Detected, layout: Layout, rows: Ints, options: ReadOptions
) -> Iterator[tuple[int, Column]]:
    """Except the columns that a mapping says to ignore."""
    answered = options.mapping.columns_for(layout.headers)
    unused = {"", *layout.unused, layout.columns.get("description")}  # it gives no reason
    if not layout.has_payments:  # a memo that gives some rows' periods is still a memo
        unused.update(name for name in layout.columns.values() if options.words.is_remark(name))
    for at, header in enumerate(layout.headers):
        if header in unused and header_key(header) not in answered:
            yield at + 1, Column.of(header, found.sheet.columns[at].take(rows)).without_dittos()


def _has_memos_below(body: Body, columns: dict[Field, Column]) -> bool:
    """Whether lines such as "Notes: ..." give the reasons, and the column taken for them is of the work."""
    if "description" in columns or "reasons" not in columns or body.found.layout.memos_are_reasons:
        return False
    has_lines = any("reasons" in values and body.texts[at].is_labelled for at, values in body.additions)
    texts = columns["reasons"].texts
    return has_lines and not content.mostly(texts, lambda text: content.reads_as_a_reason(text, body.options))


def _add_lines(columns: dict[Field, Column], rows: Ints, body: Body) -> list[tuple[int, int]]:
    """Adds each line's text to the record above it, and gives the pairs of record and line."""
    records = (np.searchsorted(rows, [at for at, _ in body.additions]) - 1).tolist()
    added: defaultdict[Field, defaultdict[int, list[tuple[str, bool]]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for record, (at, values) in zip(records, body.additions, strict=True):
        for field, text in values.items():
            added[field][record].append((text, body.texts[at].is_labelled))
    for field, of_record in added.items():
        wraps = body.found.sheet.printed and field in columns
        column = columns.get(field) or Column.blanks(len(rows), LABELS[field].capitalize())
        texts = column.texts_at(np.arange(len(rows)))
        for record, more in of_record.items():
            pieces = [(texts[record], True), *more] if texts[record] else more
            texts[record] = (
                _earliest(pieces) if field == "hold_set_on" else _run_together(pieces, wraps=wraps)
            )
        columns[field] = Column.of_texts(texts, column.header)
    return [(record, at) for record, (at, _) in zip(records, body.additions, strict=True)]


def _run_together(pieces: Sequence[tuple[str, bool]], *, wraps: bool) -> str:
    """Joins (text, had a label) pieces: with a space if one continues the last, and otherwise "; "."""
    parts = [pieces[0][0]]
    for piece, is_labelled in pieces[1:]:
        runs_on = wraps or not piece[0].isupper() or _RUNS_ON.search(parts[-1][-10:])
        parts += [" " if runs_on and not is_labelled else "; ", piece]
    return "".join(parts)


def _earliest(pieces: Sequence[tuple[str, bool]]) -> str:
    """The earliest of several hold dates. A text that is not a date wins, so that it is reported."""
    return min((text for text, _ in pieces), key=lambda text: parse_date(text).read("mdy") or date.min)


def _add_captions(
    columns: dict[Field, Column], rows: Ints, captions: Sequence[RowValues], fields: Sequence[Field]
) -> list[tuple[int, int]]:
    """Fills each record's blanks from the captions in force, and gives the pairs of record and caption."""
    if not captions:
        return []
    in_force = _in_force(captions)
    under = np.searchsorted([caption.at for caption in captions], rows)
    given = {field for caption in captions for field in caption.values}
    for field in (field for field in fields if field in given):
        texts = [state[field][0] if field in state else "" for state in in_force]
        of_captions = Column.of_texts(texts, LABELS[field].capitalize()).take(under)
        columns[field] = columns[field].filled_from(of_captions) if field in columns else of_captions
    if "project" not in columns and "project_number" in columns:
        columns["project"] = columns.pop("project_number")
    lines = [{at for _, at in state.values()} for state in in_force]
    return [(record, at) for record, state in enumerate(under.tolist()) for at in lines[state]]


def _in_force(captions: Sequence[RowValues]) -> list[dict[Field, tuple[str, int]]]:
    """The captions that apply at the start and after each caption, as each field's (text, position).

    A new outer caption, such as the next job, ends the captions nested under the previous one.
    """
    states: list[dict[Field, tuple[str, int]]] = [{}]
    for at, values in captions:
        state = states[-1]
        ended = [
            state[field][1] for field, text in values.items() if field in state and state[field][0] != text
        ]
        if ended:
            state = {field: said for field, said in state.items() if said[1] < min(ended)}
        states.append({field: (text, at) for field, text in values.items()} | state)
    return states


def _repeat_names(found: Detected, columns: dict[Field, Column], lines: Ints, *, has_subtotals: bool) -> None:
    """Fills in the payee or job that a grouped report prints only on the first row of its group."""
    layout = found.layout
    place = {field: layout.headers.index(header) for field, header in layout.columns.items()}
    inner = place.get("application_ref", place.get("payee_name", 0))
    outer = [[name for name in names if place.get(name, inner) < inner] for names in (PAYEE, JOB)]
    references = columns.get("application_ref")
    starts = np.zeros(len(lines), bool)  # of the groups further out
    for names in sorted(filter(None, outer), key=lambda names: place[names[0]]):
        named = ~np.all([columns[name].blank for name in names], axis=0)
        left_out = ~named if references is None else ~named & ~references.blank
        if not left_out.any() or not named[0]:
            continue
        keys = columns[names[0]].keys(word_key)[named]
        is_grouped = not ((keys[1:] == keys[:-1]) & ~starts[named][1:]).any()
        is_sure = has_subtotals or left_out.sum() > 1
        if is_grouped and (is_sure or names[0] in PAYEE):
            columns |= {name: columns[name].take(nearest_above(named)) for name in names}
            starts |= named
            message = "This row names no payee, so it was given the one above. Fill it in if that is wrong."
            found.remarks.on_lines(lines[left_out & (not is_sure)], "warning", "assumed_payee", message)


def _total(line: SheetLine, rows: Ints, start: int, columns: dict[Field, Column]) -> PrintedTotal:
    amounts = line.amounts
    in_label = _AMOUNT_IN_TEXT.findall(" ".join(text for text in line.texts if "total" in text.lower()))
    if not amounts and len(in_label) == 1 and columns.keys().isdisjoint(DEDUCTIONS):
        amounts = dict.fromkeys(AMOUNTS, in_label[0])
    return PrintedTotal(line.at + start + 1, int(np.searchsorted(rows, line.at)), amounts)


def _coloured(found: Detected) -> dict[str, list[int]]:
    lines: defaultdict[str, list[int]] = defaultdict(list)
    for row, column in found.sheet.coloured if found.layout.tracked else ():
        if column < len(found.layout.headers):
            lines[found.layout.headers[column]].append(row + 1)
    return lines


def _without_tax_numbers(column: Column, header: str = "") -> Column:
    """People type them into memos, and into a tracker's column for the W-9."""
    is_for_the_number = re.search(r"(?i)w-?9|tax|\b(?:f?ein|ssn|tin)\b", header)
    mask = masked_hint if is_for_the_number else masked_text
    masked = {text: mask(text) for text in column.matching(_MAY_HAVE_A_TAX_NUMBER)}
    return column.rewritten(lambda text: masked.get(text, text)) if masked else column
