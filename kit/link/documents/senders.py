"""Which payee a document is from."""

import re
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

import pandas as pd

from kit.domain.documents import Document
from kit.domain.names import name_key, word_key
from kit.link.parties.near_names import NearNames
from kit.link.parties.payees import Payees
from kit.read.mapping import Mapping
from kit.reasons.requirements import WORD
from kit.text.firms import loose_key, trading_names
from kit.text.mentions import SHORTEST_FIRST_WORD, Mentions

_LOOK_ALIKES = {"rn": "m", "cl": "d", "vv": "w", "0": "o", "1": "l", "i": "l", "5": "s"}
_LOOK_ALIKE = re.compile("|".join(_LOOK_ALIKES))


class DocumentSender(NamedTuple):
    payees: list[int]  # the one that it is certainly from, or those that it may be from
    is_certain: bool = False


class Senders:
    def __init__(self, payees: Payees, payments: pd.DataFrame, mapping: Mapping) -> None:
        self._payees, self._answered = payees, mapping.meanings("payees")
        named = payments.dropna(subset=["payee", "payee_name"]).drop_duplicates("payee")
        self.names: dict[int, str] = dict(zip(named["payee"].tolist(), named["payee_name"], strict=True))
        self._by_name: defaultdict[str, set[int]] = defaultdict(set)
        self._by_trading_name: defaultdict[str, set[int]] = defaultdict(set)
        self._by_ocr_key: defaultdict[str, set[int]] = defaultdict(set)
        for spelling, payee in payees.spellings():
            if spelling.name:
                self.names.setdefault(payee, spelling.name)
                self._by_name[spelling.name].add(payee)
                for side in trading_names(spelling.name):
                    self._by_trading_name[loose_key(side)].add(payee)
                    self._by_ocr_key[_ocr_key(side)].add(payee)
        self._mentions = Mentions(self._by_name)

    @cached_property
    def _near(self) -> NearNames:
        return NearNames(self._by_name)

    def named(self, party: str | None) -> DocumentSender:
        """Either side of a "dba" counts. A similar name is only a suggestion, never certain."""
        if party is None:
            return DocumentSender([])
        if (payee := self._payees.find(party, party)) is not None:  # a person may give the vendor number
            return DocumentSender([payee], is_certain=True)
        if word_key(party) in self._answered:
            return DocumentSender([])
        sides = trading_names(party)
        exact = {payee for side in sides for payee in self._called(side)}
        if exact:
            return DocumentSender(sorted(exact), is_certain=len(exact) == 1)
        near = {payee for name in self._near.near(party) for payee in self._by_name[name]}
        misread = {payee for side in sides for payee in self._by_ocr_key.get(_ocr_key(side), ())}
        return DocumentSender(sorted(near | misread))

    def mentioned_in(self, text: str) -> DocumentSender:
        """The payees that a file's name or an e-mail names; failing that, those whose first word it has."""
        by_first_word = (
            payee for payee, word in self._first_words_in(text).items() if len(word) >= SHORTEST_FIRST_WORD
        )
        return DocumentSender(self.named_in(text) or list(by_first_word))

    def named_in(self, text: str) -> list[int]:
        whole = name_key(text)
        in_full = [payee for payee in self._first_words_in(text) if loose_key(self.names[payee]) in whole]
        shortened = [payee for name in self._mentions.named_in(text) for payee in self._by_name[name]]
        return list(dict.fromkeys([*in_full, *shortened]))

    def _first_words_in(self, text: str) -> dict[int, str]:
        words = set(map(name_key, WORD.findall(text)))
        first_words = ((payee, name_key(name.split()[0])) for payee, name in self.names.items())
        return {payee: word for payee, word in first_words if word in words}

    def on_its_page(self, document: Document) -> int | None:
        """The one payee whose whole name is among the firms on its page. Its file's name does not count."""
        firms = name_key(document.hint.partition("\n")[2].rpartition("\n")[2]) if document.pages else ""
        found = [payee for payee, name in self.names.items() if firms and loose_key(name) in firms]
        return found[0] if len(found) == 1 else None

    def _called(self, name: str) -> set[int]:
        payee = self._payees.find(name)
        return self._by_trading_name.get(loose_key(name), set()) if payee is None else {payee}


def _ocr_key(name: str) -> str:
    """A key that ignores OCR's usual mistakes. "Tarn" read as "Tam" is too unlike for `NearNames` to find."""
    return _LOOK_ALIKE.sub(lambda found: _LOOK_ALIKES[found[0]], loose_key(name))
