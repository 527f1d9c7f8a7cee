"""Applies a person's corrections to the reading of a letter."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from kit.domain.letters import LetterHold, LetterReading
from kit.domain.problems import quoted
from kit.domain.records import Item, LetterReason, Payment
from kit.errors import OptionError
from kit.read.options import ReadOptions
from kit.reasons.reader import ReasonReader
from kit.text.money import parse_money, why_not_money
from kit.text.tax_numbers import masked_text

Typed = Mapping[str, Any]  # a form's values, by field name


def confirmed(reading: LetterReading, holds: Sequence[LetterHold], itemised: Payment | None) -> LetterReading:
    return LetterReading(read_by="person", dated=reading.dated, holds=tuple(holds), itemised=itemised)


def corrected_hold(
    hold: LetterHold, typed: Typed, asked_for: Sequence[str], options: ReadOptions
) -> LetterHold:
    """`asked_for` may hold typed words, such as "Oct cond waiver". Raises `OptionError`."""
    values = _values(typed, hold.amount_currency)
    if not values["payee_name"]:
        raise OptionError("A held payment needs its payee. Fill it in, or untick the payment.")
    if not asked_for:
        raise OptionError('Choose what the hold asks for. If it is no requirement, choose "Another reason".')
    cites = [cite for words in asked_for for cite in _cites(words, options)]
    kept = [
        one.model_copy(update={"cites": own})
        for one in hold.reasons
        if (own := tuple(cite for cite in one.cites if cite in cites))
    ]
    added = [
        LetterReason(words=cite.replace("_", " "), cites=(cite,)) for cite in cites if cite not in hold.cites
    ]
    quotes = {name: quote for name, quote in hold.quotes.items() if values[name] == getattr(hold, name)}
    return LetterHold(**values, reasons=(*kept, *added), quotes=quotes)


def corrected_payment(payment: Payment, typed: Typed, items: Sequence[Item], cited: Sequence[str]) -> Payment:
    values = _values(typed, payment.amount_currency)
    stated = {name for name, value in values.items() if value} | {"hold_cited_refs"}
    return replace(
        payment,
        **values,
        items=tuple(items),
        hold_cited_refs=tuple(cited),
        unknown=payment.unknown - stated,
        provisional=False,
    )


def corrected_item(item: Item, typed: Typed) -> Item:
    """An empty date confirms that there is none. An empty requirement or status stays unknown."""
    unknown = frozenset(name for name in ("item_class", "flag_status") if typed[name] is None)
    return replace(item, **typed, unknown=unknown)


def _values(typed: Typed, currency: str | None) -> dict[str, Any]:
    values = {
        name: masked_text(" ".join(value.split())) or None if isinstance(value, str) else value
        for name, value in typed.items()
    }
    if written := values["amount_held"]:
        if not (money := parse_money(written)):
            raise OptionError(why_not_money(written))
        values |= {"amount_held": money.amount, "amount_currency": money.currency or currency}
    return values


def _cites(words: str, options: ReadOptions) -> tuple[str, ...]:
    memo = ReasonReader(options.requirements).read_answer([words])
    if memo.unplaced or not memo.answer:
        raise OptionError(
            f'{quoted(words)} names no requirement. Choose one, or type it like "Oct cond waiver".'
        )
    return memo.answer
