"""Looking into the call ledger."""

import sqlite3
from contextlib import closing
from datetime import date

from kit.llm.ledger import Ledger


def sql(statement):
    with closing(sqlite3.connect(Ledger().path)) as ledger, ledger:
        return ledger.execute(statement).fetchall()


def calls_counted():
    return sql("SELECT day FROM calls").count((date.today().isoformat(),))
