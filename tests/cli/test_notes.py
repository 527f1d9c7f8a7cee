"""Reading a payee's notes settles them, for as long as their text stays the same."""

import pytest

from tests.link.tables import holds, tracker


@pytest.mark.slow
def test_a_note_from_import_to_release(command, tmp_path):
    kept = ("--workspace", tmp_path / "w.sqlite")

    def imported(note):
        (tmp_path / "h.csv").write_text(holds("GL"))
        (tmp_path / "t.csv").write_text(tracker({"GL Exp": "2036-06-01", "Notes": note}))
        command("import", tmp_path / "h.csv", tmp_path / "t.csv", "--regime", "standard", *kept)

    def state():
        (payment,) = command("review", "--as-of", "today", "--format", "json", *kept).json["payments"]
        return payment["nothing_open"], [note["status"] for note in payment["notes"]]

    def read():
        return command("record", "7", "--read-notes", "--by", "Dana", *kept)

    imported("see [b]Tom")
    assert state() == (None, ["unread"])
    assert "Read: Notes: see [b]Tom" in read().out
    assert state() == (True, ["read"])
    assert "no unread note" in read().err
    imported("see Tom today")
    assert state() == (None, ["unread"])
    read()
    command("withdraw", "2", "--by", "Dana", *kept)
    assert state() == (None, ["unread"])
    assert "Unread note: Notes: see Tom today" in command("release", "7", "--by", "Dana", *kept).out
