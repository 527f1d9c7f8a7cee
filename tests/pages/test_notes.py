"""A payee's notes on the payment's page."""

from tests.link.tables import holds, tracker
from tests.pages.driving import press, said, visit


def test_one_click_settles_a_note(command, tmp_path):
    (tmp_path / "h.csv").write_text(holds("GL"))
    (tmp_path / "t.csv").write_text(tracker({"GL Exp": "2036-06-01", "Notes": "see <b>Tom"}))
    command("import", tmp_path / "h.csv", tmp_path / "t.csv", "--regime", "standard")
    app = visit("pages/payment.py", {"payment": "7"})
    assert "Unread note: Notes: see <b>Tom" in said(app)
    assert not any("<b>Tom" in element.proto.body for element in app.get("html"))
    next(box for box in app.text_input if box.key.startswith("notes") and box.label == "Your name").input(
        "Dana"
    )
    text = said(press(app, "I have read this"))
    assert "Note that was read" in text
    assert "Unread note" not in text
