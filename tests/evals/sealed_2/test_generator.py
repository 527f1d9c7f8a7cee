"""The second set's generator. No test draws a whole split's scans, or can print a confirmation case."""

import io
import json
from datetime import date
from itertools import combinations
from pathlib import Path
from random import Random

import pypdfium2
import pytest
from PIL import Image

from evals.sealed_2.__main__ import main
from evals.sealed_2.documents import CERTIFICATE, PAYROLL, W9, WAIVER, FormFiller, year_from
from evals.sealed_2.forms import Layout, Page, Text, as_form_pdf, as_text_pdf
from evals.sealed_2.generator import SEED, TASKS
from evals.sealed_2.material import SPLITS, Split, saturday_before
from evals.sealed_2.reasons import Phrasing, dates_for
from evals.sealed_2.scans import poor_scan
from kit.errors import OptionError

SHIPPED = Path(__file__).parents[3] / "data" / "sealed-2"
OPEN_SPLITS = ("pilot", "development")
DAY = date(2027, 1, 12)


@pytest.mark.parametrize("name", OPEN_SPLITS)
@pytest.mark.parametrize("task", ["memo", "letter", "week"])
def test_the_seed_gives_the_shipped_answers(name, task):
    made = TASKS[task](Split.load(name), Random(f"{SEED} {name} {task}"))
    answers = [case.answer for case in made]
    lines = map(json.loads, (SHIPPED / "gold.jsonl").read_text("utf-8").splitlines())
    shipped = [line[task] for line in lines if (line["split"], line["task"]) == (name, task)]
    assert answers == [type(answers[0]).model_validate(answer) for answer in shipped]


@pytest.mark.parametrize("name", OPEN_SPLITS)
@pytest.mark.parametrize("owner", ["", "Ada Example"])
def test_every_form_prints_its_party(name, owner):
    split = Split.load(name)
    office = FormFiller(split.names, "Example Paving", split.names.jobs[0], Random(1))
    terms = {"gl": year_from(DAY)}
    filled = [
        *(office.certificate(layout, DAY, terms, owner) for layout in split.layouts_of(CERTIFICATE)),
        *(office.waiver(layout, DAY, DAY, "conditional") for layout in split.layouts_of(WAIVER)),
        *(office.w9(layout, DAY) for layout in split.layouts_of(W9)),
        *(office.payroll(layout, DAY) for layout in split.layouts_of(PAYROLL)),
    ]
    assert len(filled) == len(split.layouts)
    for page, answer, _ in filled:
        assert answer.party in " ".join(text.words for text in page.printed + page.typed)


def test_no_two_splits_share_a_layout_or_a_phrasing():
    def material(split):
        tables = [
            ("memos", "memos"),
            ("letters", "reasons"),
            ("letters", "notices"),
            ("letters", "not_holds"),
        ]
        texts = [table["text"] for file, key in tables for table in split.tables(file, key)]
        texts += [memo for week in split.tables("weeks", "weeks") for _, memo in week["holds"]]
        return {text.casefold() for text in texts + [layout.source for layout in split.layouts]}

    shared = sum(len(one & other) for one, other in combinations(map(material, map(Split.load, SPLITS)), 2))
    assert shared == 0


def test_a_period_may_lie_in_the_year_before():
    phrasing = Phrasing(stratum="plain", cites="uncond@month_1 payroll@week_2 other", text="")
    cited = phrasing.citations(dates_for(DAY, Random(1)))
    assert list(map(str, cited)) == [
        "lien_waiver_prior_cycle unconditional 2026-12",
        "certified_payroll 2026-12-26",
    ]
    assert phrasing.other_reason


def test_a_payroll_is_due_four_days_after_its_week():
    assert saturday_before(date(2027, 1, 12)) == date(2027, 1, 2)
    assert saturday_before(date(2027, 1, 13)) == date(2027, 1, 9)


def test_a_form_has_its_values_only_in_fields():
    page = Layout("w9-test", "print 50 9 40 Name\nfill 50 9 90 {party}").filled({"party": "Example Paving"})

    def text_of(pdf):
        return pypdfium2.PdfDocument(pdf)[0].get_textpage().get_text_range()

    assert "Example Paving" in text_of(as_text_pdf(page))
    assert text_of(as_form_pdf(page)) == "Name"
    assert "Example Paving".encode("utf-16-be").hex().encode() in as_form_pdf(page)


def test_a_scan_depends_only_on_its_seed():
    page = Page((144, 72), printed=[Text(10, 40, "Example Paving", 10, "")])
    first, again, other = (poor_scan(page, Random(seed), ".jpg") for seed in (1, 1, 2))
    assert first == again != other
    assert Image.open(io.BytesIO(first)).size == (300, 150)


def test_an_existing_set_is_left_alone(tmp_path):
    (tmp_path / "gold.jsonl").write_text("kept")
    with pytest.raises(OptionError, match="already holds a set"):
        main(tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["kept"]
