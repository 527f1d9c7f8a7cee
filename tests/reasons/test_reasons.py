"""Reasons as people type them."""

import pytest

from kit.policy import Policy
from kit.reasons.reader import ReasonReader
from kit.reasons.requirements import Requirements
from tests.link.tables import holds, items, judged, only_row, rows, tracker

READER = ReasonReader(Requirements(Policy.load()), lambda text: text.upper() in ("CI-1", "CI-2"))
WAIVERS = (
    "Subcontractor,Job,Oct-26 Cond,Oct-26 Uncond,Nov-26 Cond,Nov-26 Uncond\nOrrell Glazing,24-101,X,,,\n"
)


@pytest.mark.parametrize(
    ("memo", "cites"),
    [
        ("GL exp 11/15", ["general_liability"]),
        ("License lapsed; also need Oct cond waiver", ["subcontractor_licence", "conditional Oct"]),
        ("Cert payroll w/e 11/7, 11/14 missing", ["certified_payroll 11/7", "certified_payroll 11/14"]),
        ("CPRs wk ending Nov 7 & Nov 14", ["certified_payroll Nov 7", "certified_payroll Nov 14"]),
        ("payroll WE 11-07 rejected", ["certified_payroll 11/07"]),
        ("cond. waiver on final pmt not signed", ["conditional_final"]),
        ("Closeout - need cond final", ["conditional_final"]),
        ("Auto expired, all other lines good thru June", ["auto"]),
        ("Invoice no. 30158 has no W-9", ["w9_tax_form"]),
        ("No bond required on this one. Need W9", ["w9_tax_form"]),
        ("Uncond final release required to close out", ["unconditional_final"]),
        ("1) prelim ack 2) supplier releases", ["lower_tier", "preliminary_notice_ack"]),
        ("W9 in. ins in. subcontract NOT in", ["Signed subcontract"]),
        (
            "Missing prelim ack as well as Nov waiver",
            ["preliminary_notice_ack", "lien_waiver_prior_cycle Nov"],
        ),
        ("GL ok, need WC", ["workers_comp"]),
        ("GL ok need WC", ["workers_comp"]),
        ("WC expired GL ok", ["workers_comp"]),
        ("GL and WC ok, no W-9", ["w9_tax_form"]),
        ("GL ok but W9", ["w9_tax_form"]),
        ("W9. GL ok", ["w9_tax_form"]),
        ("All insurance current except WC", ["workers_comp"]),
        ("WC not expired, need W-9", ["w9_tax_form"]),
        ("Umbrella limit $2M, need $5M", ["umbrella"]),
        ("Hold until punchlist complete", ["other"]),
        ("No W/C", ["workers_comp"]),
        ("W9 not on file", ["w9_tax_form"]),
        ("Insurance - WC expired", ["workers_comp"]),
        ("GL/Auto/Umb exp. 10-31-26", ["general_liability", "auto", "umbrella"]),
        ("COI received but expired", ["certificate_of_insurance"]),
        ("COI expired, emailed Bob 11/3", ["certificate_of_insurance"]),
        ("Oct cond & uncond waiver", ["conditional Oct", "unconditional Oct"]),
        ("cond and uncond waiver for October", ["conditional October", "unconditional October"]),
        ("Sep and Oct uncond waivers", ["unconditional Sep", "unconditional Oct"]),
        ("waiver requested 11/3", ["lien_waiver_prior_cycle"]),
        ("Missing waiver of subrogation", ["waiver_of_subrogation"]),
        ("Need final waiver for retainage", ["final"]),
        ("no issues with the W-9, need GL", ["general_liability"]),
        ("W9 rcvd 3/4, still need comp", ["workers_comp"]),
        ("certs expired, emailed Alonzo 1/5", ["certificate_of_insurance"]),
        ("gl lapsed 12/1 -mg", ["general_liability"]),
        ("no cp's since 11/14", ["certified_payroll"]),
        ("Oct uncond waiver o/s", ["unconditional Oct"]),
        ("bond rider for CO 4 outstanding", ["bond_rider"]),
        ("need cond waiver + PM hasn't approved", ["conditional", "other"]),
        ("own uncond + Pruvane Glass release", ["unconditional", "lower_tier from Pruvane Glass"]),
        ("Need Tessmore Electric Supply waiver thru 9/30", ["lower_tier 9/30 from Tessmore Electric Supply"]),
        ("need the quarry's waiver", ["lower_tier from quarry"]),
        ("Nov drywall - HOLD - no COI", ["certificate_of_insurance"]),
        ("CI-1 expired", ["CI-1"]),
        ("Compliance hold", ["compliance"]),
        ("Per the PM - backcharge", ["other"]),
        ("overbilling $1,200.00", ["other"]),
        ("AI endt missing, punch list", ["additional_insured", "other"]),
    ],
)
def test_what_a_memo_cites(memo, cites):
    read = READER.read(memo)
    assert (list(read.answer), read.unplaced, read.plain) == (cites, (), False)


@pytest.mark.parametrize(
    ("memo", "unplaced"),
    [
        ("see Bob", "see Bob"),
        ("COI rcvd", "COI rcvd"),
        ("Pending", "Pending"),
        ("COI exp, Nov drywall is awful", "Nov drywall is awful"),
        ("COI exp, need the blue folder", "need the blue folder"),
        ("need COI and walkthrough", "walkthrough"),
    ],
)
def test_words_that_fit_nothing_are_undetermined_and_asked_about(memo, unplaced):
    read = judged(holds(memo), tracker())
    assert rows(read.only)[unplaced] is None
    assert (read.only["nothing_open"], read.coded("reason_unplaced").line) == (None, 2)
    assert [(one.topic, one.word) for one in read.portfolio.questions if one.topic == "reasons"] == [
        ("reasons", memo)
    ]


def test_a_typed_reason_is_provisional_until_its_reading_is_confirmed():
    files = holds("GL exp 11/15"), tracker({"GL Exp": "2026-11-15"})
    first = judged(*files)
    (question,) = (one for one in first.portfolio.questions if one.topic == "reasons")
    again = judged(*files, mapping={"reasons": {question.word: question.proposed}})
    assert (first.only["provisional"], again.only["provisional"]) == (True, False)
    assert (again.verdicts, again.codes) == (first.verdicts, set())


def test_names_alone_need_no_confirmation():
    assert judged(holds("COI; W-9"), tracker({"W-9": ""})).only["provisional"] is False


@pytest.mark.parametrize(
    ("answer", "group"),
    [("other", "held_for_another_reason"), (["w9_tax_form"], "well_founded"), ([], "held_for_no_reason")],
)
def test_an_answer_says_what_a_memo_cites(answer, group):
    read = judged(holds("see Bob"), tracker({"W-9": ""}), mapping={"reasons": {"See Bob": answer}})
    assert (read.only["group"], read.review.complete) == (group, True)


@pytest.mark.parametrize(
    ("code", "memo", "cites", "others"),
    [
        ("INS", "", ["general_liability"], []),
        ("INS", "expired", ["general_liability"], []),
        ("INS", "No W-9", ["w9_tax_form", "general_liability"], []),
        ("INS", "GL", ["general_liability"], []),
        ("DISP", "No W-9", ["w9_tax_form"], ["DISP"]),
        ("DISP", "roof leak", [], ["roof leak"]),
    ],
)
def test_a_hold_code_and_its_memo_add_up(code, memo, cites, others):
    payment = judged(holds({"Hold Code": code, "Hold Memo": memo}), tracker()).only
    assert (list(rows(payment)), payment["other_reasons"]) == (cites, others)


def test_an_unknown_code_may_be_another_reason():
    files = holds({"Hold Code": "ZX", "Hold Memo": "COI"}), tracker()
    assert judged(*files).only["nothing_open"] is None
    assert judged(*files, mapping={"reasons": {"ZX": []}}).only["nothing_open"] is True


@pytest.mark.parametrize("code", ["H", "Manual", "On hold"])
def test_a_code_that_says_only_that_there_is_a_hold_is_no_reason(code):
    assert judged(holds({"Hold Code": code, "Hold Memo": "COI"}), tracker()).only["nothing_open"] is True


def test_what_a_memo_wants_for_a_job_with_no_row_is_not_open_on_another_job():
    report = holds(
        {"Job": "North", "Hold Reason": "GL"}, {"Invoice": "8", "Job": "South", "Hold Reason": "GL"}
    )
    read = judged(report, tracker({"Job": "North"}))
    assert (read["7"]["nothing_open"], read["8"]["group"]) == (True, "well_founded")


@pytest.mark.parametrize(("expires", "well_founded"), [("2026-11-15", True), ("2027-06-01", None)])
def test_a_payment_held_for_another_reason_never_escalates(expires, well_founded):
    read = judged(holds("GL; backcharge dispute"), tracker({"GL Exp": expires}))
    names = ("group", "well_founded", "escalate", "nothing_open", "other_reasons")
    assert [read.only[name] for name in names] == [
        "held_for_another_reason",
        well_founded,
        False,
        False,
        ["backcharge dispute"],
    ]
    assert (read.review.verdicts["no_current_reason"].any(), read.review.complete) == (False, True)


def test_a_class_cites_every_part_that_the_payee_has():
    read = judged(holds("COI"), tracker({"WC Exp": "2026-11-15"}))
    assert rows(read.only) == {"general_liability": "not_a_hold_reason", "workers_comp": "current"}


@pytest.mark.parametrize(
    ("as_of", "cited"), [("2026-12-01", "workers_comp"), ("2026-12-11", "certificate_of_insurance")]
)
def test_one_good_insurance_date_says_nothing_about_workers_comp(as_of, cited):
    read = judged(holds("WC expired"), tracker({"GL Exp": None, "COI Exp": "2026-12-10"}), as_of=as_of)
    assert (rows(read.only), read.only["findings"]) == ({cited: "current"}, [])


@pytest.mark.parametrize("others", [[], [tracker()], [tracker({"Subcontractor": "Ashgill Roofing"})]])
def test_where_no_source_could_hold_the_item_the_memo_stands_for_it(others):
    read = judged(holds("Cert payroll w/e 11/7 missing"), *others)
    assert (only_row(read)["currency"], only_row(read)["notes"]) == ("current", ["checked_at_hold"])
    assert read.only["items"][-1]["period"] == "2026-11-07"


def test_a_table_of_items_that_has_the_payee_and_lacks_the_item_has_no_record():
    assert only_row(judged(holds("W-9"), items()))["currency"] == "no_record_on_file"


def test_what_one_memo_wants_is_open_for_the_payees_other_payments():
    read = judged(holds("GL", {"Invoice": "8", "Hold Reason": "License"}), tracker())
    assert (read["7"]["nothing_open"], read["7"]["findings"]) == (False, ["uncited_open_item"])


@pytest.mark.parametrize(
    ("memo", "cited"),
    [
        ("lien waiver", {"conditional, Oct-26": "not_a_hold_reason", "unconditional, Oct-26": "current"}),
        ("Oct cond waiver", {"conditional, Oct-26": "not_a_hold_reason"}),
        ("uncond waiver thru 10/31", {"unconditional, Oct-26": "current"}),
        ("Nov cond waiver", {"conditional, Nov-26": "current"}),
    ],
)
def test_a_periods_blank_cell_is_due_once_it_has_ended_or_is_named(memo, cited):
    assert rows(judged(holds({"Hold Reason": memo, "Job": "24-101"}), WAIVERS).only) == cited


def test_a_period_without_a_year_is_the_one_nearest_to_the_hold():
    read = judged(holds({"Hold Reason": "Dec waiver", "Hold Date": "2027-01-08"}), as_of="hold")
    assert read.only["items"][0]["period"] == "2026-12"


def test_a_policys_own_class_outranks_a_part():
    classes = {"insurance": {"window_days": 30}, "comp": {"window_days": 3, "aliases": ["WC"]}}
    policy = Policy.from_dict({"format": 1, "classes": classes, "regimes": {"standard": {}}})
    columns = {"GL Exp": "2026-11-15", "Workers Comp Exp": "2026-11-15", "W-9": None}
    read = judged(holds("GL and work comp expired"), tracker(columns), policy=policy)
    assert rows(read.only) == {"general_liability": "current", "comp": "stale_elapsed"}
