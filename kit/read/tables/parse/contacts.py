"""How to reach a payee, and what else a message may call it."""

import re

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
    named = ((table.under(header), _A_NAME) for header in filter(_KNOWN_AS.search, table.layout.headers))
    numbered = ((column, _A_NUMBER) for _, column in table.unread if _NUMBERED.search(column.header))
    for column, pattern in (*named, *numbered):
        rows = np.flatnonzero(column.matches(pattern))
        columns = table.places(rows) | owner_columns(read_owners(table.unreported), rows)
        parts.append(tables.table(facts.CONTACTS, columns | {"known_as": column.categorical()[rows]}))
    return tables.stack(facts.CONTACTS, parts)
