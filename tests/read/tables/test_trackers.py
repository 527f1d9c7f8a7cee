"""Trackers as people keep them. Every name here is invented."""

from datetime import date

import pytest

from tests.read.tables.sheets import Read, workbook

GL, WC = "general_liability satisfied 2027-03-31", "workers_comp satisfied 2026-10-31"
W9 = "w9_tax_form satisfied"

SHAPES = {
    "one line": "Sub,GL Exp,Work Comp Expiration Date,W9 on file?\nOrrell,3/31/27,10/31/26,Y",
    "run together": "VendorName,GLExpDate,wc_expiry,W9Rcvd\nOrrell,3/31/27,10/31/26,2025-03-04",
    "a band that is not merged": """
,,Insurance Expiration,,,
Subcontractor,Trade,GL,WC,W-9,Notes
Orrell,Glass,3/31/27,10/31/26,3/4/25,call Ida""",
    "the payee's header on the upper line": """
Company,General Liability,,,,Workers' Comp,,,W-9
,Carrier,Limit,From,To,Carrier,From,To,
Orrell,Tarn Mutual,"$1,000,000",3/31/26,3/31/27,State Fund,10/31/25,10/31/26,on file""",
    "three lines": """
Subcontractor Tracker,,,,,
,Insurance,,,,Tax
,GL,,WC,,
Vendor,Policy #,Expires,Policy #,Expires,W-9
Orrell,GL-100,3/31/27,WC-200,10/31/26,✓""",
    "wrapped words": """
Subcontractor,General,Workers,W-9
Name,Liability,Comp,Received
Orrell,3/31/27,10/31/26,X""",
    "columns that follow their requirement": """
Name,GL Carrier,Policy No,Exp Date,Status,WC Carrier,Policy No,Exp Date,Status,W-9,Date Rcvd,Status
Orrell,Tarn Mutual,GL-100,3/31/27,Active,State Fund,WC-200,10/31/26,,Yes,3/4/25,""",
    "limits under the requirement's own name": """
Vendor,GL,GL Expires,Days Left,WC ($1M min),W-9,License #,Phone,Active?,Date Requested
Orrell,"$2,000,000",3/31/27,120,10/31/26,x,C-17 123456,555-0100,Y,11/2/26""",
    "ranges": "Vendor,GL Policy Dates,WC,W-9\nOrrell,3/31/26 - 3/31/27,exp. 10/31/26,rcvd 3/4/25",
    "trades as headings, a legend and a count": """
Subcontractor,GL,WC,W-9
Minimum required,$1M,Statutory,
Orrell,3/31/27,10/31/26,F
Total expired,0,1,
,,,
Legend:,,,
F = on file,N/A = not required,,
Red,Expired,,
Updated by Ida each Friday after the pay run,,,""",
}


@pytest.mark.parametrize("shape", SHAPES)
def test_a_shape_gives_the_same_items_and_no_warning(shape):
    read = Read(SHAPES[shape])
    assert (read.kinds, read.tracked, read.facts.problems) == (["tracker"], {"Orrell": [GL, WC, W9]}, ())


def cell(text, header="GL"):
    read = Read(f'Vendor,Last Checked,{header},Auto\nOrrell,11/30/26,"{text}",N/A\n')
    return read.items("flag_status", "expires_on", "evidence_received")[0], read


@pytest.mark.parametrize(
    ("flag", "texts"),
    {
        "satisfied": ["X", "yes", "✓", "✔️", "on file", "OK", "OK per Ida", "rcvd 11/3", "Yes - on file"],
        "waived": [
            "N/A",
            "na",
            "Exempt",
            "not required",
            "waived per Tom",
            "N/A - no vehicles",
            "Exempt (owner)",
        ],
        "not_received": ["", "No", "Missing", "need", "need new cert", "✗", "No - asked 11/2"],
        "expired": ["EXPIRED", "lapsed 10/31", "Expired-renewal requested"],
        "open": ["pending", "requested 11/16", "Requested 11/16/26", "pending - emailed agent"],
        "awaiting_review": ["rcvd, under review"],
    }.items(),
)
def test_a_cell_with_no_date(flag, texts):
    assert {text: cell(text)[0] for text in texts} == dict.fromkeys(texts, (flag, None, None))


@pytest.mark.parametrize(
    ("header", "text", "meant"),
    [
        ("GL", "3/1/27", ("satisfied", "2027-03-01", None)),
        ("GL", "Expired 10/31/26", ("expired", "2026-10-31", None)),
        ("GL", "OK thru 3/1/27", ("satisfied", "2027-03-01", None)),
        ("GL", "3/1/27 (pending)", ("open", None, None)),
        ("GL", "rcvd 10/28/26, exp 10/1/27", ("satisfied", "2027-10-01", "2026-10-28")),
        ("W-9", "3/4/25", ("satisfied", None, "2025-03-04")),
        ("W-9", "X 3/4/25", ("satisfied", None, "2025-03-04")),
        ("AI Endt", "3/4/25", ("satisfied", None, "2025-03-04")),
        ("Bond Expires", "3/4/27", ("satisfied", "2027-03-04", None)),
        ("COI Received", "3/4/26", ("satisfied", None, "2026-03-04")),
        ("Oct Waiver", "11/3", ("satisfied", None, None)),
        ("Missing W-9?", "Y", ("open", None, None)),
    ],
)
def test_a_cell_under_its_header(header, text, meant):
    assert cell(text, header)[0] == meant


@pytest.mark.parametrize(
    "text",
    [
        "see Ida",
        "?",
        "-",
        "X?",
        "Yes - old name",
        "No employees",
        "exp 3/1",
        "3/1",
        "#N/A",
        "waived until audit",
    ],
)
def test_any_other_cell_is_unknown_and_asked_about(text):
    (flag, *_), read = cell(text)
    assert (flag, read.problem("unknown_cell").lines) == (None, (2,))
    assert [(question.topic, question.word) for question in read.facts.questions] == [("statuses", text)]


def test_a_slip_gets_a_proposed_answer_and_the_answer_is_used():
    assert cell("pendng")[1].facts.questions[0].proposed == "open"
    read = Read("Vendor,GL,W-9\nOrrell,pendng,X\n", mapping={"statuses": {"pendng": "open"}})
    assert (read.items("flag_status"), read.codes, len(read.facts.questions)) == (
        ["open", "satisfied"],
        [],
        1,
    )


def test_a_legend_outranks_the_usual_meaning_of_a_mark():
    read = Read("Vendor,COI,W-9\nOrrell,X,R\n,,\nX = missing   R = received,,\n")
    assert read.items("flag_status") == ["not_received", "satisfied"]


def test_a_legend_may_name_the_paper():
    read = Read("Vendor,COI,W-9\nOrrell,R,M\n,,\nR = cert received   M = form missing,,\n")
    assert read.items("flag_status") == ["satisfied", "not_received"]


def test_a_column_for_a_documents_receipt_may_say_yes_or_no():
    read = Read("Vendor,Compliance type,Document received\nOrrell,W-9,true\nKell,W-9,false\n")
    assert [flag == "satisfied" for flag in read.items("flag_status")] == [True, False]


def test_an_x_beside_ticks_is_asked_about_where_nothing_else_could_mean_no():
    assert Read("Vendor,COI,W-9\nA,✓,✓\nB,X,✓\n").items("flag_status")[2] is None
    assert Read("Vendor,COI,W-9\nA,✓,\nB,X,✓\n").items("flag_status")[2] == "satisfied"


def test_rows_of_ticks_in_a_csv_file_are_ticks():
    read = Read("Sub,GL,Auto,WC,Umb,AI,W-9,License,Bond\n" + f"Alder Creek Electric{',✓' * 8}\n" * 40)
    assert set(read.items("flag_status")) == {"satisfied"}


def test_a_colour_alone_is_unknown():
    rows = [["Vendor", "COI", "W-9"], ["A", "X", "X"], ["B", "X"], ["C", "X"]]
    book = workbook(
        {"Subs": rows},
        lambda book, sheet: sheet.write_blank(2, 2, None, book.add_format({"bg_color": "green"})),
    )
    read = Read(book, "t.xlsx")
    assert read.items("flag_status")[3::2] == [None, "not_received"]
    assert read.problem("unknown_cell").lines == (3,)


def test_a_column_says_whether_a_requirement_applies():
    read = Read("Vendor,Bond Required,Bond Rcvd,WC Exp,WC Exempt\nA,No,No,,Y\nB,Yes,,,N\n")
    assert read.items("flag_status") == ["waived", "waived", "not_received", "not_received"]


def test_one_column_may_serve_two_requirements():
    assert Read("Vendor,GL/Auto Exp,GL AI\nA,2027-03-31,X\n").tracked == {
        "A": [GL, "auto satisfied 2027-03-31", "additional_insured satisfied"]
    }


def test_a_rows_check_applies_to_all_its_items_and_its_overall_status_to_none():
    read = Read("Vendor,GL,W-9,Status,Last Review\nA,X,X,Non-compliant,2026-11-02\nB,X,X,OK,\n")
    assert read.items("flag_status", "payee_not_compliant", "last_verified", "no_check_date") == [
        *[("satisfied", True, "2026-11-02", False)] * 2,
        *[("satisfied", False, None, True)] * 2,
    ]
    assert not read.facts.items["no_evidence_log"].any()


def test_a_column_that_fits_no_class_gives_items_until_a_mapping_says():
    rows = "Vendor,GL,Drug Test,Signed Contract,Cyber Liability,Union,Foreman\nA,N/A,X,No,2027-01-31,Y,Ida\n"
    assert Read(rows).items("requirement") == ["GL", "Drug Test", "Signed Contract", "Cyber Liability"]
    mapping = {
        "columns": {"Signed Contract": None},
        "requirements": {"Drug Test": "safety_orientation_record"},
    }
    assert Read(rows, mapping=mapping).tracked["A"][1:3] == [
        "safety_orientation_record satisfied",
        "Cyber Liability satisfied 2027-01-31",
    ]


def test_a_tab_names_the_requirement_of_its_months():
    rows = [["Sub", date(2026, 9, 1), date(2026, 10, 1)], ["A", "X"]]
    read = Read(workbook({"Lien Waivers": rows}), "t.xlsx")
    assert read.tracked == {
        "A": ["lien_waiver_prior_cycle 2026-09 satisfied", "lien_waiver_prior_cycle 2026-10 not_received"]
    }
    assert read.items("blank") == [False, True]


@pytest.mark.parametrize(
    ("name", "rows", "items"),
    [
        (
            "payroll log.csv",
            "Sub,W/E 11/7,11/14/26\nA,X,No",
            ["certified_payroll W/E 11/7 satisfied", "certified_payroll 2026-11-14 not_received"],
        ),
        (
            "t.csv",
            ",Week ending,\nSub,2026-11-07,2026-11-14\nA,X,X\n".replace("Week ending", "Certified Payroll"),
            ["certified_payroll 2026-11-07 satisfied", "certified_payroll 2026-11-14 satisfied"],
        ),
        (
            "t.csv",
            "Sub,Lien Waivers,\n,Sep,Oct\nA,X,X\n",
            ["lien_waiver_prior_cycle Sep satisfied", "lien_waiver_prior_cycle Oct satisfied"],
        ),
        (
            "waivers.csv",
            ",Oct-26,,Nov-26,\nSub,CP,UP,CP,UP\nA,X,X,X,N/A\n",
            [
                "conditional Oct-26 satisfied",
                "unconditional Oct-26 satisfied",
                "conditional Nov-26 satisfied",
                "unconditional Nov-26 waived",
            ],
        ),
        (
            "t.csv",
            "Sub,Month,Cond,Uncond\nA,Oct 2026,X,No\n",
            ["conditional Oct 2026 satisfied", "unconditional Oct 2026 not_received"],
        ),
        ("t.csv", "Sub,Uncond Waiver Thru,W-9\nA,2026-09-30,X\n", ["unconditional 2026-09-30 satisfied", W9]),
        (
            "t.csv",
            "General Liability Log,,,\nSub,Effective,Expires,Status\nA,2026-03-31,2027-03-31,Active\n",
            [GL],
        ),
    ],
)
def test_periods_and_what_the_sheet_is_about(name, rows, items):
    read = Read(rows, name)
    assert (read.tracked, read.codes) == ({"A": items}, [])


def test_a_merged_band_ends_where_its_cell_does():
    rows = [
        ["Vendor", "GL", None, None],
        [None, "Exp", "Status", "Last Checked"],
        ["A", "2027-03-31", "Pending", "2026-11-02"],
    ]
    book = workbook({"Subs": rows}, lambda _, sheet: sheet.merge_range(0, 1, 0, 2, "GL"))
    assert Read(book, "t.xlsx").items("flag_status", "last_verified", "payee_not_compliant") == [
        ("open", "2026-11-02", False)
    ]


@pytest.mark.parametrize(
    "captions",
    [("Job: 24-101 Depot", "Job: 24-102 School"), ("24-101 Depot", "24-102 School"), ("Depot", "School")],
)
def test_a_tracker_under_job_captions(captions):
    read = Read("Sub,Oct Waiver\n{},\nOrrell,X\n{},\nOrrell,No\n".format(*captions))
    assert read.items("payee_name", "project") == [("Orrell", "Depot"), ("Orrell", "School")]


def test_a_payee_with_nothing_on_file_is_no_caption():
    assert (
        Read("Sub,COI,W-9\nOrrell,X,X\nQuince,,\n").items("payee_name", "blank")[2:] == [("Quince", True)] * 2
    )


def test_insurance_given_once_covers_all_of_a_payees_jobs():
    read = Read("Sub,Job,GL,Oct Waiver\nOrrell,Depot,2027-03-31,X\n,School,,\n")
    assert read.items("project", "requirement", "flag_status") == [
        (None, "GL", "satisfied"),
        ("Depot", "Waiver", "satisfied"),
        ("School", "Waiver", "not_received"),
    ]


def test_a_list_of_jobs_is_not_one_job():
    assert Read('Sub,Job,COI,W-9\nA,"24-101, 24-102",X,X\n').items("project") == [None, None]


def test_two_tables_on_one_sheet():
    read = Read("Sub,GL,WC\nA,2027-03-31,2026-10-31\n,,\nLien Waivers,,\nSub,Sep,Oct\nA,X,X\n")
    assert read.tracked["A"] == [
        GL,
        WC,
        "lien_waiver_prior_cycle Sep satisfied",
        "lien_waiver_prior_cycle Oct satisfied",
    ]


def test_one_sheet_may_be_both_the_report_and_the_tracker():
    read = Read("Vendor,Invoice,Amount Held,Reason,GL Account,GL Exp,W-9\nA,1,5,COI,50100,2027-03-31,X\n")
    assert (read.kinds, read.tracked, read.memos) == (["holds", "tracker"], {"A": [GL, W9]}, [["COI"]])


def test_a_row_for_each_policy():
    read = Read("""
Company,Coverage,Carrier,Expires,Received
Orrell,General Liability,Tarn Mutual,2027-03-31,2026-04-02
Orrell,Workers Comp,,Exempt,
Orrell,W-9,,,2025-03-04
Orrell,Auto,,,
Instructions:,,,,
1. Coverage: General Liability, Auto, Umbrella,,
""")
    assert read.tracked == {"Orrell": [GL, "workers_comp waived", W9, "auto not_received"]}
    assert (read.codes, set(read.items("no_check_date"))) == ([], {True})


@pytest.mark.parametrize("corner", ["Requirement", "Subcontractor", ""])
def test_payees_across_the_top(corner):
    read = Read(f"""
Job: 24-101 Lakeview,,
{corner},Ash Grading,Birch Co
Trade,Earthwork,Pipe
Insurance,,
GL,2027-06-30,2026-11-01
W-9,X,
""")
    assert read.tracked == {
        "Ash Grading": ["general_liability satisfied 2027-06-30", "w9_tax_form satisfied"],
        "Birch Co": ["general_liability satisfied 2026-11-01", "w9_tax_form not_received"],
    }
    assert (set(read.items("project_number")), read.codes) == ({"24-101"}, [])


def test_a_list_of_required_limits_is_not_turned():
    assert Read("Requirement,Small Jobs,Large Jobs\nGL,1000000,2000000\nAuto,500000,1000000\n").kinds == [
        None
    ]
