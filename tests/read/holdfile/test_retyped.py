"""An ordinary variant of a hold file reads like the clean one."""

import re
import textwrap
from functools import cache

import pytest

from tests.holds import CONTACT_DETAILS, SAMPLE, hold, item, payment, report, row
from tests.read.intake.reading import Read

HEADING = re.compile(r"^(.+)\n-{3,}$", re.MULTILINE)
NOTICE = "CI-81001, CI-81002, CI-81003, CI-81004, CI-81009"
SECTIONS = SAMPLE.split("\n\n")


def dates_as(pattern):
    return re.sub(r"(\d{4})-(\d\d)-(\d\d)", pattern, SAMPLE)


VARIANTS = {
    "byte order mark": SAMPLE.encode("utf-8-sig"),
    "UTF-16": SAMPLE.encode("utf-16"),
    "UTF-16 without a mark": SAMPLE.encode("utf-16-le"),
    "Windows-1252 dashes": SAMPLE.replace(" -- ", " – ").encode("cp1252"),
    "Windows line ends": SAMPLE.replace("\n", "\r\n"),
    "old Mac line ends": SAMPLE.replace("\n", "\r"),
    "double spaced": SAMPLE.replace("\n", "\n\n"),
    "no blank lines": SAMPLE.replace("\n\n", "\n"),
    "tabs": SAMPLE.replace(": ", ":\t"),
    "tabs for colons": re.sub(r"(?m)^([A-Z][a-z ]{3,18}): ", r"\1\t", SAMPLE),
    "non-breaking spaces": SAMPLE.replace(" ", "\xa0"),
    "stray spaces": SAMPLE.replace(" ", "  ").replace("\n", " \n  ").replace(":", " :"),
    "upper case": SAMPLE.upper(),
    "lower case": SAMPLE.lower(),
    "underlined with =": HEADING.sub(r"\1\n=====", SAMPLE),
    "# headings": HEADING.sub(r"## \1", SAMPLE),
    "colon headings": HEADING.sub(r"\1:", SAMPLE),
    "bare headings": HEADING.sub(r"\1", SAMPLE),
    "numbered bold headings": HEADING.sub(r"**3. \1**", SAMPLE),
    "headings and values on one line": re.sub(r"(?m)^(Pay Application|Payee|Project)\n-+\n", r"\1: ", SAMPLE),
    "bulleted bold labels": re.sub(
        r"(?m)^(Class|Flag|Last verified|Evidence received):", r"- **\1:**", SAMPLE
    ),
    "values under their labels": SAMPLE.replace("Last verified: ", "Last verified:\n"),
    "a title": "Compliance hold report Q1\n=======\nPrinted for the weekly meeting\n\n" + SAMPLE,
    "titled like its first heading": "PAY APPLICATION\n\n" + SAMPLE,
    "sections reversed": "\n\n".join([*SECTIONS[-2::-1], SECTIONS[-1]]),
    "rules between sections": SAMPLE.replace("\n\n", "\n__________\n\n"),
    "page numbers": SAMPLE.replace("Flag:", "\fPage 2 of 9\nFlag:"),
    "quoted in a reply": textwrap.indent(SAMPLE, "> ", lambda _: True),
    "narrow": "\n".join(textwrap.fill(line, 42) for line in SAMPLE.split("\n")),
    "word-processor dashes": SAMPLE.replace(" -- ", "—").replace("CI-", "CI‑"),
    "everyday words": SAMPLE.replace("not_received", "Not Received")
    .replace("public_works", "Public works")
    .replace("w9_tax_form", "W-9")
    .replace("certificate_of_insurance", "COI"),
    "notice with semicolons and and": SAMPLE.replace(
        NOTICE, "ci-81001; CI–81002;\nCI-81003, CI-81004 and CI-81009."
    ),
    "notice with bullets": SAMPLE.replace(NOTICE, "\n• " + NOTICE.replace(", ", "\n• ")),
    "notice wrapped at a dash": SAMPLE.replace(NOTICE, NOTICE.replace("CI-81003", "CI-\n81003")),
    "notice wrapped like a heading": SAMPLE.replace(
        NOTICE, "CI-81001, CI-81002, CI-81003, CI-81004 and\nitem CI-81009"
    ),
    "notice cites one twice": SAMPLE.replace(NOTICE, NOTICE + ", CI-81001"),
    "notice with other numbers": SAMPLE.replace(
        NOTICE, NOTICE.replace("81004", "81004 (W-9)") + " under clause 14.2 of SC-7210, from the 10th"
    ),
    "month first": dates_as(r"\2/\3/\1"),
    "day first": dates_as(r"\3/\2/\1"),
    "dotted": dates_as(r"\3.\2.\1"),
    "compact": dates_as(r"\1\2\3"),
    "with times": dates_as(r"\1-\2-\3 09:30"),
}


def essence(found):
    said = {
        name: str(value).lower()
        for name, value in found.items()
        if name not in ("items", "rows", "checklist")
    }
    return said, sorted(str(part).lower() for part in found["items"]), str(found["rows"]).lower()


@cache
def clean():
    return essence(payment(SAMPLE))


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
def test_a_variant_reads_like_the_clean_file_and_keeps_no_contact_details(variant):
    read = Read({"1.txt": variant})
    assert (read.review.problems, essence(read.only)) == ([], clean())
    portfolio = read.portfolio
    kept = " ".join(
        " ".join([*portfolio.texts["1.txt"], portfolio.payments.to_csv(), portfolio.items.to_csv()])
        .lower()
        .split()
    )
    assert "orrell" in kept
    assert not [detail for detail in CONTACT_DETAILS if detail.lower() in kept]


def test_several_payments_in_one_file():
    found = report(SAMPLE + "\n" + hold(item(), ref="PA-2") + hold(cites=None, ref="PA-3"))
    assert [(p["application_ref"], len(p["items"])) for p in found["payments"]] == [
        ("PA-2027-0412", 5),
        ("PA-2", 1),
        ("PA-3", 0),
    ]


def test_a_reference_needs_no_prefix_if_it_names_a_block():
    assert row(hold(item("7"), cites="Held for item 7, under clause 14.2"))["item_ref"] == "7"


def test_a_comment_may_name_other_values():
    found = payment(
        hold(item(flag="deficient -- not satisfied; Last verified: 2027-03-09"), state="held -- not released")
    )
    assert (found["payment_state"], found["items"][0]["flag_status"]) == ("held", "deficient")
    assert found["items"][0]["last_verified"] == "2027-03-01"


def test_lines_that_differ_only_in_digits_are_told_apart_where_a_label_has_one(home):
    (home / "fields.json").write_text(
        '{"format": 1, "labels": {"last_verified": ["Date 1"], "evidence_received": ["Date 2"]}}'
    )
    text = (
        hold(item(evidence="2027-03-05"))
        .replace("Last verified", "Date 1")
        .replace("Evidence received", "Date 2")
    )
    assert row(text)["stopped_on"] == "2027-03-05"


def test_a_user_adds_their_own_words(home):
    (home / "fields.json").write_text('{"format": 1, "labels": {"last_verified": ["Looked at"]}}')
    text = hold(item()).replace("Last verified", "Looked at")
    assert payment(text)["items"][0]["last_verified"] == "2027-03-01"
