"""The lines of an invoice's checklist that a hold means by a waiver or a payroll. What it names is due."""

from datetime import date

from kit.domain.requirement import WAIVER, Requirement
from kit.link.checklist.due import Due
from kit.link.checklist.on_file import NeededItem
from kit.reasons.requirements import Requirements

# What a hold may mean by each kind of waiver. The first that the office tracks is taken.
_MAY_MEAN = {
    "conditional": ("conditional", WAIVER),
    "conditional_final": ("conditional_final", "final", "unconditional_final"),
    "final": ("conditional_final", "final", "unconditional_final"),
    WAIVER: ("conditional", WAIVER, "unconditional"),
}


def named_lines(asked: Requirement, due: Due, requirements: Requirements) -> list[NeededItem] | None:
    """None if the files have nothing of this kind that goes by periods, invoices or suppliers."""
    name = requirements.trade_name(asked)
    if requirements.is_suppliers(asked):
        kinds = [kind for kind in due.on_file.series if requirements.is_suppliers(kind)]
        kinds = [kind for kind in kinds if asked.supplier in (None, kind.supplier)] or [
            kind for kind in kinds if kind.supplier is None
        ]
    elif name == WAIVER and (lines := _all_waivers(asked, due, requirements)):
        return lines
    else:
        kinds = _first_tracked(name, asked, due, requirements)
    return [line for kind in kinds for line in _of_kind(kind, asked, due)] or None


def _all_waivers(asked: Requirement, due: Due, requirements: Requirements) -> list[NeededItem]:
    """Plain "waivers" are all that are due, as long as one of them is the payee's own."""
    lines = [line for line in due.lines_if_named if requirements.is_waiver(line.wanted.item_class)]
    own = [line for line in lines if not requirements.is_suppliers(line.wanted)]
    if period := asked.period:
        dated = [line for line in own if line.item is None or line.item.period]
        return [line for line in dated if line.wanted.period and line.wanted.period.month == period.month]
    return lines if own else []


def _first_tracked(name: str, asked: Requirement, due: Due, requirements: Requirements) -> list[Requirement]:
    names = _MAY_MEAN.get(name, ())
    if due.invoice.is_final and name in ("conditional", "unconditional") and asked.period is None:
        names = (*_MAY_MEAN["final"][:2], *names) if name == "conditional" else ()
    meant = [*filter(None, map(requirements.exactly, names)), asked.kind]
    return [kind for kind in meant if kind in due.on_file.series][:1]


def _of_kind(kind: Requirement, asked: Requirement, due: Due) -> list[NeededItem]:
    items = due.on_file.series[kind].items
    has_periods = any(item.period or item.is_through or item.id in due.invoice.own_waivers for item in items)
    lines = [
        line
        for line in due.lines_if_named
        if line.wanted[:2] == kind[:2] and line.wanted.supplier == kind.supplier
    ]
    if asked.period:
        if not has_periods:
            return [] if kind.supplier is None else lines
        found = due.for_period(due.on_file.series[kind], asked.period)
        # "November's payrolls" are those that this invoice needs, if its period ends within November.
        return [line for line in found if line in lines] or found
    if lines:
        return lines
    # Nothing of the kind is due, yet the hold names it: take the latest before this invoice, or its own.
    for place in ("earlier", "this", None):
        if found_items := [item for item in items if due.invoice.place_of(item) == place]:
            latest = max(found_items, key=lambda item: item.period.end if item.period else date.min)
            if place or latest.period is None:
                return [NeededItem(latest.requirement, latest)]
    return []
