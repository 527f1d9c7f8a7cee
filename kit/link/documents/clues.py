"""Whom a file that was not recognised may be about. It need not give a name: a licence number will do."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

import pandas as pd

from kit.domain.documents import Document
from kit.domain.names import name_key
from kit.domain.plain_values import python_tuples
from kit.link.documents.senders import Senders
from kit.link.parties.owners import Owners
from kit.read.mapping import Mapping
from kit.reasons.note_words import note_words
from kit.text.firms import name_words
from kit.text.mentions import Mentions, OtherNames
from kit.text.money import money_in

_ENDS_COVER = re.compile(
    r"(?i)\b(?:policy|coverage|licen[sc]e|bond|registration)\b[^.]{0,80}"
    r"\b(?:is|was|been|be) (?:hereby )?(?:cancel+ed|non-?renewed|suspended|revoked|terminated)"
)
_HOLDS_MONEY = re.compile(
    r"(?i)\b(?:hold|stop|freeze|keep|pull|sit on|withhold|release no|pay no"
    r"|do ?n[o'’]t (?:cut|send|mail|release))\b"
    r"[^.]{0,32}\b(?:che(?:ck|que)|pay(?!roll)|money|funds)|\bdo ?n[o'’]?t pay\b"
)
_ADDRESS = re.compile(r"[\w.+-]+@([\w-]+)(?:\.[\w-]+)+")
_SHORTEST_NUMBER = 4  # a shorter one could be anything


class PayeeClues:
    def __init__(
        self,
        payments: pd.DataFrame,
        items: pd.DataFrame,
        contacts: pd.DataFrame,
        owners: Owners,
        mapping: Mapping,
    ) -> None:
        self._payments, self._items = payments.dropna(subset="payee"), items.dropna(subset="payee")
        self.senders, self._jobs = Senders(owners.payees, payments, mapping), owners.jobs
        self._supplied: defaultdict[str, list[int]] = defaultdict(list)
        for supplier, payee in python_tuples(self._items[["supplier", "payee"]].dropna().drop_duplicates()):
            self._supplied[supplier].append(payee)
        self._suppliers = Mentions(self._supplied)
        named = owners.with_keys(contacts)[["known_as", "payee"]].dropna().drop_duplicates()
        self._other_names: OtherNames[int] = OtherNames(python_tuples(named))

    def payees(self, text: str, party: str | None = None) -> list[int]:
        named = [*self.senders.named(party).payees, *self.senders.mentioned_in(text).payees]
        identified = (one for key in _identifiers_in(text) for one in self._by_identifier.get(key, ()))
        return list(dict.fromkeys([*named, *identified, *self.related_to(text)]))

    def related_to(self, text: str) -> list[int]:
        """The payees whose supplier it names, or that it calls by another name."""
        supplied = (payee for name in self._suppliers.named_in(text) for payee in self._supplied[name])
        return [*supplied, *self._other_names.bearers_in(text)]

    def about(self, document: Document) -> list[tuple[int, int | None]]:
        """Pairs of payee and payment. The payment is None if the file bears on all of that payee's."""
        text = text_of(document)
        if payees := self.payees(text, document.party):
            return [(payee, None) for payee in payees]
        job = self._jobs.mentioned_in(document.hint)
        if job and note_words().trouble_or_hold.search(text):
            return list(python_tuples(self._payments.loc[self._payments["job"] == job, ["payee", "id"]]))
        may_be_anybodys = _ENDS_COVER.search(text) or _HOLDS_MONEY.search(text)
        return [(payee, None) for payee in self._payments["payee"].unique().tolist() if may_be_anybodys]

    @cached_property
    def _by_identifier(self) -> dict[str, set[int]]:
        """By an invoice's amount, an e-mail address, and the number of a vendor, invoice or policy."""
        found = defaultdict(set)
        for payee, cents in python_tuples(self._payments[["payee", "amount_cents"]]):
            found[f"${cents}"].add(payee)
        for payee, name in self.senders.names.items():  # as in "ap@acetile.example"
            words = [name_key(word) for word in name_words(name)]
            for length in range(1, len(words) + 1):
                found[f"@{''.join(words[:length])}"].add(payee)
        written = ["payee_number", "invoice", "subcontract", "contact"]
        for frame, names in ((self._payments, written), (self._items, ["policy_number"])):
            for payee, *texts in python_tuples(frame[["payee", *names]].drop_duplicates()):
                for key in _identifiers_in(" ".join(filter(None, texts))):
                    found[key].add(payee)
        # A domain that several payees share is a mail provider's, or the office's own.
        return {key: payees for key, payees in found.items() if key[0] != "@" or len(payees) == 1}


def text_of(document: Document) -> str:
    return "\n".join([document.hint, *document.lines])


def _identifiers_in(text: str) -> Iterator[str]:
    for word in text.split():
        if len(key := name_key(word)) >= _SHORTEST_NUMBER and any(map(str.isdigit, key)):
            yield key
    for address in _ADDRESS.finditer(text.lower()):
        yield from (address[0], f"@{name_key(address[1])}")
    yield from (f"${int(one.value.amount * 100)}" for one in money_in(text))
