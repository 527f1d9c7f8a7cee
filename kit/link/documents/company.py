"""Our own company, which a certificate must be made out to and a waiver given to."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Literal, NamedTuple

from rapidfuzz import fuzz

from kit.domain.documents import Document
from kit.domain.facts import SourceTable
from kit.link.documents.senders import Senders
from kit.text.firms import is_short_for, loose_key, trading_names

_AND_OTHERS = re.compile(r"(?i);|,? (?:and|&) its\b|, its\b| c/o | attn\b| ISAOA\b")
_NEARLY = 85  # of 100


class Company(NamedTuple):
    name: str
    # A name that only one payee's documents give is no evidence about those documents.
    known_from: Literal["user", "report", "documents", "one_payee"]

    @property
    def is_confirmed(self) -> bool:
        return self.known_from == "user"

    @property
    def sure_name(self) -> str | None:
        return None if self.known_from == "one_payee" else self.name

    def is_named(self, printed: str) -> bool | None:
        """None for a name that is only like ours, or has ours within it."""
        ours = trading_names(self.name)
        theirs = [side for name in _AND_OTHERS.split(printed) for side in trading_names(name)]
        pairs = [(one, other) for one in ours for other in theirs]
        if any(loose_key(one) == loose_key(other) for one, other in pairs):
            return True
        return None if any(_are_alike(*pair) for pair in pairs) else False


def find_company(
    confirmed: str | None, tables: Sequence[SourceTable], documents: Sequence[Document], senders: Senders
) -> Company | None:
    """As the user gave it; or else the firm in a report's title, or the one that most payees address."""
    if confirmed:
        return Company(confirmed, "user")
    addressed_by: defaultdict[str, set[str]] = defaultdict(set)
    spelt: dict[str, str] = {}
    for document in documents:
        is_a_suppliers = document.customer and senders.named(document.customer).is_certain
        if (name := document.holder or document.customer) and not is_a_suppliers:
            addressed_by[loose_key(name)].add(loose_key(document.party or ""))
            spelt.setdefault(loose_key(name), name)
    titled = [table.firm for table in tables if table.firm and not senders.named(table.firm).is_certain]
    if agreed := [name for name in titled if loose_key(name) in addressed_by]:
        return Company(agreed[0], "report")
    counts = sorted(map(len, addressed_by.values()), reverse=True)
    commonest = max(addressed_by, key=lambda key: len(addressed_by[key]), default="")
    if counts and counts[0] > max(counts[1:], default=1):
        return Company(spelt[commonest], "documents")
    if titled:
        return Company(titled[0], "report")
    return Company(spelt[commonest], "one_payee") if counts else None


def _are_alike(ours: str, theirs: str) -> bool:
    one, other = loose_key(ours), loose_key(theirs)
    return one in other or is_short_for(ours, theirs) or fuzz.ratio(one, other) >= _NEARLY
