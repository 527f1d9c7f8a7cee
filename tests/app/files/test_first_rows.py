from kit.app.files.first_rows import FirstRows


def test_amounts_are_shown_with_their_cents_and_other_numbers_as_they_are():
    cells = [["31750", "31750.5", "$31750.5"], ["1.5", "1.234", "-$20"], ["", "(5.00)", "12"]]
    shown = FirstRows(["Invoice", "Held", "Gross"], [2, 3, 4], cells).with_cents([("amount_held", "Held")])
    assert shown.cells == [
        ["31750", "31,750.50", "$31,750.50"],
        ["1.5", "1.234", "-$20.00"],
        ["", "(5.00)", "12"],
    ]
