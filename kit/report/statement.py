"""One printable page for a subcontractor who rings: what is held, since when, and what we need."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from kit.domain.formatting import day, money
from kit.report.pack import templates
from kit.views.asking import asked_for
from kit.views.chase import total_held
from kit.views.outstanding import Outstanding


class _StatementRow(NamedTuple):
    """All that the page is given, so that nothing internal can reach it."""

    invoice: str
    job: str
    amount: str
    since: str
    needed: list[str]
    remarks: list[str]


def statement(payments: Sequence[Outstanding], today: date) -> bytes:
    """Of one payee's held payments."""
    page = templates().get_template("statement.html.jinja")
    return page.render(
        payee=payments[0].payee_name or payments[0].payee_number,
        company=payments[0].portfolio.our_name,
        today=today,
        rows=[_row(one) for one in sorted(payments, key=lambda one: one.held_since or date.max)],
        total=total_held([one for one in payments if not _is_released(one)]).money,
    ).encode()


def _row(payment: Outstanding) -> _StatementRow:
    needed = [one.sentences() for item in payment.needed for one in asked_for(payment, item)]
    since = day(payment.held_since) + (" or earlier" if payment.no_hold_date else "")
    if _is_released(payment):
        return _StatementRow(payment.name, payment.project or "", "", "", [], [_released(payment)])
    amount = money(payment.amount, payment.amount_currency)
    return _StatementRow(payment.name, payment.project or "", amount, since, needed, _remarks(payment))


def _remarks(payment: Outstanding) -> list[str]:
    """The words are the same whether or not another reason holds it, so that none is given away."""
    said = [_released(payment)] if payment.part_released and not payment.reopened else []
    if payment.is_retainage:
        return [*said, "This is retainage, held under the subcontract."]
    theirs = [item for item in payment.open_items if not item.is_ours]
    said += [f"We are reviewing what has come in for: {item.asked_as}." for item in theirs if item.on_file]
    if payment.unknown_items or not (payment.open_items or payment.nothing_open or payment.other_reasons):
        said.append("We are still checking our records, and will tell you if we need more.")
    elif not theirs:
        said.append("We need no paperwork from you at present.")
    return said


def _is_released(payment: Outstanding) -> bool:
    return bool(payment.release and not payment.reopened)


def _released(payment: Outstanding) -> str:
    amount = payment.part_released or payment.amount
    what = "It" if amount is None else money(amount, payment.amount_currency)
    return f"{'A further ' if payment.part_released else ''}{what} has been passed for payment."
