"""Seeded properties of the readers: no crash, and no damage that passes unreported."""

from datetime import date
from decimal import Decimal

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import kit
from evals.bench.registers import write_register
from evals.datasets.invented.saved_as import as_pdf
from kit.formats.delimited import read_delimited
from kit.text.dates import parse_date
from kit.text.money import parse_money
from tests.read.intake.reading import (
    HOLD_FILE,
    LINKED,
    REGISTER,
    Read,
    as_csv,
    register,
    register_content,
    rows_of,
)
from tests.read.intake.writers import as_mail, as_ods, as_xlsx

FILES = {
    "register.csv": REGISTER.encode(),
    **{name: text.encode() for name, text in LINKED.items()},
    "a.md": HOLD_FILE.encode(),
    "a.eml": bytes(as_mail(HOLD_FILE)),
    "a.pdf": as_pdf(HOLD_FILE),
    "a.xlsx": as_xlsx(Holds=rows_of(REGISTER)),
    "a.ods": as_ods(rows_of(REGISTER)),
}
PIECES = st.sampled_from(
    [b"", b",", b'"', b"\n", b"\r", b";", b"\0", b"\xff", b"Total", b"Status"]
) | st.binary(max_size=4)


@given(
    st.dates(date(1970, 1, 1), date(2069, 12, 31)),
    st.sampled_from(["%Y-%m-%d", "%d %B %Y", "%b %d, %Y", "%d-%b-%y", "%d.%m.%Y"]),
)
def test_a_written_date_reads_back(day, form):
    assert parse_date(day.strftime(form)).read(None) == day


@given(st.dates(date(1970, 1, 1), date(2099, 12, 31)), st.sampled_from(["%m/%d/%Y", "%d/%m/%Y", "%m%d%Y"]))
def test_a_date_of_unknown_order_is_right_or_unknown(day, form):
    assert parse_date(day.strftime(form)).read(None) in (day, None)


@given(st.integers(0, 10**14), st.sampled_from([",.", ".,", " ,", "'."]))
def test_a_written_amount_reads_back(cents, marks):
    amount = Decimal(cents).scaleb(-2)
    assert parse_money(f"{amount:,}".translate(str.maketrans(",.", marks))).amount == amount


@pytest.mark.slow
@settings(max_examples=15)
@given(st.lists(st.from_regex(r"\$?[0-9]{1,4}(,[0-9]{2,3}){0,4}(\.[0-9]{0,4})?", fullmatch=True), min_size=1))
def test_amounts_read_all_at_once_agree_with_those_read_singly(texts):
    read = Read(register(*({"Pay_App": f"PA-{n}", "Amount_Held": text} for n, text in enumerate(texts))))
    amounts = list(map(parse_money, texts))
    currency = next((one.currency for one in amounts if one and one.currency), None)  # one column, one sign
    singly = [(str(one.amount), currency) if one else None for one in amounts]
    together = [one["amount_held"] and (one["amount_held"], one["amount_currency"]) for one in read.payments]
    assert together == singly


@given(
    st.lists(st.lists(st.text('ab,"\n é', max_size=5).map(str.strip), min_size=3, max_size=3)),
    st.integers(0, 60),
    st.integers(160, 170),
)
def test_any_cells_survive_a_csv_file(rows, before, after):
    rows = [["a", "b", "c"]] * (before + 9) + rows + [["a", "b", "c"]] * after
    assert read_delimited("a.csv", as_csv(rows).encode()).top(len(rows)) == list(map(tuple, rows))


@pytest.mark.slow
@settings(max_examples=30)
@given(
    st.sampled_from(sorted(FILES)),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 30), PIECES), max_size=4),
)
def test_a_damaged_file_gives_payments_or_a_problem(name, edits):
    data = FILES[name]
    for place, cut, piece in edits:
        at = int(place * len(data))
        data = data[:at] + piece + data[at + cut :]
    read = Read((LINKED if name in LINKED else {}) | {name: data}, regime="standard")
    assert read.payments or read.portfolio.problems


@pytest.mark.slow
@settings(max_examples=30)
@given(st.integers(1, 5), st.sampled_from([5, 9, 10, 11]), st.integers(0, 12), st.sampled_from("xq?#@€"))
def test_damage_to_a_date_or_flag_is_reported_or_changes_nothing(row, column, at, mark):
    rows = rows_of(REGISTER)
    rows[row][column] = rows[row][column][:at] + mark + rows[row][column][at + 1 :]
    read = Read(as_csv(rows))
    assert row + 1 in [problem.line for problem in read.errors] or read.content == register_content()


def as_three_tables(register):
    """The same payments as holds with reasons in words, items, and a document log."""
    rows = pd.read_csv(register, dtype=str, keep_default_na=False)
    cited = rows[rows["Holding Payment"] == "Yes"].groupby(list(rows.loc[:, :"Amount Held"]), sort=False)
    owner = ["Vendor", "Subcontract"]
    received = rows.loc[rows["Evidence Received"] != "", [*owner, "Requirement", "Evidence Received"]]
    tables = {
        "holds.csv": cited["Requirement"].agg("; ".join).reset_index(name="Reason for Hold"),
        "items.csv": rows[[*owner, "Item Ref", "Requirement", "Status", "Last Verified"]],
        "documents.csv": received.rename(columns={"Evidence Received": "Received Date"}),
    }
    for name, table in tables.items():
        table.drop_duplicates().to_csv(register.with_name(name), index=False)
    return [register.with_name(name) for name in tables]


@pytest.mark.parametrize("seed", range(3))
def test_a_generated_register_gives_the_same_verdicts_in_each_form(tmp_path, seed):
    forms = [write_register(tmp_path / name, 200, seed) for name in ("a.csv", "a.xlsx")]
    reviews = [kit.review(kit.load(paths)) for paths in (*forms, as_three_tables(forms[0]))]
    first, *others = (
        review.rows[["application_ref", "item_ref", "currency"]].to_numpy().tolist() for review in reviews
    )
    assert len(first) > 200
    assert others == [first, first]
    assert [review.problems for review in reviews] == [[]] * 3
