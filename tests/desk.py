"""An invented office, and check runs to screen against it."""

from datetime import date

from kit.app.files.loading import read_options, read_sources
from kit.app.session.office import Office
from kit.read.sources import Source

DAY = date(2026, 12, 15)
TRACKER = """Vendor,GL Exp,W-9,Notes
Orrell Glazing,2026-11-30,Y,
Ashgill Roofing,2099-01-01,Y,
Brindle Scaffold,2026-12-24,Y,
Corwin Paving,2099-01-01,Y,IRS levy served 12/1
Dunmore Steel,2099-01-01,Y,
Elmhurst Signs,2099-01-01,,
Farrow Concrete,2099-01-01,Y,
"""
WAIVERS = """Vendor,Job,Oct 2026 Cond,Nov 2026 Cond
Ashgill Roofing,Depot,Y,Y
Brindle Scaffold,Depot,Y,
Dunmore Steel,Depot,Y,Y
Garrow Tile,Depot,Y,Y
"""
HOLDS = """Vendor,Job,Invoice,Description,Amount Held,Reason for Hold
Orrell Glazing,Depot,71,Nov progress,900.00,GL expired
Dunmore Steel,Depot,D-5,Nov progress,700.00,Backcharge dispute
Ashgill Roofing,Depot,82,Nov progress,500.00,W-9
Farrow Concrete,Depot,F-1,Nov progress,300.00,Tax levy
"""
FILES = {"holds.csv": HOLDS, "tracker.csv": TRACKER, "waivers.csv": WAIVERS}


def sources(files):
    return [Source(name, text.encode()) for name, text in files.items()]


def office(files=FILES):
    options = read_options(regime="standard")
    return Office(read_sources(sources(files), options).facts, options.policy, options.answers, DAY)
