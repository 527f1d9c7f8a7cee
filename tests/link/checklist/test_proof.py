"""Seeded properties of "nothing open", on invented offices that are in order until one thing is changed."""

import random

import pytest

from tests.read.intake.reading import Read, as_csv

NAMES = ["Orrell Glazing", "Ashgill Roofing", "Tarn Paving", "Quince Tile", "Rook Steel", "Vesk Framing"]
MEMOS = ["GL expired", "need Nov cond", "Oct uncond", "cert payroll", "no W-9", "COI", "supplier release"]
BAD_CELLS = ["Cancelled", "Rejected", "Suspended", "Expired", "No", "pending", "see Dana", "??"]
ADVERSE_NOTES = ["IRS levy received", "HOLD", "agent says policy is void", "ask Dana first", "went under?"]
HARMLESS_NOTES = ["renewal rcvd 12/3", "sole owner", "called twice", "good crew"]
SEEDS = range(3)

# For each table, what is due for a November invoice, and then what is not.
DUE = {
    "insurance": {"GL Exp": "2027-06-01", "WC Exp": "2027-03-01", "License Exp": "2028-01-31", "W-9": "X"},
    "waivers": {"Oct-26 Uncond": "X", "Nov-26 Cond": "X"},
    "payrolls": {"CPR W/E 11/14/26": "X", "CPR W/E 11/21/26": "X", "CPR W/E 11/28/26": "NP"},
    "suppliers": {"Released Thru": "2026-10-31"},
}
BESIDES = {
    "insurance": {},
    "waivers": {"Job": "24-101", "Oct-26 Cond": "X", "Nov-26 Uncond": "", "Final Cond": ""},
    "payrolls": {"Job": "24-101", "CPR W/E 12/05/26": ""},
    "suppliers": {"Job": "24-101", "Supplier": "Keel Lumber Co"},
}
DUE_CELLS = [(table, column) for table, cells in DUE.items() for column in cells]


class Office:
    """Each payee has one November invoice, held for something that is now in hand."""

    def __init__(self, seed):
        self.dice = random.Random(seed)
        self.tables = {
            table: {name: {"Subcontractor": name} | BESIDES[table] | DUE[table] for name in NAMES}
            for table in DUE
        }
        self.tables["holds"] = {
            name: {
                "Vendor": name,
                "Invoice": str(100 + at),
                "Job": "24-101",
                "Period To": "2026-11-30",
                "Hold Date": "2026-12-04",
                "Amount Held": f"{self.dice.randrange(100, 10**7) / 100:.2f}",
                "Hold Reason": self.dice.choice(MEMOS),
            }
            for at, name in enumerate(NAMES)
        }
        self.payee = self.dice.choice(NAMES)

    def set(self, table, column, text):
        for name, row in self.tables[table].items():
            row[column] = text if name == self.payee else row.get(column, "")
        return self

    def released(self, documents=()):
        """The files and their rows come in a new order each time."""
        files = dict(documents)
        for at, table in enumerate(self._shuffled(self.tables.values())):
            rows = self._shuffled(table.values())
            files[f"{at}.csv"] = as_csv([list(rows[0]), *(row.values() for row in rows)])
        read = Read(files, as_of="2026-12-14", regime="standard")
        return {one["payee_name"] for one in read.payments if one["nothing_open"]}

    @property
    def the_others(self):
        return set(NAMES) - {self.payee}

    def _shuffled(self, things):
        return self.dice.sample(list(things), len(things))


@pytest.mark.parametrize("seed", SEEDS)
def test_an_office_that_is_in_order_is_released_in_any_order(seed):
    office = Office(seed)
    assert office.released() == office.released() == set(NAMES)


@pytest.mark.parametrize(("table", "column"), DUE_CELLS)
def test_taking_away_the_evidence_for_a_due_line_stops_that_payment(table, column):
    office = Office(column).set(table, column, "")
    assert office.released() == office.the_others


@pytest.mark.parametrize(("table", "column"), DUE_CELLS)
def test_a_bad_or_unknown_status_stops_that_payment(table, column):
    office = Office(column)
    office.set(table, column, office.dice.choice(BAD_CELLS))
    assert office.released() == office.the_others


@pytest.mark.parametrize(
    "words", ["IRS levy", "GL cancelled", "not without Tom's OK", "WC limits too low", "need union letter"]
)
def test_more_words_in_a_memo_stop_that_payment(words):
    office = Office(words)
    office.set("holds", "Hold Reason", f"{office.tables['holds'][office.payee]['Hold Reason']}; {words}")
    assert office.released() == office.the_others


@pytest.mark.parametrize("table", DUE)
def test_an_adverse_note_in_any_table_stops_that_payment(table):
    office = Office(table)
    office.set(table, "Notes", office.dice.choice(ADVERSE_NOTES))
    assert office.released() == office.the_others


@pytest.mark.parametrize("table", DUE)
def test_a_harmless_note_stops_nothing(table):
    office = Office(table)
    assert office.set(table, "Notes", office.dice.choice(HARMLESS_NOTES)).released() == set(NAMES)


@pytest.mark.parametrize("seed", SEEDS)
def test_nothing_adverse_releases_a_payment_that_was_stopped(seed):
    office = Office(seed)
    office.set(*office.dice.choice(DUE_CELLS), "")
    for _ in range(3):
        office.set(office.dice.choice(list(DUE)), "Notes", office.dice.choice(ADVERSE_NOTES))
        office.set(*office.dice.choice(DUE_CELLS), office.dice.choice(BAD_CELLS))
        assert office.payee not in office.released()


def test_an_agents_word_of_cancellation_stops_that_payment():
    office = Office(0)
    mail = (
        "From: desk@agency.example\nDate: Mon, 07 Dec 2026 09:00:00 -0800\nSubject: Notice\n\n"
        f"The general liability policy of {office.payee} was cancelled effective 12/07/2026.\n"
    )
    assert office.released({"notice.eml": mail}) == office.the_others


@pytest.mark.parametrize("table", DUE)
def test_a_name_written_another_way_hides_nothing_that_is_owed(table):
    office = Office(table).set(table, next(iter(DUE[table])), "")
    first, last = office.payee.split()
    office.set(table, "Subcontractor", f"{first} Commercial {last}")
    assert office.released() == office.the_others


def test_a_table_whose_payees_are_in_no_other_stops_every_payment():
    office = Office(0)
    for at, row in enumerate(office.tables["payrolls"].values()):
        row["Subcontractor"] = f"Crew {at}"
    assert office.released() == set()
