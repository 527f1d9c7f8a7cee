"""Small invented trackers and hold reports, sent through the real readers."""

from tests.read.intake.reading import Read, as_csv

AS_OF = "2026-12-01"
_HOLD = {"Invoice": "7", "Vendor": "Orrell Glazing", "Hold Date": "2026-11-20", "Amount Held": "100.00"}
_ROW = {"Subcontractor": "Orrell Glazing", "GL Exp": "2027-06-01", "W-9": "X", "Last Checked": "2026-11-25"}
_ITEM = {
    "Vendor": "Orrell Glazing",
    "Requirement": "GL",
    "Status": "Compliant",
    "Last Verified": "2026-11-25",
}


def table(usual, rows):
    """A cell set to None takes its column away."""
    rows = [usual | row for row in rows or [{}]]
    headers = list(dict.fromkeys(name for row in rows for name, cell in row.items() if cell is not None))
    return as_csv([headers, *([row.get(name) or "" for name in headers] for row in rows)])


def holds(*rows):
    """Each is a memo, or a row's own cells."""
    return table(_HOLD, [{"Hold Reason": row} if isinstance(row, str) else row for row in rows])


def tracker(*rows):
    return table(_ROW, rows)


def items(*rows):
    return table(_ITEM | {"Evidence Received": ""}, rows)


def judged(*tables, as_of=AS_OF, **options):
    files = {f"{number}.csv": text for number, text in enumerate(tables, 1)}
    return Read(files, as_of=as_of, **{"regime": "standard"} | options)


def rows(payment):
    """From each cited item's part, or else its class, to its verdict."""
    return {
        row["item_ref"].partition("(")[2].rstrip(")") or row["item_ref"]: row["currency"]
        for row in payment["rows"]
    }


def only_row(read):
    (row,) = read.only["rows"]
    return row
