"""Puts what is written about a payee on its payments. An unread note keeps them off "nothing open"."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from datetime import date
from functools import cache
from typing import NamedTuple

import pandas as pd

from kit.domain.facts import Facts
from kit.domain.letters import Letter, LetterHold
from kit.domain.masks import among, passing
from kit.domain.names import word_key
from kit.domain.notes import Note
from kit.domain.plain_values import chosen_rows, python_tuples
from kit.domain.problems import Problem, capped_with_summary, quoted
from kit.link.context import Context
from kit.link.documents.clues import PayeeClues
from kit.link.documents.linking import LinkedDocuments
from kit.link.documents.remarks import remarks
from kit.link.items.oddities import oddities
from kit.link.log.entries import ByPayee
from kit.link.note_records import LinkedTables, Records
from kit.link.parties.near_names import NearNames
from kit.link.parties.owners import Owners
from kit.reasons.claims import ClaimJudge
from kit.reasons.conditions import forms_in
from kit.reasons.note_words import is_about_the_firm, is_about_the_job, is_bad_news
from kit.reasons.notes import NoteJudge
from kit.reasons.reader import ReasonReader
from kit.reasons.trade_words import part_labels
from kit.text.mentions import Mentions

_QUOTED = 400  # characters of a letter
_ON_TERMS = re.compile(r"(?i)\b(?:until|unless)\b")
_OWNER = ["payee_name", "payee_number", "project", "project_number"]


class _Written(NamedTuple):
    note: Note  # harmless only if that is already known
    job: str | None
    words: str | None  # to judge: its text without the payee's name
    payment: int | None = None  # where it is about one alone


class NoteLinker:
    def __init__(
        self,
        payments: pd.DataFrame,
        owners: Owners,
        clues: Callable[[], PayeeClues],
        context: Context,
        today: date | None,
    ) -> None:
        self._payments, self._owners, self._clues, self._context = payments, owners, clues, context
        self._today = today or max(date.today(), context.usual_day)
        self._judge = NoteJudge(context.requirements, context.usual_day, context.mapping.date_order)
        self._claims = ClaimJudge(context.requirements, context.usual_day, self._today)
        self._reader = ReasonReader(context.requirements)

    def link(
        self,
        facts: Facts,
        documents: LinkedDocuments,
        tables: LinkedTables,
        entries: ByPayee,
        gone: Collection[int | None],
    ) -> dict[int, tuple[Note, ...]]:
        """By payment. Those that are unread are reported too."""
        of_payee: defaultdict[int, list[_Written]] = defaultdict(list)
        for payee, written in (
            *self._in_tables(facts.notes),
            *self._in_other_holds(),
            *self._in_letters(facts.letters),
            *self._in_unlisted_holds(facts.letters),
            *self._in_documents(documents, tables.items),
        ):
            of_payee[payee].append(written)
        for payee, payment, note in oddities(
            self._payments, tables.items, tables.lines, tables.citations, self._context
        ):
            of_payee[payee].append(_Written(note, None, None, payment))
        is_concerned = self._payments["payee"].isin(list(of_payee))
        records = Records(tables, self._context, self._today)
        linked = {}
        for payment, payee, job, why in chosen_rows(
            self._payments, is_concerned, "id", "payee", "job", "reason_text"
        ):
            standing = (entry for entry in entries.get(payee, ()) if entry.id not in gone)
            read = {wording for entry in standing for wording in (entry.notes_read or "").splitlines()}
            own = (one for one in of_payee[payee] if not (one.job and job) or one.job == job)
            own = (one._replace(words=None) if _has_another_form(one.note, why) else one for one in own)
            found = (
                self._judged(one, payment, records, read) for one in own if one.payment in (None, payment)
            )
            distinct = {(note.wording, note.status): note for note in reversed(list(found))}
            linked[payment] = tuple(reversed(distinct.values()))
        self._report(linked)
        return linked

    def _judged(self, written: _Written, payment: int, records: Records, read: Collection[str]) -> Note:
        note = written.note
        if written.words is not None:
            reading = self._judge.read(note.header, written.words)
            if reading.is_understood and all(
                self._claims.is_answered(claim, records.beside(note, payment, claim.requirement))
                for claim in reading.claims
            ):
                return note._replace(status="harmless")
        return note._replace(status="read") if note.status == "unread" and note.wording in read else note

    def _in_tables(self, notes: pd.DataFrame) -> Iterator[tuple[int, _Written]]:
        if notes.empty:
            return
        payees, answered = self._owners.payees, self._context.mapping.meanings("payees")
        held = self._payments.dropna(subset=["payee", "payee_name"]).drop_duplicates("payee")
        by_name = dict(python_tuples(held[["payee_name", "payee"]]))
        with_payments, near = set(self._payments["payee"].dropna().tolist()), NearNames(by_name)

        @cache
        def whose(source: str, name: str | None, number: str | None) -> list[int]:
            """A note under a near name counts too, until somebody says that it is another firm's."""
            payee = payees.of_spelling.get((source, name, number), payees.find(name, number))
            if payee is not None and payee in with_payments:
                return [payee]
            is_another = not name or word_key(name) in answered or (number and payee is not None)
            return [] if is_another else [by_name[other] for other in near.near(name or "")]

        on_job = defaultdict(list)
        for payee, job in python_tuples(self._payments[["payee", "job"]].dropna().drop_duplicates()):
            on_job[job].append(payee)
        job_key, mentions = cache(self._owners.jobs.key), cache(lambda name: Mentions([name]))
        rows = python_tuples(notes[["source", "line", "header", "text", *_OWNER]])
        for source, line, header, text, name, number, *project in rows:
            if not (name or number or any(project)):
                for payee, payment in self._clues().hinted_at(text):
                    yield (
                        payee,
                        _Written(Note(source, line, header or "", text, "unread"), None, None, payment),
                    )
                continue
            job = None if is_about_the_firm(text) and (name or number) else job_key(*project)
            for payee in whose(source, name, number) if name or number else on_job[job]:
                words = mentions(name).without_names(text).strip() if name and name != text else text
                yield payee, _Written(Note(source, line, header or "", text, "unread"), job, words)

    def _in_other_holds(self) -> Iterator[tuple[int, _Written]]:
        """A levy or a lien that holds one invoice stands against its payee's others too."""
        payments = self._payments
        is_grave = passing(payments["other_reasons"], is_about_the_job)
        is_grave |= passing(payments["reason_text"], is_about_the_firm)
        is_grave &= among(payments["payment_state"], ["held"])
        names = "source", "line", "payee", "payee_name", "job", "reason_text"
        against = defaultdict(list)
        for source, line, own, name, job, why in chosen_rows(payments, is_grave, *names):
            note = Note(source, line, "Hold", why or "", "unread")
            for payee in {own, *self._clues().senders.named_in(name or "")} - {None}:
                against[payee].append(_Written(note, None if is_about_the_firm(note.text) else job, None))
        is_concerned = payments["payee"].isin(list(against)) & ~is_grave
        for payee, payment in chosen_rows(payments, is_concerned, "payee", "id"):
            yield from ((payee, one._replace(payment=payment)) for one in against[payee])

    def _in_letters(self, letters: Sequence[Letter]) -> Iterator[tuple[int, _Written]]:
        """A letter that holds one payee's invoice may speak of another payee."""
        for letter in (one for one in letters if one.reading.holds):
            invoices = filter(_names_an_invoice, letter.reading.holds)
            own_names = [hold.payee_name for hold in invoices if hold.payee_name]
            own, without_own = (
                set(map(self._owners.payees.find, own_names)),
                Mentions(own_names).without_names,
            )
            for number, line in enumerate(letter.lines, 1):
                for payee in set(self._clues().senders.named_in(without_own(line))) - own:
                    yield payee, _Written(Note(letter.source, number, "Letter", line, "unread"), None, None)

    def _in_unlisted_holds(self, letters: Sequence[Letter]) -> Iterator[tuple[int, _Written]]:
        """A letter whose hold is on no row of the report may mean one that is, or be no hold letter at all.

        One that holds another invoice of a listed payee, for paperwork, is just about that.
        """
        if not letters:
            return
        is_in_a_letter = self._payments["source"].isin([letter.source for letter in letters])
        own, listed = self._payments[is_in_a_letter], self._payments[~is_in_a_letter]
        is_plain = (
            own["amount_cents"].notna()
            & own["application_ref"].notna()
            & own["other_reasons"].isna()
            & own["payee"].isin(listed["payee"].dropna())
        )
        in_doubt = set(own.loc[~is_plain & (own["payment_state"] == "held"), "source"].tolist())
        for letter in letters if len(listed) else ():
            text = " ".join(" ".join(letter.lines).split())
            lifts_anybodys = any(hold.released and not hold.payee_name for hold in letter.reading.holds)
            lifts_on_terms = any(hold.released for hold in letter.reading.holds) and _ON_TERMS.search(text)
            if letter.source in in_doubt or lifts_anybodys or lifts_on_terms or is_bad_news(text):
                note = Note(letter.source, None, "Letter", text[:_QUOTED], "unread")
                hinted = (payee for payee, _ in self._clues().hinted_in_passages("\n".join(letter.lines)))
                is_concerned = listed["payee"].isin([*self._clues().payees(text), *hinted])
                if not is_concerned.any() and not any(map(_names_an_invoice, letter.reading.holds)):
                    is_concerned = listed["payee"].notna()  # "Lou's check" may be anybody's
                for payee, payment in chosen_rows(listed, is_concerned, "payee", "id"):
                    yield payee, _Written(note, None, None, payment)

    def _in_documents(
        self, documents: LinkedDocuments, items: pd.DataFrame
    ) -> Iterator[tuple[int, _Written]]:
        if documents.received:
            for note, payee, payment in remarks(documents, self._payments, items, self._clues(), self._today):
                yield payee, _Written(note, None, None, payment)

    def _topic(self, text: str) -> str:
        """A guess only points the way: the note stays unread."""
        read, policy = self._reader.read(text), self._context.policy
        labels = (part_labels().get(one.key) or policy.class_label(one.item_class) for one in read.asks)
        return f" It may be about: {'; '.join(dict.fromkeys(labels))}." if read.asks and read.is_guess else ""

    def _report(self, linked: dict[int, tuple[Note, ...]]) -> None:
        held = set(self._payments.loc[self._payments["payment_state"] == "held", "id"].tolist())
        touched: defaultdict[Note, list[int]] = defaultdict(list)
        for payment, notes in linked.items():
            for note in (note for note in notes if note.status == "unread" and payment in held):
                touched[note].append(payment)
        by_source, topic = defaultdict(list), cache(self._topic)
        for note, payments in touched.items():
            said = f"A note on this payee has not been read: {quoted(note.wording, 120)}.{topic(note.text)}"
            by_source[note.source].append(
                Problem(
                    note.source, note.line, "warning", said, "unread_remark.note", payments=tuple(payments)
                )
            )
        for problems in by_source.values():
            self._context.problems += capped_with_summary(problems)


def _has_another_form(note: Note, reason: str | None) -> bool:
    """As "CG 20 10 rcvd" has, beside a hold for the CG 20 37."""
    given = forms_in(note.text)
    return bool(given) and not given.issuperset(forms_in(reason or ""))


def _names_an_invoice(hold: LetterHold) -> bool:
    return bool(hold.application_ref or hold.amount_held)
