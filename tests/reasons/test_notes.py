"""Notes as clerks type them, each beside current insurance and a W-9."""

from pathlib import Path

from tests.link.tables import holds, judged, tracker

LINES = Path(__file__).with_name("notes.txt").read_text(encoding="utf-8").splitlines()[1:]
DATES = {"GL Exp": "11/15/2027", "WC Exp": "10/31/2027", "Last Checked": "12/28/2026"}


def test_only_the_harmless_notes_are_released():
    payees = {f"Firm {number}": line for number, line in enumerate(LINES)}
    report = holds(*({"Vendor": name, "Hold Date": "12/21/2026", "Hold Reason": "GL"} for name in payees))
    subs = tracker(*({"Subcontractor": name, "Notes": line[2:]} | DATES for name, line in payees.items()))
    payments = judged(report, subs, as_of="2027-01-02").payments
    released = {payees[payment["payee_name"]] for payment in payments if payment["nothing_open"]}
    assert released == {line for line in LINES if line.startswith("+")}
