"""Checks a person's correction of a document, and compares it with the earlier reading."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from kit.domain.documents import Box, Coverage, Document
from kit.domain.formatting import day, money
from kit.errors import OptionError
from kit.read.documents.policies import FORM_NUMBER
from kit.views.document_values import LABELS, cover_name

_OF_A_DOCUMENT = (
    "party",
    "customer",
    "project",
    "dated",
    "received_on",
    "amount",
    "signed",
    "holder",
    "forms",
    "amends",
    "exceptions",
)
_OF_A_COVER = ("effective_on", "expires_on", "through", "limit")


def check_values(document: Document) -> None:
    for cover in document.covers:
        if cover.effective_on and cover.expires_on and cover.expires_on < cover.effective_on:
            raise OptionError(f"{cover_name(cover)} would expire before it starts. Check both dates.")
    if any(amount and amount < 0 for amount in (document.amount, *(one.limit for one in document.covers))):
        raise OptionError("An amount or a limit cannot be negative. Check it.")


def form_numbers(text: str) -> tuple[str, ...]:
    """As they are read: "cg2037 0413" is "CG 20 37". Commas part them, and a carrier's own stays as typed."""
    typed = filter(None, (" ".join(one.upper().split()) for one in text.split(",")))
    found = (
        [" ".join(filter(None, match.groups())) for match in FORM_NUMBER.finditer(one)] or [one]
        for one in typed
    )
    return tuple(dict.fromkeys(number for own in found for number in own))


def boxes_kept(before: Document, after: Document) -> dict[str, Box]:
    """A value that a person changed is no longer marked on the page."""
    was_called = {name: name for name in _OF_A_DOCUMENT if getattr(before, name) == getattr(after, name)}
    was_called |= {name: name for name in before.boxes if name.startswith("forms.") and "forms" in was_called}
    for at, cover, was_at in _paired(before, after):
        if was_at is not None:
            same = (
                name for name in _OF_A_COVER if getattr(before.covers[was_at], name) == getattr(cover, name)
            )
            was_called |= {f"covers.{at}.{name}": f"covers.{was_at}.{name}" for name in same}
    return {name: before.boxes[was] for name, was in was_called.items() if was in before.boxes}


def differences(before: Document, after: Document) -> list[str]:
    """In words, for the log."""
    said = [f"{LABELS[name]}: {change}" for name, change in _changes(before, after, _OF_A_DOCUMENT)]
    paired = list(_paired(before, after))
    kept = {was_at for _, _, was_at in paired}
    said += [f"Not for {cover_name(was)}" for at, was in enumerate(before.covers) if at not in kept]
    for _, cover, was_at in paired:
        was = Coverage(item_class=cover.item_class) if was_at is None else before.covers[was_at]
        values = [f"{LABELS[name].lower()} {change}" for name, change in _changes(was, cover, _OF_A_COVER)]
        if was_at is None or values:
            name = f"For {cover_name(cover)}" if was_at is None else cover_name(cover)
            said.append(", ".join([name, *values]))
    return said


def _paired(before: Document, after: Document) -> Iterator[tuple[int, Coverage, int | None]]:
    """Each cover with its position now and before. A certificate may list one coverage twice."""
    left = dict(enumerate(before.covers))
    for at, cover in enumerate(after.covers):
        was_at = next((was_at for was_at, was in left.items() if cover.is_same_requirement(was)), None)
        if was_at is not None:
            del left[was_at]
        yield at, cover, was_at


def _changes(before: object, after: object, names: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    for name in names:
        if (was := getattr(before, name)) != (now := getattr(after, name)):
            yield name, f"{_shown(was)} → {_shown(now)}"


def _shown(value: str | date | Decimal | bool | tuple[str, ...] | None) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple):
        return ", ".join(value) or "none"
    if isinstance(value, Decimal):
        return money(value, "USD")
    return day(value) if isinstance(value, date) else value or "none"
