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
_A_NAME = r"^\pL[\pL.,'’& -]* \pL[\pL.'’-]*$"


def read_contacts(table: Table) -> Facts:
    addresses = table.columns["contact"]
    rows = np.flatnonzero(addresses.matches(r"\w@\w"))
    columns = table.places(rows) | owner_columns(read_owners(table), rows)
    return Facts(contacts=tables.table(facts.CONTACTS, columns | {"contact": addresses.categorical()[rows]}))


def read_other_names(table: Table) -> pd.DataFrame:
    """Only words are kept, so no telephone number or address is."""
    parts = []
    for column in map(table.under, filter(_KNOWN_AS.search, table.layout.headers)):
        rows = np.flatnonzero(column.matches(_A_NAME))
        columns = table.places(rows) | owner_columns(read_owners(table.unreported), rows)
        parts.append(tables.table(facts.CONTACTS, columns | {"known_as": column.categorical()[rows]}))
    return tables.stack(facts.CONTACTS, parts)
