"""A list of contacts. Only each payee's e-mail address is read."""

import numpy as np

from kit.domain import facts, tables
from kit.domain.facts import Facts
from kit.read.tables.parse.owners import owner_columns, read_owners
from kit.read.tables.table import Table


def read_contacts(table: Table) -> Facts:
    addresses = table.columns["contact"]
    rows = np.flatnonzero(addresses.matches(r"\w@\w"))
    columns = table.places(rows) | owner_columns(read_owners(table), rows)
    return Facts(contacts=tables.table(facts.CONTACTS, columns | {"contact": addresses.categorical()[rows]}))
