"""The words and colours of the weekly cycle: the same in the command, the app and the exports."""

from decimal import Decimal

from kit.domain.document_kinds import KINDS
from kit.domain.documents import Document
from kit.domain.formatting import day, moment, money
from kit.domain.imports import Import
from kit.views import words
from kit.views.changes import MOVES, OUTFLOWS, Changes, Figure
from kit.views.events import Event
from kit.views.names import item_name
from kit.views.story import Step, Story
from kit.views.trends import AGES, NO_HOLD_DATE

HEADING: dict[Figure | Event, str] = {
    "opening": "Opening",
    "added": "New holds",
    "changed": "Amounts changed",
    "released": "Holds released",
    "no_longer_listed": "No longer listed",
    "closing": "Closing",
    "nothing_open": "Now with nothing open",
    "lost_last_reason": "Now with no current reason",
    "documents_arrived": "Documents that arrived",
    "cover_lapsed": "Cover that lapsed",
    "still_listed": "Released, and still listed",
}
COLOUR: dict[Figure, str] = {
    "opening": words.BLUE,
    "added": words.ORANGE,
    "changed": words.AMBER,
    "released": words.GREEN,
    "no_longer_listed": words.TEAL,
    "closing": words.BLUE,
}
AGE_COLOUR = dict(
    zip([*AGES, NO_HOLD_DATE], [words.GREEN, words.AMBER, words.ORANGE, words.RED, words.GREY], strict=True)
)
NO_LONGER_LISTED = (
    "A hold report drops what was paid, so most payments leave as no longer listed. One counts as released "
    "where its release was recorded, or the export says so."
)


def period(changes: Changes) -> str:
    only = f". Only {changes.shown.selection}" if changes.shown.selection else ""
    if changes.since is None:
        return f"On {day(changes.until)}, with no earlier hold report to compare with{only}"
    if changes.since == changes.until:
        return f"On {day(changes.until)}, since that day's earlier hold report{only}"
    return f"From {day(changes.since)} to {day(changes.until)}{only}"


def signed(figure: Figure, amount: Decimal | None, currency: str | None) -> str:
    """A move with the sign that it has in the sum."""
    if not amount or figure not in MOVES:
        return money(amount, currency)
    return ("+" if (amount > 0) != (figure in OUTFLOWS) else "−") + money(abs(amount), currency)


def import_name(one_import: Import) -> str:
    return f'Import {one_import.id}, "{one_import.label}", dated {day(one_import.dated)}'


def step_title(step: Step) -> str:
    match event := step.event:
        case Import():
            what = "Hold report" if event.is_hold_report else f'Source "{event.label}"'
            return f"{what} imported (import {event.id})"
        case Document():
            return f"Document received: {KINDS[event.kind].label}"
    return f"Entry {event.id}, by {event.recorded_by}" + (" (later withdrawn)" if step.withdrawn else "")


def step_details(step: Step, story: Story) -> list[str]:
    match event := step.event:
        case Import():
            by = f" by {event.imported_by}" if event.imported_by else ""
            made = f"Imported {moment(event.imported_at)}{by}"
            if not event.is_hold_report:
                return [f"{made}."]
            if step.standing is None:
                return ["It no longer lists this payment.", f"{made}."]
            return [*step.standing.listing, f"From {step.standing.source}. {made}."]
        case Document():
            return [f"{event.source}, received {day(event.received_on)}.", f"SHA-256 {event.sha256}"]
    about = f"{item_name(story.latest.policy, event.model_dump())}: " if event.item_ref else ""
    return [about + event.what, f"Recorded {moment(event.recorded_at)}."]


def step_verdict(step: Step) -> tuple[words.Badge, list[str]]:
    """The verdict as it stood, and what it rested on."""
    if step.standing is None:
        return words.Badge("Not listed", words.GREY, "–"), []
    return step.standing.verdict, step.standing.grounds


def outcome(story: Story) -> str:
    case = story.latest
    if story.is_listed:
        return case.sentence
    return (
        f"This payment is no longer listed on {day(story.known_on)}. The last hold report that had it, of "
        f"{day(case.payment['judged_on'])}, gave {words.amount(case.payment)}."
    )
