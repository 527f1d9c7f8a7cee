"""A list of jobs: each one's number, name, manager and project type."""

import numpy as np

from kit.domain import facts, tables
from kit.domain.facts import Facts
from kit.domain.names import name_key
from kit.read.tables.column import Column
from kit.read.tables.detect.logs import PUBLIC
from kit.read.tables.parse import values
from kit.read.tables.parse.owners import read_owners
from kit.read.tables.table import Table
from kit.read.vocabulary import status_key


def read_jobs(table: Table) -> Facts:
    owners = read_owners(table)
    rows = np.flatnonzero(~(owners["project"].blank & owners["project_number"].blank))
    columns = {
        "project": owners["project"],
        "project_number": owners["project_number"],
        "manager": values.read_names(table, "manager"),
        "verification_regime": values.read_names(table, "verification_regime").filled_from(_types(table)),
    }
    texts = {name: column.categorical()[rows] for name, column in columns.items()}
    return Facts(jobs=tables.table(facts.JOBS, table.places(rows) | texts))


def _types(table: Table) -> Column:
    """The policy's project type that each cell means. A no, or "Commercial", leaves it to the default."""
    regimes, answers = table.options.regime_names, table.options.words.answers
    public = regimes.get("publicworks") or next(
        (key for name, key in regimes.items() if "public" in name or "prevailing" in name), ""
    )

    def regime(text: str) -> str:
        is_public = answers.get(status_key(text)) == "yes" or PUBLIC.search(text)
        return regimes.get(name_key(text)) or (public if is_public else "")

    return values.read_names(table, "public_works").rewritten(regime)
