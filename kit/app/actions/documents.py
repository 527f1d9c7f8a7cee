"""Accepting, rejecting and correcting the documents that came in. Each is an entry of the review log."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from kit.app.actions.corrections import boxes_kept, check_values, differences
from kit.app.actions.recording import check_not_future, person, tidy_note
from kit.domain.document_checks import DocumentCheck
from kit.domain.documents import Document
from kit.domain.entries import Entry, EntryKind
from kit.domain.records import WORST_FIRST
from kit.link.portfolio import Portfolio, Received
from kit.text.tax_numbers import masked_name, masked_text
from kit.workspace.database import WorkspaceError

_SHORTEST_KEY = 4


def find_document(portfolio: Portfolio, name: str) -> Received:
    """By its key, the start of its key, or its file's name."""
    wanted = name.strip().casefold()
    tests = (
        lambda document: document.key == wanted,
        lambda document: not _file_names(document).isdisjoint([wanted, masked_name(wanted)]),
        lambda document: len(wanted) >= _SHORTEST_KEY and document.key.startswith(wanted),
    )
    for test in tests:
        found = [one for one in portfolio.documents if test(one.document)]
        if len(found) == 1:
            return found[0]
        if found:
            listed = "".join(f"\n  {one.document.key}: {one.document.source}" for one in found)
            raise WorkspaceError(f'"{name}" fits several documents. Give the key of one:{listed}')
    raise WorkspaceError(f'The workspace has no document "{name}". To list them: hold-reason queue --all')


def acceptance(
    portfolio: Portfolio,
    received: Received,
    *,
    by: str,
    on: date | None = None,
    note: str | None = None,
    today: date | None = None,
) -> Entry:
    """A check, made `on` that day, of each item that the document covers. It is not yet appended."""
    check_not_future(on, today, "A check")
    items = portfolio.matches.loc[portfolio.matches["document"] == received.document.key, "item"]
    # Record the worst status on file now, so that accepting does not clear one that turns worse later.
    flags = portfolio.items["flag_on_file"].take(items.to_numpy()).tolist()
    if "deficient" in portfolio.items["flag_status"].take(items.to_numpy()).tolist():
        flags.append("deficient")
    flag = next((one for one in WORST_FIRST if one in flags), "satisfied")
    return _entry("acceptance", received, by, note, verified=on or date.today(), flag_on_file=flag)


def rejection(received: Received, *, by: str, reason: str) -> Entry:
    if not tidy_note(reason):
        raise WorkspaceError("A document is rejected with a reason. Say what is wrong with it.")
    return _entry("rejection", received, by, reason, is_for_payee=received.document.kind != "cancellation")


def overrulings(
    received: Received, checks: Sequence[DocumentCheck], *, by: str, note: str | None
) -> list[Entry]:
    """One for each of these failed checks. The document still has to be accepted."""
    if not tidy_note(note):
        raise WorkspaceError("A check is overruled with a note. Say why the document will do.")
    if stands := [check for check in checks if not check.may_be_overruled]:
        raise WorkspaceError(
            f"{stands[0].sentence} That cannot be overruled. If a date was misread, correct the reading."
        )
    return [_entry("overruling", received, by, note, still_open=check.sentence) for check in checks]


def correction(received: Received, corrected: Document, *, by: str, note: str | None = None) -> Entry:
    typed = {name: getattr(corrected, name) for name in ("party", "customer", "project")}
    corrected = corrected.model_copy(
        update={name: text and masked_text(text) for name, text in typed.items()}
    )
    changes = differences(received.document, corrected)
    if not changes:
        raise WorkspaceError("There is nothing to correct: the document is already read so.")
    check_values(corrected)
    if corrected.received_on != received.document.received_on:
        check_not_future(corrected.received_on, None, "A document's receipt")
    document = corrected.model_copy(update={"boxes": boxes_kept(received.document, corrected)})
    is_same_payee = (document.party, document.customer) == (
        received.document.party,
        received.document.customer,
    )
    payee = received.payee_name if is_same_payee else document.party
    said = " ".join(filter(None, [f"{'; '.join(changes)}.", note]))
    return _entry("correction", received._replace(document=document, payee_name=payee), by, said)


def check_undecided(received: Received) -> None:
    document, decision = received.document, received.decision
    if decision:
        raise WorkspaceError(
            f"{document.source} is already {received.status}, by entry {decision.id}. Withdraw that first."
        )


def _entry(kind: EntryKind, received: Received, by: str, note: str | None, **values: Any) -> Entry:
    check_undecided(received)
    document = received.document
    return Entry(
        kind=kind,
        recorded_by=person(by),
        payee_name=received.payee_name
        if received.payee_is_certain
        else document.party or received.payee_name,
        project=document.project,
        document=document.key,
        reading=document.model_dump_json(),
        note=tidy_note(note),
        **values,
    )


def _file_names(document: Document) -> set[str]:
    whole = document.source.casefold()
    return {whole, whole.rpartition(" > ")[2].rpartition("/")[2]}
