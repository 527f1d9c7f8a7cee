"""Recording a release, a chase, or an address to write to. Nothing is paid or sent."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from typing import Any, TypeVar

from kit.app.actions.recording import (
    Expiry,
    Log,
    about_payment,
    check_not_future,
    person,
    review_entry,
    tidy_note,
)
from kit.decide.review import Review
from kit.domain.entries import Entry
from kit.domain.formatting import day, first_few, money
from kit.domain.problems import quoted
from kit.link.portfolio import Portfolio, is_called
from kit.text.addresses import addresses_in
from kit.text.firms import loose_key
from kit.text.money import parse_money, why_not_money
from kit.views.chase import Chase, by_payee
from kit.views.holds import hold_reasons
from kit.views.names import payment_name
from kit.views.outstanding import OpenItem, Outstanding, outstanding
from kit.views.payees import Payee
from kit.views.releases import ForAccounting, for_accounting, stopped_releases
from kit.workspace.database import WorkspaceError

T = TypeVar("T")


def release_entry(
    result: Review,
    position: int,
    *,
    by: str,
    note: str | None = None,
    amount: str | None = None,
    joint_payee: str | None = None,
) -> Entry:
    """`result` must be a review as of today. The entry records whatever was still open.

    With no `amount`, it releases all that is still held.
    """
    about = about_payment(result.portfolio, position)
    found = outstanding(result.take([position]))
    if not found:
        raise WorkspaceError(
            f"{payment_name(about)} is not known to be held, so there is nothing to release."
        )
    if earlier := found[0].release:
        raise WorkspaceError(
            f"The release of {payment_name(about)} is already recorded: entry {earlier.id}, by "
            f"{earlier.recorded_by} on {day(earlier.recorded_at)}."
        )
    if found[0].reopened:  # or this entry's warning would excuse the earlier parts too
        raise WorkspaceError(f"{stopped_releases(result.take([position]))[0]} Then record this one.")
    return Entry(
        kind="release",
        recorded_by=person(by),
        scope="payment",
        still_open=found[0].still_open,
        note=tidy_note(note),
        joint_payee=tidy_note(" ".join((joint_payee or "").split())),
        **about,
        **_part(found[0], (amount or "").strip()),
        **hold_reasons(result.portfolio, [position])[position],
    )


def _part(payment: Outstanding, typed: str) -> dict[str, Any]:
    """An entry's `released_cents` and `left_cents`. It has neither if all of the hold is released at once."""
    held = part = payment.amount
    if typed:
        if (given := parse_money(typed)) is None:
            raise WorkspaceError(why_not_money(typed))
        if held is None:
            raise WorkspaceError(f"{payment.name} has no amount to take a part of. Leave the amount out.")
        # "$" is what a Canadian office types for its own dollars.
        is_foreign = given.currency not in (None, payment.amount_currency) and not typed.startswith("$")
        if not 0 < (part := given.amount) <= held or (is_foreign and payment.amount_currency):
            raise WorkspaceError(
                f"{money(*given)} cannot be released: {money(held, payment.amount_currency)} of "
                f"{payment.name} is held. Give an amount above zero and up to that."
            )
    if held is None or part is None or (part == held and not payment.part_released):
        return {}
    return {"released_cents": int(part * 100), "left_cents": int((held - part) * 100)}


def accounting_list(result: Review, log: Log, *, everything: bool = False) -> list[ForAccounting]:
    return for_accounting(result, log.entries(), log.handed_over(), everything=everything)


@contextmanager
def handing_over(result: Review, log: Log, *, everything: bool = False) -> Iterator[list[ForAccounting]]:
    """The list for accounting. Once it is written, its new releases are marked on every later list."""
    rows = accounting_list(result, log, everything=everything)
    yield rows
    try:
        if new := [row.entry for row in rows if row.is_new]:
            log.hand_over(new)
    except WorkspaceError as error:
        raise WorkspaceError(f"The next list will call these releases new again. {error}") from None


def check_entries(
    portfolio: Portfolio,
    checked: Sequence[tuple[Outstanding, OpenItem]],
    *,
    expires_on: Expiry = None,
    **found: Any,
) -> list[Entry]:
    """One check on many items, with what was `found` as `review_entry` takes it."""
    if isinstance(expires_on, date) and len({one.payee_name for one, _ in checked}) > 1:
        raise WorkspaceError("Nothing was recorded: an expiry date is one payee's. Tick one payee at a time.")
    return [
        review_entry(portfolio, one.position, item.reference, expires_on=expires_on, **found)
        for one, item in checked
    ]


def find_chase(chases: Sequence[Chase], payee: str) -> Chase:
    named = [(one.payee, one.payments[0].payee_number, one) for one in chases]
    return _find(named, payee, "No held payment waits for anything from")


def find_held(result: Review, payee: str) -> list[Outstanding]:
    named = [(own[0].payee_name or "", own[0].payee_number, own) for own in by_payee(outstanding(result))]
    return _find(named, payee, "No payment is held for")


def find_payee(payees: Sequence[Payee], payee: str) -> Payee:
    return _find([(one.name, one.number, one) for one in payees], payee, "Your files have no payee")


def _find(named: Sequence[tuple[str, str | None, T]], payee: str, none_fits: str) -> T:
    found = [one for name, number, one in named if is_called(payee, name, number)]
    found = found or [one for name, _, one in named if loose_key(name) == loose_key(payee)]
    if len(found) == 1:
        return found[0]
    if found:
        raise WorkspaceError(f'"{payee}" fits several payees. Give the vendor number, or the name in full.')
    remedy = f" Name one of: {first_few([name for name, *_ in named], 12)}." if named else ""
    raise WorkspaceError(f'{none_fits} "{payee}".{remedy}')


def address_entry(payee: str, number: str | None, typed: str, *, by: str) -> Entry:
    """It serves while no file gives the payee an address."""
    addresses = addresses_in(typed)
    if not addresses or len(addresses) < len({word for word in re.split(r"[\s,;]", typed) if "@" in word}):
        raise WorkspaceError(f"{quoted(typed)} is not an e-mail address. Write it like ar@example.com.")
    return Entry(
        kind="address",
        recorded_by=person(by),
        payee_name=payee,
        payee_number=number,
        contact=", ".join(addresses),
    )


def chase_entries(
    portfolio: Portfolio,
    chase: Chase,
    *,
    by: str,
    today: date,
    chased_on: date,
    promised_by: date | None = None,
    note: str | None = None,
) -> list[Entry]:
    """One entry for each of the payee's payments, so that the chase shows in each one's history."""
    check_not_future(chased_on, today, "A chase")
    if promised_by and promised_by < chased_on:
        raise WorkspaceError("The promised date is before the chase. Check both dates.")
    payments = [one for one in chase.payments if one.name] or chase.payments
    return [
        Entry(
            kind="chase",
            recorded_by=person(by),
            scope="payment",
            chased_on=chased_on,
            promised_by=promised_by,
            note=tidy_note(note),
            **about_payment(portfolio, payment.position),
        )
        for payment in payments
    ]
