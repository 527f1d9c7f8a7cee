"""From facts to a portfolio, step by step."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from functools import cache, partial

import pandas as pd

from kit.domain import tables
from kit.domain.columns import LINE, nulls, values_at
from kit.domain.entries import Entry, namesake_mark, withdrawn
from kit.domain.facts import HOLDS, TRACKING, Facts, SourceTable
from kit.domain.grouping import per_combination
from kit.domain.masks import marked
from kit.domain.problems import Problem
from kit.domain.record_facts import facts_of
from kit.domain.records import Payment
from kit.link.checklist.holding import find_holding
from kit.link.context import Context
from kit.link.documents.acceptance import with_start_dates
from kit.link.documents.cancellations import with_cancellations
from kit.link.documents.clues import PayeeClues
from kit.link.documents.linking import LinkedDocuments, cancellations, link_documents
from kit.link.documents.needs import Needs
from kit.link.doubts import with_doubts, with_payments
from kit.link.items import plausibility
from kit.link.items.naming import link_items
from kit.link.items.receipts import with_receipts
from kit.link.log.answers import still_answering
from kit.link.log.entries import Placed, corrected_periods, entries_by_payee, place_entries
from kit.link.log.logged import with_entries
from kit.link.log.problems import dated_too_late, report_still_listed, report_unmatched
from kit.link.note_records import LinkedTables
from kit.link.notes import NoteLinker
from kit.link.parties.contacts import with_contacts
from kit.link.parties.letters import with_letters
from kit.link.parties.name_questions import (
    ask_about_names,
    report_alike,
    report_strangers,
    withdraw_rival_jobs,
)
from kit.link.parties.owners import Owners
from kit.link.parties.payments import link_payments
from kit.link.parties.proposed import as_payments, with_proposed
from kit.link.parties.stand_ins import stand_in_table, with_stand_ins
from kit.link.portfolio import CITATIONS, ITEMS, PAYMENTS, Portfolio
from kit.policy import Policy
from kit.read.mapping import Mapping
from kit.read.tables.fields import KIND_LABELS

_BAD_STATUS = (
    "This payee's overall status is bad, so something may be open that has no column. Look before releasing."
)


def link(
    facts: Facts,
    policy: Policy,
    mapping: Mapping | None = None,
    today: date | None = None,
    *,
    stand_ins_on: date | None = None,
    check_run: Facts | None = None,
) -> Portfolio:
    """Log entries dated after `today` are left out. Too many links raise `UnreadableError`.

    With `stand_ins_on`, each payee with no held invoice gets the checklist of one that came on that day.
    So does each payment of a `check_run`.
    """
    mapping, source_tables = mapping or Mapping.empty(), facts.source_tables
    facts, joined = with_letters(facts, policy, mapping) if facts.letters else (facts, {})
    usual_day = _usual_day(facts)
    if stand_ins_on:
        facts = replace(facts, source_tables=(*facts.source_tables, stand_in_table(stand_ins_on)))
    if check_run:
        facts = Facts.join([facts, check_run])
    run_sources = [table.source for table in check_run.source_tables] if check_run else []
    context = Context(policy, mapping, facts.source_tables, usual_day, [*facts.problems], run_sources)
    owners = Owners(facts, context)
    holds = plausibility.plausible_holds(owners.with_keys(facts.holds), context)
    if stand_ins_on:
        holds = with_stand_ins(holds, facts, owners, context)
        facts = replace(facts, holds=tables.conformed(HOLDS, holds))
    holds, proposed = with_proposed(holds, owners, context) if check_run else (holds, [])
    payments, of_hold = merged = link_payments(facts, holds, owners, context)
    found = link_items(plausibility.plausible_items(facts.items, holds, context), merged, owners, context)
    ask_about_names(payments, owners.payees, context)
    report_alike(payments, owners, context)
    report_strangers(payments, owners.payees, context)

    reasons = facts.reasons.assign(payment=values_at(of_hold, facts.reasons["hold"]))
    kept = reasons[reasons["payment"].notna()]
    of_payee = entries_by_payee(facts.entries, payments, owners, context)
    periods = corrected_periods(of_payee, withdrawn(facts.entries), payments, owners, context)
    holding = find_holding(payments, found, kept, periods, owners.jobs, context)
    payments, items, lines, citations = holding[:4]
    withdraw_rival_jobs(owners, context)
    needed = lines[["payment", "item"]][lines["is_needed"]]
    payments = with_contacts(payments, facts, owners)
    plausibility.warn_of_unlikely_years(items, payments, needed, context)
    bad_status = items["payee_not_compliant"] & marked(needed["item"], len(items))
    context.report_rows(items, bad_status, "warning", "overall_status", _BAD_STATUS)
    items = with_receipts(items, facts.receipts, owners, context)

    # Citations are found before the log is applied, so an item that the log clears is still shown as cited.
    gone = withdrawn(facts.entries)
    placed = place_entries(of_payee, payments, items, lines, owners, context)
    gone |= dated_too_late(facts.entries, placed, today, context) if today else set()
    standing = [entry for entry in facts.entries if entry.id not in gone and entry.kind != "withdrawal"]
    report_unmatched(standing, placed, payments, context)
    report_still_listed(standing, placed, payments, facts.listed_at, context)
    checks = {item: [entry for entry in own if entry.id not in gone] for item, own in placed.on_item.items()}
    documents = LinkedDocuments()
    clues = cache(partial(PayeeClues, payments, items, facts.contacts, owners, mapping))
    if facts.documents:
        items = with_cancellations(
            items, cancellations(facts.documents, standing), payments, clues(), context
        )
    as_documented = holding._replace(items=items)
    needs = cache(lambda: Needs(as_documented, context))
    if facts.documents:
        documents = link_documents(facts, standing, checks, needs(), clues().senders, owners.jobs, context)
    for item, cleared in documents.cleared.items():
        checks[item] = [*checks.get(item, ()), *cleared.checks]
    checks = still_answering(checks, payments, items, citations)
    on_file = items
    items = with_start_dates(with_entries(_as_on_file(items), checks), items, documents.cleared)
    notes = NoteLinker(payments, owners, clues, context, today).link(
        facts, documents, LinkedTables(on_file, items, lines, citations), of_payee, gone
    )

    unusable = _without_holds(facts)
    problems = with_payments([*context.all_problems()], facts, of_hold, items, lines)
    problems += map(_needs_holds, unusable)
    unread = [*facts.unread, *(table.file for table in unusable if payments.empty)]
    return Portfolio(
        payments=tables.conformed(PAYMENTS, with_doubts(payments, problems, context)),
        items=tables.conformed(ITEMS, items),
        lines=lines,
        citations=tables.conformed(CITATIONS, citations),
        matches=documents.matches.sort_values("payment", kind="stable", ignore_index=True),
        policy=policy,
        documents=tuple(documents.received),
        company=documents.company,
        our_name=mapping.company or (documents.company and documents.company.sure_name),
        needs=cache(lambda: needs().by_line()),
        rejections=documents.rejections,
        entries=_entries_by_payment(facts.entries, placed, documents),
        documents_on=documents.on_payment,
        notes=notes,
        joined={key: of_hold.take(rows).dropna().tolist() for key, rows in joined.items()},
        proposed=as_payments(proposed, of_hold),
        source_tables=source_tables,
        reading_problems=tuple(problems),
        questions=(*facts.questions, *context.distinct_questions()),
        unread=tuple(dict.fromkeys(unread)),
        texts=facts.texts,
        payee_names=owners.payees.names,
        jobs=facts.jobs,
    )


def link_records(payments: Sequence[Payment], policy: Policy) -> Portfolio:
    return link(facts_of(payments), policy)


def _as_on_file(items: pd.DataFrame) -> pd.DataFrame:
    """Adds the values from before the review log is applied. A new log entry stores them."""
    marks = per_combination(
        items,
        ["has_namesake", "flag_status", "last_verified"],
        lambda has_one, *values: namesake_mark(*values) if has_one else None,
    )
    no_entry = nulls(len(items), LINE)
    return items.assign(
        flag_on_file=items["flag_status"],
        namesake=marks,
        last_verified_entry=no_entry,
        evidence_received_entry=no_entry,
    )


def _entries_by_payment(
    entries: Sequence[Entry], placed: Placed, documents: LinkedDocuments
) -> dict[int, list[Entry]]:
    found = defaultdict(dict, {at: {one.id: one for one in own} for at, own in placed.on_payment.items()})
    on_document: defaultdict[str | None, dict[int | None, Entry]] = defaultdict(dict)
    for entry in entries:
        on_document[entry.document][entry.id] = entry
    for payment, keys in documents.on_payment.items():
        for key in keys & on_document.keys():
            found[payment] |= on_document[key]
    return {payment: sorted(own.values(), key=lambda one: one.id or 0) for payment, own in found.items()}


def _without_holds(facts: Facts) -> list[SourceTable]:
    """The trackers, item tables and document logs that came without the holds that they need."""
    kinds = {table.kind for table in facts.source_tables}
    useless = set() if "holds" in kinds else set(TRACKING)
    if facts.holds.empty and kinds.isdisjoint({"holds", "register"}):
        useless.add("documents")
    return [table for table in facts.source_tables if table.kind in useless]


def _needs_holds(table: SourceTable) -> Problem:
    said = f"This is a {KIND_LABELS[table.kind]}, and no table of holds came with it. Give them together."
    return Problem(table.source, table.header_line, "error", said, "no_holds")


def _usual_day(facts: Facts) -> date:
    """The median hold date; failing that, the latest report's date, or today."""
    held_on = facts.holds["hold_set_on"].dropna()
    if len(held_on):
        return held_on.quantile(0.5, interpolation="higher").date()  # type: ignore[no-any-return]
    return max((table.dated for table in facts.source_tables if table.dated), default=date.today())
