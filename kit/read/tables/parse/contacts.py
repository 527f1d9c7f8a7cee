"""How to reach a payee, and what else a message may call it."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from kit.domain import facts, tables
from kit.domain.facts import Facts
from kit.read.tables.parse.owners import owner_columns, read_owners
from kit.read.tables.table import Table

_KNOWN_AS = re.compile(
    r"(?i)\b(?:d[./]?b[./]?a|[af]/?k/?a|trad(?:e|ing) (?:name|as)|(?:legal|former) name|formerly"
    r"|contact(?: name| person)?$|owner(?: name)?$|principal$|president$)"
)
_NUMBERED = re.compile(
    r"(?i)\b(?:lic(?:en[sc]e)?|policy|pol|bond|reg(?:istration)?|cslb|ccb|roc)\b\.? ?(?:#|no\b|num|$)"
)
_SHORT_NAME = re.compile(r"(?i)short name|nickname|alias|abbrev|goes by")
_INSURER = re.compile(r"(?i)\b(?:carrier|insurer|surety|insurance (?:co\w*|provider))\b")
_A_WORD = r"^\pL{3,}$"
_A_NUMBER = r"^[\pL\d-]*\d{5}[\pL\d-]*$"
_A_NAME = r"^\pL[\pL.,'’& -]* \pL[\pL.'’-]*$"


def read_contacts(table: Table) -> Facts:
    addresses = table.columns["contact"]
    rows = np.flatnonzero(addresses.matches(r"\w@\w"))
    columns = table.places(rows) | owner_columns(read_owners(table), rows)
    return Facts(contacts=tables.table(facts.CONTACTS, columns | {"contact": addresses.categorical()[rows]}))


def read_other_names(table: Table) -> pd.DataFrame:
    """Names, and the numbers of licences and policies. No telephone, tax or account number is kept."""
    parts = []
    for header, kept_as, pattern in _naming_columns(table):
        column = table.under(header)
        if len(rows := np.flatnonzero(column.matches(pattern))):
            columns = table.places(rows) | owner_columns(read_owners(table.unreported), rows)
            parts.append(tables.table(facts.CONTACTS, columns | {kept_as: column.categorical()[rows]}))
    return tables.stack(facts.CONTACTS, parts)


def _naming_columns(table: Table) -> Iterator[tuple[str, str, str]]:
    """Each header, with what its cells are kept as, and the pattern of those that are."""
    for header in table.layout.headers:
        if _KNOWN_AS.search(header):
            yield from ((header, "known_as", _A_NAME), (header, "hint", _A_WORD))
        elif _SHORT_NAME.search(header):
            yield header, "known_as", f"{_A_NAME}|{_A_WORD}"
        elif _INSURER.search(header):
            yield header, "hint", f"{_A_NAME}|{_A_WORD}"
        elif _NUMBERED.search(header) and header in table.layout.unused:
            yield header, "known_as", _A_NUMBER
