from datetime import date

import pytest

from kit.app.actions.importing import import_files, settings_for_import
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
