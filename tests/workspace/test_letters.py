from datetime import date

import pytest

import kit
from kit.app.actions.importing import import_files, settings_for_import
from kit.app.actions.letter_corrections import confirmed
from kit.read.mapping import Mapping
from kit.workspace.workspace import Workspace
from tests.read.letters.reviewing import HEADER, LETTER, ODD_LETTER, ODD_REPLY, Model, taken_in

REPORT = {"holds.csv": f"{HEADER}Kestrel Masonry,24-101,77,500,2026-11-13,W-9\n"}


def invoices(path):
    return sorted(Workspace(path).portfolio().payments["application_ref"])


@pytest.mark.slow
def test_a_letter_adds_to_the_report_until_a_later_report_comes(tmp_path):
    path = tmp_path / "w.sqlite"
    import_files(path, taken_in(REPORT), "Pat", dated=date(2026, 11, 17))
    imported = import_files(path, taken_in({"a.txt": LETTER}), "Pat", dated=date(2026, 11, 18))
    assert (str(imported).startswith("Imported 1 letter"), invoices(path)) == (True, ["6120", "77"])
    assert import_files(path, taken_in({"b.txt": LETTER}), "Pat").letters == 0
    import_files(path, taken_in(REPORT), "Pat", dated=date(2026, 11, 24))
    assert invoices(path) == ["77"]


def test_two_letters_of_one_name_are_both_kept(tmp_path):
    path = tmp_path / "w.sqlite"
    for text in (LETTER, LETTER.replace("6120", "6121")):
        import_files(path, taken_in({"notice.txt": text}), "Pat")
    assert Workspace(path).portfolio().payments["source"].tolist() == ["notice.txt", "notice.txt (2)"]


def test_a_models_reading_is_paid_for_once(tmp_path):
    path, model = tmp_path / "w.sqlite", Model(ODD_REPLY)
    for name in ("a.txt", "copy.txt"):
        _, mapping = settings_for_import(path, None, None)
        import_files(path, taken_in({name: ODD_LETTER}, model, mapping=mapping), "Pat")
    assert (invoices(path), len(model.sent)) == (["6120"], 1)


def test_an_import_with_a_models_reading_leaves_confirmed_values(tmp_path):
    path, by_model = tmp_path / "w.sqlite", taken_in({"a.txt": ODD_LETTER}, Model(ODD_REPLY))
    (letter,) = by_model.facts.letters
    hold = letter.reading.holds[0].model_copy(update={"application_ref": "6121"})
    answers = Mapping.empty().with_letters({letter.key: confirmed(letter.reading, [hold], None)})
    import_files(path, taken_in({"a.txt": ODD_LETTER}, mapping=answers), "Pat")
    stale = Mapping.empty().with_letters({letter.key: letter.reading})
    for intake in (by_model, taken_in({"a.txt": ODD_LETTER}, mapping=stale)):
        import_files(path, intake, "Pat")
        assert (invoices(path), Workspace(path).mapping().letters) == (["6121"], answers.letters)


def test_a_memo_that_a_model_read_keeps_its_reading_in_the_next_import(tmp_path):
    path, memo = tmp_path / "w.sqlite", "the blue folder is stale"
    model = Model({"kinds": ["workers_comp"]})
    for day, reader in ((17, model), (24, None)):
        report = {"holds.csv": REPORT["holds.csv"].replace("W-9", memo)}
        import_files(path, taken_in(report, reader), "Pat", dated=date(2026, 11, day))
        assert Workspace(path).portfolio().items["part"].tolist() == ["workers_comp"]


BACKCHARGE = "November 17, 2026\n\nTo: Kestrel Masonry\n\nWe are holding invoice 77 because of a backcharge."
RELEASE = "November 25, 2026\n\nTo: Kestrel Masonry\n\nWe have released invoice 77."
OTHER = {"holds.csv": REPORT["holds.csv"].replace(",77,", ",78,")}
HELD_AGAIN = {"holds.csv": REPORT["holds.csv"].replace("11-13", "11-30")}


@pytest.mark.parametrize(
    ("weeks", "stands"),
    [
        ([REPORT, REPORT], True),
        ([HELD_AGAIN, HELD_AGAIN], True),
        ([REPORT | {"b.txt": RELEASE}, REPORT], False),
        ([OTHER, HELD_AGAIN], False),
    ],
)
def test_a_letters_reason_lasts_while_its_invoice_is_listed_or_until_it_is_lifted(tmp_path, weeks, stands):
    path = tmp_path / "w.sqlite"
    import_files(path, taken_in(REPORT | {"a.txt": BACKCHARGE}), "Pat", dated=date(2026, 11, 17))
    for files, day in zip(weeks, (date(2026, 11, 25), date(2026, 12, 1)), strict=True):
        import_files(path, taken_in(files), "Pat", dated=day)
    (reasons,) = kit.review(Workspace(path).portfolio()).payments["other_reasons"]
    assert bool(reasons) == stands
