"""An invented office with waivers by month, a supplier, other paperwork, and an invoice with retainage."""

from pathlib import Path

FILES = {
    "holds.csv": """Vendor,Job,Invoice,Description,Pay Type,Amount Held,Reason for Hold
Orrell Glazing,Depot,71,Nov progress,Progress,900.00,GL expired
Orrell Glazing,Depot,71,Nov progress,Retainage,100.00,RET
Ashgill Roofing,Depot,82,Nov progress,Progress,500.00,W-9
""",
    "tracker.csv": """Vendor,Email,GL Exp,W-9,Gate Pass
Orrell Glazing,ar@orrell.example,2099-01-01,Yes,No
Ashgill Roofing,ar@ashgill.example,2099-01-01,Yes,Yes
""",
    "waivers.csv": """Vendor,Job,Oct 2026 Cond,Oct 2026 Uncond,Nov 2026 Cond,Nov 2026 Uncond,Dec 2026 Cond
Orrell Glazing,Depot,Yes,Yes,No,No,No
Ashgill Roofing,Depot,Yes,Yes,Yes,No,No
""",
    "suppliers.csv": """Subcontractor,Job,Supplier,Released Through
Orrell Glazing,Depot,Keel Lumber Co,2026-09-30
""",
}


def written():
    for name, text in FILES.items():
        Path(name).write_text(text, encoding="utf-8")
    return [Path(name).resolve() for name in FILES]


def imported(command):
    assert command("import", *written(), "--regime", "standard").code == 0
