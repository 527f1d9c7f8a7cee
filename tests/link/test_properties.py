"""Seeded properties of linking: what must hold for any tracker and report."""

import random
from decimal import Decimal

import pytest

from tests.link.tables import judged
from tests.read.intake.reading import as_csv, rows_of

COLUMNS = {"GL Exp": "GL", "WC Exp": "WC", "License Exp": "License", "W-9": "W-9"}
NAMES = ["Orrell Glazing", "Ashgill Roofing", "Tarn Paving", "Quince Tile", "Rook Steel", "Vesk Framing"]
HOLDS = ["Invoice", "Vendor", "Job", "Hold Date", "Amount Held", "Hold Reason"]
ITEMS = ["Requirement", "Status", "Expiration Date", "Last Verified", "Evidence Received"]
SEEDS = range(4)


class Contractor:
    """One set of facts, which can be written out in each form."""

    def __init__(self, seed):
        dice = random.Random(seed)
        self.checked = {name: dice.choice(["2026-09-01", "2026-11-25"]) for name in NAMES}
        self.cells = {
            name: {
                column: dice.choice(
                    ["X", "X", "X", ""]
                    if column == "W-9"
                    else ["2027-06-01"] * 5 + ["2026-11-15", "2026-08-31"]
                )
                for column in COLUMNS
            }
            for name in NAMES
        }
        self.holds = [
            [f"{number}", dice.choice(NAMES), dice.choice(["North", "South"]), "2026-11-20",
             f"{dice.randrange(100, 10**7) / 100:.2f}",
             "; ".join(dice.sample(list(COLUMNS.values()), dice.randint(1, 2)))]
            for number in range(101, 113)
        ]  # fmt: skip

    def report(self):
        return as_csv([HOLDS, *self.holds])

    def tracker(self):
        rows = ([name, *self.cells[name].values(), self.checked[name]] for name in NAMES)
        return as_csv([["Subcontractor", *COLUMNS, "Last Checked"], *rows])

    def items(self):
        return as_csv([["Vendor", *ITEMS], *([name, *item] for name in NAMES for item in self._items(name))])

    def register(self):
        rows = (
            [*hold[:-1], *item, "Yes" if item[0] in hold[-1] else "No"]
            for hold in self.holds
            for item in self._items(hold[1])
        )
        return as_csv([[*HOLDS[:-1], *ITEMS, "Holding Payment"], *rows])

    def _items(self, name):
        for column, cell in self.cells[name].items():
            status, expires = (
                ("Compliant", cell) if cell[:1].isdecimal() else ("Compliant" if cell else "Not received", "")
            )
            yield [COLUMNS[column], status, expires, self.checked[name], ""]


def answers(read):
    return {
        payment["application_ref"]: (
            *(payment[name] for name in ("amount_held", "group", "nothing_open", "findings")),
            sorted((row["item_ref"], row["currency"], row["refresh_due"]) for row in payment["rows"]),
        )
        for payment in read.payments
    }


def shuffled(text, dice):
    header, *rows = rows_of(text)
    return as_csv([header, *dice.sample(rows, len(rows))])


@pytest.mark.parametrize("seed", SEEDS)
def test_a_tracker_linked_tables_and_one_long_table_give_the_same_verdicts(seed):
    facts = Contractor(seed)
    by_tracker = answers(judged(facts.report(), facts.tracker()))
    assert len({answer[1] for answer in by_tracker.values()}) > 1
    assert answers(judged(facts.report(), facts.items())) == by_tracker
    assert answers(judged(facts.register())) == by_tracker


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_the_order_of_rows_and_files_changes_nothing(seed):
    facts, dice = Contractor(seed), random.Random(seed)
    expected = answers(judged(facts.report(), facts.tracker()))
    for items in (facts.tracker(), facts.items()):
        assert answers(judged(shuffled(items, dice), shuffled(facts.report(), dice))) == expected
    assert answers(judged(shuffled(facts.register(), dice))) == expected


@pytest.mark.parametrize("seed", SEEDS)
def test_held_money_is_neither_lost_nor_doubled(seed):
    facts = Contractor(seed)
    overlapping = as_csv([HOLDS, *facts.holds[:8]]), as_csv([HOLDS, *facts.holds[5:]])
    for tables in (
        [facts.register()],
        [*overlapping, facts.tracker()],
        [facts.report(), facts.tracker(), facts.items()],
    ):
        held = sum(Decimal(payment["amount_held"]) for payment in judged(*tables).payments)
        assert held == sum(Decimal(hold[4]) for hold in facts.holds)


@pytest.mark.parametrize("seed", SEEDS)
def test_another_payees_or_jobs_rows_change_nothing(seed):
    facts = Contractor(seed)
    expected = answers(judged(facts.report(), facts.tracker()))
    report = facts.report() + "900,Yarrow Fencing,North,2026-11-21,5.00,WC; Oct waiver\n"
    report += f"901,{NAMES[0]},East,2026-11-21,5.00,Oct waiver\n"
    waivers = as_csv(
        [
            ["Subcontractor", "Job", "Oct-26 Cond", "Oct-26 Uncond"],
            *([name, "East", "", ""] for name in NAMES),
        ]
    )
    log = as_csv([["Vendor", "Requirement", "Date Received"], ["Yarrow Fencing", "GL", "2026-11-30"]])
    found = answers(judged(report, facts.tracker() + "Yarrow Fencing,,,,,\n", waivers, log))
    assert {reference: found[reference] for reference in expected} == expected


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_damaging_one_cell_never_gives_nothing_open_without_a_problem_that_names_it(seed):
    facts, dice = Contractor(seed), random.Random(seed)
    tables = [facts.report(), facts.tracker() if seed % 2 else facts.items()]
    safe = {payment["amount_held"] for payment in judged(*tables).payments if payment["nothing_open"]}
    for _ in range(10):
        which = dice.choice([0, 1, 1])
        rows = rows_of(tables[which])
        row, column = dice.randrange(len(rows)), dice.randrange(len(rows[0]))
        cell, at = rows[row][column], dice.randrange(len(rows[row][column]) + 1)
        rows[row][column] = dice.choice(["#REF!", "?", cell[:at] + dice.choice("q?#") + cell[at + 1 :]])
        read = judged(*(as_csv(rows) if at == which else table for at, table in enumerate(tables)))
        named = {
            line
            for one in read.review.problems
            if one.source == f"{which + 1}.csv"
            for line in one.lines or [one.line]
        }
        newly = [p for p in read.payments if p["nothing_open"] and p["amount_held"] not in safe]
        assert not newly or row + 1 in named, (rows[row], newly)
