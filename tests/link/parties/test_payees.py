"""Which payees and jobs are one."""

import pytest

from tests.link.tables import holds, items, judged, tracker


def read_with(in_report, in_tracker, numbers=(None, None), **options):
    report = holds({"Hold Reason": "GL", "Vendor": in_report, "Vendor No": numbers[0]})
    return judged(report, tracker({"Subcontractor": in_tracker, "Vendor No": numbers[1]}), **options)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("PIKE & DUNN ELECTRIC", "Pike and Dunn Electric"),
        ("Marlow Tile LLC", "Marlow Tile"),
        ("Quince Roofing, Inc.", "QUINCE ROOFING INC"),
        ("Evergale Roofing Co., Inc.", "Evergale Roofing Company"),
        ("The Tarn Group", "Tarn Group, L.L.C."),
    ],
)
def test_names_that_are_one_payee(one, other):
    read = read_with(one, other)
    assert (read.only["nothing_open"], read.codes) == (True, set())


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Castellan Drywall & Acou", "Castellan Drywall & Acoustics"),
        ("Orrel Glazing", "Orrell Glazing"),
        ("Tarn Paving", "J. Ames dba Tarn Paving"),
        ("Pena Framing", "Peña Framing"),
        ("Vantage Pntg", "Vantage Painting LLC"),
        ("Thistel Rfg", "Thistle Roofing"),
        ("PSE Inc", "Pacific Steel Erectors"),
        ("Pacific Steel Erectors, Inc.", "P. S. E."),
        ("B&D Mech", "Baker & Dunn Mechanical"),
        ("J. Ruiz Tile", "Ruiz Tile (Javier)"),
        ("Javier Ruiz Tile", "Ruiz Tile"),
        ("Ruiz, Javier", "Javier Ruiz"),
        ("Mtn View Plbg", "Mountain View Plumbing"),
        ("Fox Air", "Fix Air"),
        ("Ace Tyle", "Ace Tile"),
    ],
)
def test_a_near_name_is_offered_and_taken_only_when_the_user_says_so(one, other):
    read = read_with(one, other)
    assert (read.only["group"], read.only["provisional"], read.codes) == ("well_founded", True, {"near_name"})
    assert [(q.word, q.proposed) for q in read.portfolio.questions if q.topic == "payees"] == [(one, other)]
    assert read_with(one, other, mapping={"payees": {one: other}}).only["nothing_open"] is True


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Castellan Drywall & Acou", "Castellan Drywall & Acoustics"),
        ("Pena Framing", "Peña Framing"),
        ("Pacific Steel Erectors, Inc.", "P. S. E."),
    ],
)
def test_a_near_name_may_be_answered_the_other_way_round_or_declined(one, other):
    assert read_with(one, other, mapping={"payees": {other: one}}).only["nothing_open"] is True
    declined = read_with(one, other, mapping={"payees": {one: None}})
    assert (declined.only["group"], declined.codes) == ("well_founded", set())


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Hall Electric", "Hill Plumbing"),
        ("Ace Tile", "Allied Concrete Erectors"),
        ("Hale Air", "Hallberg Air"),
    ],
)
def test_a_payee_like_no_other_is_asked_about_with_nothing_proposed(one, other):
    read = read_with(one, other)
    assert [(q.word, q.proposed) for q in read.portfolio.questions if q.topic == "payees"] == [(one, None)]
    assert read.codes == set()
    assert read_with(one, other, mapping={"payees": {one: other}}).only["nothing_open"] is True


def test_a_third_spelling_is_still_asked_about():
    rows = items(
        {"Vendor": "Orrel Glazing"},
        {"Vendor": "Orell Glazing", "Requirement": "W-9", "Status": "Not received"},
    )
    answers = {"Orrell Glazing": "Orrel Glazing"}
    assert judged(holds("GL"), rows, mapping={"payees": answers}).only["nothing_open"] is None
    answers["Orell Glazing"] = "Orrell Glazing"
    assert judged(holds("GL"), rows, mapping={"payees": answers}).only["nothing_open"] is False


def test_different_digits_are_not_near():
    assert read_with("Unit 12 Builders", "Unit 13 Builders").codes == set()


def test_a_vendor_number_outranks_the_name():
    assert read_with("CASTELLAN DRYW", "Castellan Drywall", ("0410", "410")).only["nothing_open"] is True
    apart = read_with("Castellan Drywall", "Castellan Drywall", ("410", "411"))
    assert (apart.only["nothing_open"], apart.codes) == (False, {"near_name"})


def test_a_vendor_code_in_the_column_for_the_name_joins_on_the_number():
    read = read_with("V100", "Castellan Drywall", (None, "V0100"))
    assert (read.only["nothing_open"], read.codes) == (True, set())


def test_one_number_with_two_unlike_names_is_asked_about():
    read = read_with("Orrell Glazing", "Ashgill Roofing", ("410", "410"))
    assert (read.only["nothing_open"], read.codes) == (None, {"number_with_other_name"})


def test_a_legal_ending_never_joins_two_payees_of_one_table():
    both = tracker({"Subcontractor": "Tarn Paving LLC"}, {"Subcontractor": "Tarn Paving Inc", "W-9": ""})
    report = holds(
        *(
            {"Invoice": name, "Vendor": name, "Hold Reason": "GL"}
            for name in ("Tarn Paving LLC", "Tarn Paving")
        )
    )
    read = judged(report, both)
    assert (read["Tarn Paving LLC"]["nothing_open"], read["Tarn Paving"]["nothing_open"]) == (True, False)
    assert read.coded("near_name").line == 3


def test_a_misspelt_row_in_a_table_of_items_may_hide_an_open_one():
    misspelt = {"Vendor": "Orell Glazing", "Requirement": "W-9", "Status": "Not received"}
    assert judged(holds("GL"), items({}, misspelt)).only["nothing_open"] is None


def waiver_on(job, report, **options):
    waiver = {"Requirement": "Lien waiver", "Status": "Not received", "Job": job}
    return judged(holds(report | {"Hold Reason": "GL"}), items({}, waiver), **options)


@pytest.mark.parametrize(
    "job", ["24-101", "Lakeview Office", "24-101 Lakeview Office", "Lakeview Office (24-101)"]
)
@pytest.mark.parametrize(
    "report", [{"Job No": "24-101", "Job Name": "Lakeview Office"}, {"Job": "24-101 - Lakeview Office"}]
)
def test_a_job_is_matched_by_its_number_or_its_name(job, report):
    assert waiver_on(job, report).only["findings"] == ["uncited_open_item"]


def test_another_jobs_waiver_does_not_hold_a_payment():
    assert waiver_on("24-102", {"Job": "24-101"}).only["nothing_open"] is True


def test_one_job_is_never_proposed_for_two_numbers():
    waivers = (
        {"Requirement": "Lien waiver", "Status": "Not received", "Job": job} for job in ("24-101", "24-102")
    )
    read = judged(holds({"Job": "Lakeview Office", "Hold Reason": "GL"}), items({}, *waivers))
    asked = [(q.word, q.proposed) for q in read.portfolio.questions if q.topic == "jobs"]
    assert (asked, read.only["nothing_open"]) == ([("24-101", None), ("24-102", None)], None)
    numbered = {"Job No": "24-101", "Job Name": "Lakeview Office"}
    assert waiver_on("24-102", numbered).codes == set()


def test_a_number_in_one_table_and_a_name_in_the_other_may_be_one_job():
    report = {"Job": "Lakeview Office"}
    assert (waiver_on("24-101", report).only["nothing_open"], waiver_on("24-101", report).codes) == (
        None,
        {"near_job"},
    )
    assert (
        waiver_on("24-101", report, mapping={"jobs": {"24-101": "Lakeview Office"}}).only["nothing_open"]
        is False
    )
    assert waiver_on("24-101", report, mapping={"jobs": {"24-101": None}}).only["nothing_open"] is True


def test_a_payment_stays_in_doubt_until_the_last_of_many_jobs_is_answered():
    numbers = [f"24-{at}" for at in range(101, 131)]
    answers = {"jobs": dict.fromkeys(numbers[:-1])}
    waivers = [{"Requirement": "Lien waiver", "Status": "Not received", "Job": job} for job in numbers]
    read = judged(
        holds({"Job": "Lakeview Office", "Hold Reason": "GL"}), items({}, *waivers), mapping=answers
    )
    assert ("near_job" in read.codes, read.only["nothing_open"]) == (True, None)
