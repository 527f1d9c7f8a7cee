"""Finding the payment and the requirement that a person named."""

import re
from collections.abc import Iterator
from datetime import date
from typing import Any

from kit.domain.names import name_key, ref_key
from kit.domain.plain_values import python_rows, python_tuples
from kit.domain.records import CLEARED_FLAGS
from kit.link.portfolio import Portfolio
from kit.reasons.requirements import Requirements
from kit.text.periods import PERIOD, parse_period
from kit.views.for_payee import name_for_payee
from kit.views.names import item_name, payment_name, period_of
from kit.workspace.database import WorkspaceError
from kit.workspace.tracing import not_one_payment

Item = dict[str, Any]

OWNER = ["payee_name", "payee_number", "project", "project_number", "subcontract", "application_ref"]

_SHORTEST_NAME = 4  # letters from the start of a supplier's name
_YEAR = re.compile(r" \d{4}\b")
# What a list may add after a name.
_REMARK = re.compile(r"(?i)(?:, not (?:due|cited)| \((?:unknown|(?:expired on|cancelled from) [^()]*)\))$")


def find_payment(
    portfolio: Portfolio, reference: str, payee: str | None, project: str | None, *, retainage: bool = False
) -> int:
    found = portfolio.find(reference, payee, project, retainage=retainage)
    if len(found) == 1:
        return found[0]
    if not found and portfolio.find(reference, payee, project, retainage=not retainage):
        raise WorkspaceError(
            f'"{reference}" has no retainage line. Leave out --retainage.'
            if retainage
            else f'Only the retainage line of "{reference}" is listed. Add --retainage.'
        )
    alike = found or portfolio.find(reference, retainage=retainage)
    if not alike:
        raise WorkspaceError(f'The latest import has no payment "{reference}". Check the reference.')
    raise not_one_payment(reference, python_rows(portfolio.payments[OWNER].take(alike)), several=bool(found))


def find_item(one: Portfolio, name: str) -> Item | None:
    """An item of a portfolio of one payment; or None for a reference that is cited but not on file."""
    (payment,) = python_rows(one.payments)
    items, cited = python_rows(one.items), set(one.citations["item_ref"].tolist())
    # An item with no period of its own is displayed with the one that this invoice needs it for.
    for at, period in python_tuples(one.lines[["item", "period"]].dropna()):
        items[at]["period_needed"] = period
    near = payment["invoice_date"] or payment["hold_set_on"] or payment["first_listed"] or date.today()
    found = next(filter(None, _ways_to_read(name, items, Requirements.of(one.policy), near)), [])
    if any(item["part"] or item["period"] or item["supplier"] for item in found):
        due = set(one.items["item_ref"].take(one.needed["item"].to_numpy()))
        for preferred in (due, cited):
            found = [item for item in found if item["item_ref"] in preferred] or found
    if len({item["period"] for item in found}) > 1:  # a period that is in hand needs no entry
        found = [item for item in found if item["flag_status"] not in CLEARED_FLAGS] or found
    if len(found) == 1:
        return found[0]
    if not found and ref_key(name) in map(ref_key, cited):
        return None
    listed = "; ".join(item_name(one.policy, item) for item in found or items) or "it has none"
    fault = "has several requirements that fit" if found else "has no requirement"
    raise WorkspaceError(f'{payment_name(payment)} {fault} "{name}". Name one of these: {listed}.')


def _ways_to_read(name: str, items: list[Item], known: Requirements, near: date) -> Iterator[list[Item]]:
    """The items that fit each reading of a name, the most exact first."""
    yield [item for item in items if ref_key(item["item_ref"]) == ref_key(name)]
    yield _called(name, items, known)
    yield [item for item in items if name_key(name) in _displayed(item, known)]
    if remark := _REMARK.search(name):
        yield from _ways_to_read(name[: remark.start()], items, known, near)
    if (written := PERIOD.search(name)) and (period := parse_period(written[0], near)):
        called = _called(name.replace(written[0], " ").strip(), items, known)
        yield [item for item in called if (own := period_of(_period(item))) and own.overlaps(period)]


def _period(item: Item) -> str | None:
    return item["period"] or item.get("period_needed")


def _displayed(item: Item, known: Requirements) -> set[str]:
    """The keys of its names on screen and in a message to the payee, with or without the year or period."""
    policy, is_waiver = known.policy, known.is_waiver(item["item_class"] or "")
    return {
        name_key(spelling)
        for shown in (item | {"period": _period(item)}, item | {"period": None})
        for name in (item_name(policy, shown), name_for_payee(policy, shown, is_waiver=is_waiver))
        for spelling in (name, _YEAR.sub("", name))
    }


def _called(name: str, items: list[Item], known: Requirements) -> list[Item]:
    """By class or part, by the start of a supplier's name, or by the words of other paperwork."""
    key, wanted = name_key(name), known.find(name)
    if of_class := [
        item
        for item in items
        if name_key(item["item_class"] or "") == name_key(wanted.item_class if wanted else name)
        and (wanted is None or wanted.part in (None, item["part"]))
    ]:
        return of_class
    if len(key) >= _SHORTEST_NAME and (
        of_supplier := [item for item in items if name_key(item["supplier"] or "").startswith(key)]
    ):
        return of_supplier
    paperwork = known.closest(name, {item["item_class"] for item in items if item["is_paperwork"]})
    return [item for item in items if paperwork and item["item_class"] == paperwork.item_class]
