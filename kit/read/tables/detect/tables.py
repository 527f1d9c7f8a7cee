"""Detects every table on a set of sheets, with its kind and its columns."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from kit.domain.facts import TableKind
from kit.domain.problems import quoted
from kit.formats.sheet import Sheet
from kit.read.mapping import Kind
from kit.read.options import ReadOptions
from kit.read.tables.detect import content, transposed
from kit.read.tables.detect.codes import with_codes_spelt_out
from kit.read.tables.detect.draft import Detected, DraftTable
from kit.read.tables.detect.headers import find_headers
from kit.read.tables.detect.headings import read_heading, requirement_in
from kit.read.tables.detect.inferred import Known
from kit.read.tables.detect.kinds import kinds_of, lacking_as, nearest_kind
from kit.read.tables.fields import AMOUNTS, HOLD_SIGNS, JOB, KIND_LABELS, LABELS, PAYEE, WIDE, Field
from kit.read.tables.reshape.captions import values_of

SIDE_LOG = "sheet_unread.side_log"
_SIDE_TAB = re.compile(
    r"(?i)(?:.* - |\w{2,8} )?(?:back ?charges?|chargebacks?|disputes|liens|garnishments?|levies"
    r"|stop notices?|commitments\b.*|submittals|rfis|ncrs|incidents|change orders)(?: log| list)?"
)
_TAB_OF_CHECKS = re.compile(r"(?i)\b(?:che(?:ck|que) register|(?:manual|hand) (?:che(?:ck|que)s|payments))\b")
_TAB_OF_NOTES = re.compile(
    r"(?i)read ?me|instructions?|legend|key|notes|help|lists?|settings|.*\b(?:tips|key|codes)"
)
_NO_JOB = re.compile(
    r"(?i)(?:sheet|table) ?\d*|(?:in)?active|open|closed|old|all|archived?|current|\w ?- ?\w|20\d\d|"
)
_AGE = re.compile(r"\d+ ?(?:-|to) ?\d+(?: days)?", re.IGNORECASE)


def detect_tables(sheets: Sequence[Sheet], options: ReadOptions) -> list[Detected]:
    upright = {sheet: transposed.transposed(sheet, options) for sheet in sheets}
    turned = {sheet.name for sheet in upright.values() if sheet}
    drafts = [
        DraftTable(with_codes_spelt_out(sheet, header, options), header, _source(sheet, number), options)
        for sheet in (upright[sheet] or sheet for sheet in sheets)
        for number, header in enumerate(find_headers(sheet, options), 1)
    ]
    known = Known((draft.source, *value) for draft in drafts for value in draft.values())
    for draft in drafts:
        draft.settle(known)
    seen = kinds_of([draft.clues for draft in drafts])
    itemised = {draft.sheet.file for draft in drafts if "application_ref" in draft.fields}
    kinds = [
        _settled(draft, kind, options, has_invoices=draft.sheet.file in itemised)
        for draft, kind in zip(drafts, seen, strict=True)
    ]
    known_files = {draft.sheet.file for draft, kind in zip(drafts, kinds, strict=True) if kind}
    tabs = Counter((draft.sheet.file, *draft.header.names[:3]) for draft in drafts)
    found = []
    for draft, kind in zip(drafts, kinds, strict=True):
        given = _owner_above(draft, kind, known, tabs[draft.sheet.file, *draft.header.names[:3]] > 1, options)
        found.append(table := draft.read_as(kind, draft.source, given))
        if draft.sheet.name in turned:
            table.remarks.notes.append(transposed.NOTE)
        if kind is None:
            nearest = _report_unread(draft, table, known_files, options)
            needs = lacking_as(nearest, draft.clues) if nearest and nearest != "other" else ()
            found[-1] = replace(table, layout=replace(table.layout, nearest=nearest, needs=needs))
        elif kind == "holds" and draft.clues.is_tracker:  # one sheet is both the report and the tracker
            found.append(draft.read_as(draft.clues.tracking, f"{draft.source} (requirements)", given))
    return found


def _source(sheet: Sheet, number: int) -> str:
    return sheet.name + (f" (table {number})" if number > 1 else "")


def _settled(
    draft: DraftTable, seen: TableKind | None, options: ReadOptions, *, has_invoices: bool
) -> TableKind | None:
    """What the user says that the table is, once it has the columns for that. Or else what it looks like."""
    if (said := options.mapping.kind_of(draft.header.names)) and said != seen:
        return None if said == "other" or lacking_as(said, draft.clues) else said
    if options.is_check_run:
        is_summary = has_invoices and "application_ref" not in draft.fields
        has_payees = not draft.fields.isdisjoint(PAYEE) or seen == "holds"
        return "holds" if has_payees and not draft.fields.isdisjoint(AMOUNTS) and not is_summary else None
    # A tab of "Liens" may log waivers.
    has_claims = seen == "suppliers" or any("claim" in name.lower() for name in draft.header.names)
    is_of_paperwork = draft.clues.is_tracker and not has_claims
    heading = draft.sheet.heading
    if (_SIDE_TAB.fullmatch(heading) or _TAB_OF_CHECKS.search(heading)) and not (
        is_of_paperwork or draft.clues.says_held or draft.fields & {"hold_set_on", "on_hold"}
    ):
        return None  # its rows become notes
    has_addresses = not lacking_as("contacts", draft.clues)
    return seen or ("contacts" if has_addresses and _is_harmless(draft, options) else None)


def _owner_above(
    draft: DraftTable, kind: TableKind | None, known: Known, has_twins: bool, options: ReadOptions
) -> dict[Field, str]:
    """The job or payee that a table with no column for it is about. `has_twins`: other tabs are like it."""
    if kind not in (*WIDE, "items"):
        return {}
    tab, lacks_job = draft.sheet.title, draft.fields.isdisjoint(JOB)
    if draft.fields.isdisjoint(PAYEE):
        payee = next(
            (title for title in draft.titles if known.has("payee_name", [title], draft.source)), None
        )
        if payee:
            return {"payee_name": payee}
    if lacks_job and (job := next(filter(None, map(draft.job_in, draft.titles)), None)):
        return dict([job])
    is_a_name = not (
        _NO_JOB.fullmatch(tab) or requirement_in([tab], options) or read_heading(tab, options).period
    )
    tracked = draft.tracking.tracked
    is_for_a_job = kind not in ("tracker", "items") or any(one.period for one in tracked)
    return values_of("project", tab) if lacks_job and has_twins and is_a_name and is_for_a_job else {}


def _report_unread(
    draft: DraftTable, table: Detected, known_files: set[str], options: ReadOptions
) -> Kind | None:
    """Says why the table was not read, and gives the nearest answer to what it is.

    Only a table that may list payments or paperwork is "table_unread", which puts every hold in doubt.
    """
    if said := options.mapping.kind_of(draft.header.names):
        if said != "other":
            lacking = " or the ".join(lacking_as(said, draft.clues))
            message = f"This {KIND_LABELS[said]} was not read: no column gives the {lacking}."
            table.remarks.on_header("error", "table_unread.headers", message)
        return said
    fields, beside_others = draft.fields, draft.sheet.file in known_files
    title = table.sheet.heading
    is_a_side_tab = not fields.isdisjoint((*PAYEE, "subcontract")) and _SIDE_TAB.fullmatch(title)
    is_a_key = draft.clues.is_a_key and len(table.header.names) == 2
    if (known_files and (is_a_side_tab or is_a_key or _TAB_OF_CHECKS.search(title))) or (
        beside_others and _TAB_OF_NOTES.fullmatch(title)
    ):
        return None  # its rows become notes on the payees that they name
    if "application_ref" not in fields and sum(bool(_AGE.fullmatch(name)) for name in table.header.names) > 1:
        message = "This aging summary lists no invoices. Export the detail report instead."
        table.remarks.on_header("warning" if known_files else "error", "table_unread", message)
        return "other"
    is_summary = "application_ref" not in fields and not fields.isdisjoint(AMOUNTS)
    is_minor = len(table.layout.columns) < 3 or is_summary or fields.isdisjoint((*PAYEE, "application_ref"))
    if (beside_others and is_minor) or (known_files and _is_harmless(draft, options)):
        message = "This sheet was not read: it lists no holds and no paperwork."
        is_about_us = beside_others or draft.clues.has_known_payees or not fields.isdisjoint(JOB)
        table.remarks.on_header("warning" if is_about_us else "error", "sheet_unread", message)
        return (
            "other"
            if (is_summary and beside_others) or _is_harmless(draft, options)
            else nearest_kind(draft.clues)
        )
    if known_files and _is_a_side_log(draft):
        message = "This table was not read: it seems to list no holds and no paperwork."
        table.remarks.on_header("warning", SIDE_LOG, message)
        return "other"
    found = ", ".join(
        f"{quoted(name)} for the {LABELS[field]}" for field, name in table.layout.columns.items()
    )
    message = (
        f"This table was not read. Its headers give: {found or 'nothing that is known'}. Payments need a "
        "reference and an amount, hold date or state; a tracker needs a payee and a column for each "
        "requirement; a list of requirements needs a payee, a requirement and a status; documents need a "
        "payee, a requirement and a received date."
    )
    table.remarks.on_header("error", "table_unread.headers", message)
    return nearest_kind(draft.clues)


def _is_harmless(draft: DraftTable, options: ReadOptions) -> bool:
    """Whether it is a list of bills with no hold on them, or has no cell that could be a status."""
    if "application_ref" in draft.fields and not draft.fields.isdisjoint(AMOUNTS):
        may_be_held = draft.clues.says_held or draft.fields & HOLD_SIGNS or draft.clues.is_tracker
        return not draft.fields.isdisjoint(PAYEE) or not may_be_held
    if _is_of_checks(draft):
        return True
    if draft.fields.isdisjoint((*PAYEE, "application_ref", *AMOUNTS)) and _is_a_diary(draft, options):
        return True
    telling = (
        column.cells
        for column in draft.columns
        if column.field not in (*PAYEE, *JOB, "paid_on")
        and not options.words.is_ignored(column.name)
        and read_heading(column.name, options).role not in ("ignored", "policy_number")
    )
    return (
        not any(
            content.are_marks(cells, options)
            or content.fits("reasons", cells, options)
            or content.mostly(cells, content.is_money)
            for cells in telling
        )
        and not draft.clues.says_held
        and draft.fields.isdisjoint(HOLD_SIGNS - {"payment_state"})
    )


def _is_a_side_log(draft: DraftTable) -> bool:
    """As of advances or backcharges. It says whom each row is about, so it puts only those in doubt."""
    clues, fields = draft.clues, draft.fields
    has_holds = (
        clues.has_held_rows or clues.has_held_memos or fields & HOLD_SIGNS - {"payment_state", "reasons"}
    )
    may_list_holds = has_holds and not fields.isdisjoint(
        AMOUNTS if fields & {*PAYEE} else ("application_ref", *AMOUNTS)
    )
    may_list_paperwork = clues.is_tracker or not fields.isdisjoint(("item_class", "item_ref", "expires_on"))
    says_whose = not fields.isdisjoint(
        (*PAYEE, "subcontract", "contact", *(() if clues.has_captions else JOB))
    )
    return says_whose and not (clues.listing == "holds" or may_list_holds or may_list_paperwork)


def _is_of_checks(draft: DraftTable) -> bool:
    """A list of checks that were written has a number for each."""
    numbers = next((one.cells for one in draft.columns if one.field == "paid_on"), ())
    has_numbers = len(numbers) == max(len(one.cells) for one in draft.columns) and content.mostly(
        numbers, str.isdecimal
    )
    is_about_more = draft.clues.says_held or draft.clues.is_tracker or draft.fields & HOLD_SIGNS
    return has_numbers and not is_about_more and not draft.fields.isdisjoint(AMOUNTS)


def _is_a_diary(draft: DraftTable, options: ReadOptions) -> bool:
    """A log of calls or of days on site has dates and words, and no ticks. Its rows become notes."""
    others = [one.cells for one in draft.columns if one.field != "invoice_date"]
    has_ticks = any(content.mostly(one, lambda cell: content.are_marks([cell], options)) for one in others)
    return len(others) < len(draft.columns) and not has_ticks
