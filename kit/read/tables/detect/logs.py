"""What sets waiver logs, payroll logs, and lists of suppliers, requirements and jobs apart from a tracker."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from kit.domain.facts import TableKind
from kit.read.options import ReadOptions
from kit.read.tables.detect import content
from kit.read.tables.detect.choice import Chosen
from kit.read.tables.detect.columns import Candidate
from kit.read.tables.detect.headings import read_heading, requirement_in
from kit.read.tables.detect.labels import Label
from kit.read.tables.detect.tracked import find_tracked
from kit.read.tables.fields import HOLD_SIGNS, Field
from kit.read.tables.layout import Tracked
from kit.read.tables.names import LOWER_TIER, PAYROLL, WAIVER, is_a

NOTICE = re.compile(r"(?i)prelim|pre-?lien|notice|\bnt[oc]\b|\bnof\b|served|20.day")
PUBLIC = re.compile(
    r"(?i)(?<!non.)(?<!not )(?<!non)\b(?:public|pw|p\.w|prev(?:ailing|\.)? wage|davis|federal|dba|rate job)\b"
)

_WEEK = re.compile(r"(?i)\b(?:w/?e|weeks?|wk)\b")
_OF_A_SUPPLIER = re.compile(rf"{NOTICE.pattern}|supplier|tier|their")
_SUPPLIERS_THRU = ("Supplier waiver thru",)
_RELEASE = re.compile(r"(?i)releas|waiv|\brls\b")


class Tracking(NamedTuple):
    kind: TableKind
    tracked: Sequence[Tracked]
    row_is_suppliers: bool = False


def find_tracking(columns: Sequence[Candidate], context: Sequence[str], options: ReadOptions) -> Tracking:
    """The columns for requirements, and the kind of table that they make."""
    _settle_suppliers_thru(columns, options)
    _settle_bare_thru(columns, context, options)
    of = {column.field: column for column in reversed(columns)}
    period, supplier = of.get("period"), of.get("supplier")
    if period and _WEEK.search(period.name):
        context = [*context[:1], PAYROLL]  # unless its tab says otherwise, what is weekly is payroll
    elif supplier and period:
        context = [WAIVER]
    tracked = find_tracked(columns, context, options)
    if supplier and "item_class" not in of:
        # The day of a supplier's notice is no requirement. A month under such a title is a waiver's.
        tracked = [
            replace(one, requirement=WAIVER) if NOTICE.search(one.requirement) else one
            for one in tracked
            if one.period or not NOTICE.search(one.requirement)
        ]
        if found := _of_suppliers(columns, supplier, tracked, options):
            return found
    is_draws = period or of.keys() & {"application_ref", "draw_number", "paid_on"}
    if is_draws and any(is_a(one.requirement, WAIVER, options) and not one.period for one in tracked):
        return Tracking("waiver_log", _without_bare_through(tracked, options) if period else tracked)
    if period and any(is_a(one.requirement, PAYROLL, options) for one in tracked):
        return Tracking("payroll_log", tracked)
    return Tracking("tracker", tracked)


def _without_bare_through(tracked: Sequence[Tracked], options: ReadOptions) -> list[Tracked]:
    """Beside "Cond Rcvd", a "Waiver Thru" describes that waiver, and does not say that another came in."""
    plain = options.requirements.find(WAIVER)
    bare = [
        one
        for one in tracked
        if [*one.columns] == ["through"] and options.requirements.find(one.requirement) == plain
    ]
    has_receipts = any(
        "received" in one.columns and is_a(one.requirement, WAIVER, options) for one in tracked
    )
    return [one for one in tracked if not (has_receipts and one in bare)]


def _settle_suppliers_thru(columns: Sequence[Candidate], options: ReadOptions) -> None:
    """On a payee's own row, an "NTO thru" or "Supplier signed thru" is about the firms named on its left."""
    for firms, column in pairwise(column for column in columns if column.name):
        heading = read_heading(column.label.parts[-1], options)
        if column.is_mapped or heading.role != "through" or not _OF_A_SUPPLIER.search(column.name):
            continue
        is_alone = all(other.field != "supplier" for other in columns)
        if is_alone and firms.is_spare and content.how_many(firms.cells, content.is_a_firm):
            firms.take_for("supplier", obvious=False)
        if firms.field == "supplier":
            column.meaning, column.label = None, Label(_SUPPLIERS_THRU, _SUPPLIERS_THRU)


def _settle_bare_thru(columns: Sequence[Candidate], context: Sequence[str], options: ReadOptions) -> None:
    """A bare "Thru" ends the policy on its left. With no such column there, it is the row's period."""
    subject = options.requirements.find(requirement_in(context, options) or "")
    seen = subject is not None and options.requirements.expires(subject)
    for column in columns:
        heading = read_heading(column.name, options)
        if column.field == "period" and column.is_inferred and seen and heading.role == "through":
            column.meaning = None
        found = (options.requirements.find(name) for name in heading.requirements)
        seen |= any(one and options.requirements.expires(one) for one in found)


def _of_suppliers(
    columns: Sequence[Candidate], supplier: Candidate, tracked: Sequence[Tracked], options: ReadOptions
) -> Tracking | None:
    """Where each row is about a supplier. None where the suppliers are one cell of the payee's own row."""
    known, place = options.requirements, {column.name: column.at for column in columns}
    named = [
        replace(one, requirement=WAIVER)
        if not known.find(one.requirement) and (one.period or _RELEASE.search(one.requirement))
        else one
        for one in tracked
    ]
    own = [one for one in named if known.find(one.requirement) != known.find(LOWER_TIER)]
    waivers = [one for one in own if is_a(one.requirement, WAIVER, options)]
    expiring = any((found := known.find(one.requirement)) and known.expires(found) for one in own)
    on_the_left = any(place[header] < supplier.at for one in waivers for header in one.columns.values())
    has_notices = any(NOTICE.search(column.name) for column in columns)  # which only a supplier sends
    if expiring or (on_the_left and not has_notices) or (waivers and len(own) < len(named)):
        return None
    fields = {column.field for column in columns}
    if "application_ref" in fields and fields & HOLD_SIGNS:
        return None if named else Tracking("suppliers", [])  # a hold report that names suppliers
    if not named and (through := next((c for c in columns if c.field == "period"), None)):
        named = [Tracked(WAIVER, None, {"through": through.name})]
    has_draws = waivers and fields & {"period", "application_ref", "paid_on"}
    rows = max(len(column.cells) for column in columns)
    has_own_rows = sum(not options.words.is_absent(cell) for cell in supplier.cells) < rows
    return Tracking("waiver_log" if has_draws and has_own_rows else "suppliers", named, row_is_suppliers=True)


def naming_columns(columns: Sequence[Candidate], options: ReadOptions) -> Chosen:
    """In a list of requirements: the columns for a code or name, its description and its broader type."""
    naming = sorted((c for c in columns if c.field == "item_class"), key=lambda c: c.meaning or ())
    if not naming or naming[0].is_mapped:
        return {}
    described = [c for c in naming[1:] if "description" in options.words.fields_named(c.name)]
    others = [c for c in columns if c.field == "description"]
    others += _narrowest_first([c for c in columns if c.is_spare and not options.words.is_ignored(c.name)])
    described += [c for c in others if content.looks_like("item_class", c.cells, options)]
    first, *broader = _narrowest_first([c for c in naming if c not in described] + described[1:])
    found: dict[Field, list[Candidate]] = {
        "item_class": [first],
        "description": described,
        "item_type": broader,
    }
    chosen = {field: some[0] for field, some in found.items() if some}
    for field, column in chosen.items():
        if column.is_spare:
            column.take_for(field, obvious=False)
    return chosen


def periods_in_memos(columns: Sequence[Candidate], options: ReadOptions) -> Chosen:
    """A list with no column for the period may have it typed as a memo: "Oct", or "thru 10/31"."""
    memos = (c for c in columns if c.is_spare and options.words.is_remark(c.name))
    found = next((column for column in memos if any(map(content.is_a_period, column.cells))), None)
    return {"period": found} if found else {}


def _narrowest_first(columns: Sequence[Candidate]) -> list[Candidate]:
    return sorted(columns, key=lambda column: -len(set(column.cells)))


def public_works_column(columns: Sequence[Candidate], options: ReadOptions) -> Chosen:
    """In a list of jobs: a column whose header or cells speak of public works or certified payroll."""
    for column in (c for c in columns if c.is_spare and not options.words.is_ignored(c.name)):
        asks = PUBLIC.search(column.name) or is_a(requirement_in([column.name], options), PAYROLL, options)
        if asks or any(PUBLIC.match(cell) and len(cell.split()) < 4 for cell in column.cells):
            column.take_for("public_works", obvious=False)
            return {"public_works": column}
    return {}
