"""Recording what people decide and do about a hold: a release, and a chase. Nothing is paid or sent."""

from collections.abc import Sequence
from datetime import date

from kit.app.actions.recording import about_payment, person, review_entry, tidy_note
from kit.decide.review import Review
from kit.domain.entries import Entry
from kit.domain.formatting import day, first_few
from kit.domain.records import Flag
from kit.link.portfolio import Portfolio, is_called
from kit.text.firms import loose_key
from kit.views.chase import Chase
from kit.views.names import payment_name
from kit.views.outstanding import OpenItem, Outstanding, outstanding
from kit.workspace.database import WorkspaceError


def release_entry(result: Review, position: int, *, by: str, note: str | None = None) -> Entry:
    """`result` must be a review as of today. The entry records whatever was still open."""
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
    return Entry(
        kind="release",
        recorded_by=person(by),
        scope="payment",
        still_open=still_open(found[0]),
        note=tidy_note(note),
        **about,
    )


def still_open(payment: Outstanding) -> str | None:
    """Why a person should think again before releasing; None only where nothing is open."""
    items = [
        f"{item}, whose document is not yet reviewed" if item.on_file else str(item)
        for item in payment.open_items
    ]
    reasons, unknown = "; ".join([*items, *payment.other_reasons]), "; ".join(payment.unknown_items)
    said = [f"Still open: {reasons}."] if reasons else []
    if not (reasons or payment.nothing_open):
        said.append("There is not enough information to say that nothing is open.")
    return " ".join([*said, *[f"Not known: {unknown}."] * bool(unknown)]) or None


def check_entries(
    portfolio: Portfolio,
    checked: Sequence[tuple[Outstanding, OpenItem]],
    *,
    by: str,
    verified: date,
    flag: Flag | None,
    note: str | None = None,
) -> list[Entry]:
    """One check on many items. Lapsed cover is not cleared, since it would be left with no expiry."""
    for payment, item in checked:
        if flag == "satisfied" and item.lapsed_on and item.lapsed_on < verified:
            raise WorkspaceError(
                f"Nothing was recorded: {item} needs its new expiry date. Untick it, and record it on the "
                f"Payment page of {payment.title}."
            )
    return [
        review_entry(portfolio, one.position, item.reference, by=by, verified=verified, flag=flag, note=note)
        for one, item in checked
    ]


def find_chase(chases: Sequence[Chase], payee: str) -> Chase:
    found = [one for one in chases if is_called(payee, one.payee, one.payments[0].payee_number)]
    found = found or [one for one in chases if loose_key(one.payee) == loose_key(payee)]
    if len(found) == 1:
        return found[0]
    if found:
        raise WorkspaceError(f'"{payee}" fits several payees. Give the vendor number, or the name in full.')
    names = first_few([one.payee for one in chases], 12)
    remedy = f" Name one of: {names}." if chases else ""
    raise WorkspaceError(f'No held payment waits for anything from "{payee}".{remedy}')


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
    if chased_on > today:
        raise WorkspaceError(
            f"A chase cannot be dated {day(chased_on)}, which is after today. Check the date."
        )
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
