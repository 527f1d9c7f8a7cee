"""Rows of an invented hold report and tracker."""

BY = ("--by", "Site office")

ORRELL = "101,Orrell Glazing,Quay,Ana,1000.00,2026-11-25,GL"
ASHGILL = "202,Ashgill Roofing,Depot,Ben,250.50,2026-11-25,W-9"
KELL = "303,Kell Paving,Depot,Ben,40.00,2026-11-25,WC"

ORRELL_LAPSED = "Orrell Glazing,2026-11-20,2027-06-30,X"
ORRELL_RENEWED = "Orrell Glazing,2027-11-20,2027-06-30,X"
ASHGILL_NO_W9 = "Ashgill Roofing,2027-06-30,2027-06-30,"


def dated(day):
    return "--dated", f"2026-12-{day:02}"
