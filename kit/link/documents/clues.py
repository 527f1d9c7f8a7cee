"""Whom a file that was not recognised may be about. It need not give a name: a licence number will do."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

import pandas as pd
from rapidfuzz.distance import OSA

from kit.domain.documents import Document
from kit.domain.names import name_key
from kit.domain.plain_values import python_tuples
from kit.link.documents.senders import Senders
from kit.link.parties.owners import Owners
from kit.read.mapping import Mapping
from kit.reasons.note_words import ends_cover, is_grave, stops_money
from kit.text.firms import initials, name_words
from kit.text.mentions import Mentions, OtherNames, capitalised_in, trades_in, works_at
from kit.text.money import money_in

_HOLDS_MONEY = re.compile(
    r"(?i)\b(?:hold|stop|freeze|keep|pull|sit on|withhold|release no|pay no"
    r"|do ?n[o'’]t (?:cut|send|mail|release))\b"
    r"[^.]{0,32}\b(?:che(?:ck|que)|pay(?!roll)|money|funds|we owe)|\bdo ?n[o'’]?t pay\b"
    r"|\bno (?:further|more) (?:pay|che(?:ck|que))"
)
_ADDRESS = re.compile(r"[\w.+-]+@([\w-]+)(?:\.[\w-]+)+")
# A line may end in the middle of a sentence, but not before the next entry of a log.
_PASSAGE = re.compile(r"(?<=[.!?])\n|\n(?=\d\d?[/.)]|[-*•] )")
_CAPITALISED = re.compile(r"\b[A-Z][\w'’]*")
_SHORTEST_NUMBER, _FEWEST_INITIALS, _SHORTEST_MISSPELT = 4, 3, 6  # anything shorter could be anybody's

Concerned = tuple[int, int | None]  # a payee, and a payment unless it bears on all of that payee's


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
        contacts = owners.with_keys(contacts)
        self._other_names, self._hints = (
            OtherNames[int](python_tuples(contacts[[name, "payee"]].dropna().drop_duplicates()))
            for name in ("known_as", "hint")
        )

    def payees(self, text: str, party: str | None = None) -> list[int]:
        parties = filter(None, [party, *capitalised_in(text)])  # a name may be misspelt
        named = [payee for name in parties for payee in self.senders.named(name).payees]
        named += self.senders.mentioned_in(text).payees
        return list(dict.fromkeys([*named, *self.identified_in(text), *self.related_to(text)]))

    def identified_in(self, text: str) -> list[int]:
        return [payee for key in _identifiers_in(text) for payee in self._by_identifier.get(key, ())]

    def related_to(self, text: str) -> list[int]:
        """The payees whose supplier it names, or that it calls by another name."""
        supplied = (payee for name in self._suppliers.named_in(text) for payee in self._supplied[name])
        return [*supplied, *self._other_names.bearers_in(text)]

    def about(self, document: Document) -> list[Concerned]:
        text = text_of(document)
        named: list[Concerned] = [(payee, None) for payee in self.payees(text, document.party)]
        if found := [*named, *self.hinted_in_passages(text)] or (
            is_grave(text) and self._on_job_in(document.hint)
        ):
            return list(dict.fromkeys(found))
        may_be_anybodys = ends_cover(text) or _HOLDS_MONEY.search(text)
        return self._all_payees() if may_be_anybodys else []

    def hinted_in_passages(self, text: str) -> list[Concerned]:
        return [one for passage in _PASSAGE.split(text) for one in self.hinted_at(passage)]

    def hinted_at(self, text: str) -> list[Concerned]:
        """Where bad news gives no name, and speaks of "#2594", "the roofer" or all who are on a job."""
        if not is_grave(text):
            return []
        if self.senders.mentioned_in(text).payees:
            return [(payee, None) for payee in self._half_named(text)]
        hinted = [*self._hints.bearers_in(" ".join(_CAPITALISED.findall(text))), *self._half_named(text)]
        if identified := [*self.identified_in(text), *self.related_to(text), *hinted]:
            return [(payee, None) for payee in identified]
        if not (trades := trades_in(text)):
            return self._on_job_in(text) if stops_money(text) else []
        names = self.senders.names
        of_trade = [one for one in self._all_payees() if works_at(names.get(one[0], ""), trades)]
        return of_trade or self._on_job_in(text) or self._all_payees()

    def _half_named(self, text: str) -> Iterator[int]:
        """By its initials, or by its first word with one letter wrong."""
        words = _CAPITALISED.findall(text)
        capitals = {word.lower() for word in words if word.isupper() and len(word) >= _FEWEST_INITIALS}
        long = [name_key(word) for word in words if len(word) >= _SHORTEST_MISSPELT]
        for payee, name in self.senders.names.items():
            first = name_key(name.split()[0])
            is_misspelt = any(OSA.distance(word, first, score_cutoff=1) == 1 for word in long)
            if is_misspelt or not capitals.isdisjoint(initials(name)):
                yield payee

    def _on_job_in(self, text: str) -> list[Concerned]:
        job = self._jobs.mentioned_in(text)
        return (
            list(python_tuples(self._payments.loc[self._payments["job"] == job, ["payee", "id"]]))
            if job
            else []
        )

    def _all_payees(self) -> list[Concerned]:
        return [(payee, None) for payee in self._payments["payee"].unique().tolist()]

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
