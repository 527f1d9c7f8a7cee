"""The letters in letters.txt, each with its right reading."""

from pathlib import Path

from kit.formats.text import SourceText


def _cases():
    for case in (Path(__file__).parent / "letters.txt").read_text(encoding="utf-8").split("\n=== ")[1:]:
        name, *lines = case.split("\n")
        text = "\n".join(line for line in lines if not line.startswith("=> "))
        yield name, (SourceText(f"{name}.txt", text), [line[3:] for line in lines if line.startswith("=> ")])


CASES = dict(_cases())


def in_short(hold):
    """As letters.txt writes it."""
    if hold.released:
        return f"released {hold.application_ref}"
    job, cites = hold.project_number or hold.project, "; ".join(hold.cites)
    amount = hold.amount_held and f"{hold.amount_held:.2f}"
    values = [hold.payee_name, job, hold.application_ref, hold.hold_set_on, amount, cites]
    return " | ".join(str(value or "-") for value in values)
