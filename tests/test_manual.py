"""The manual's names, examples and links are held to the product."""

import re
import shlex
import shutil
from datetime import datetime
from typing import get_args

import pytest
import time_machine
import typer

from evals.figures.reference import TABLES
from kit import resources
from kit.cli import app
from kit.decide.terms import LINE_STATES
from kit.domain.documents import Document
from kit.domain.facts import TableKind
from kit.views.words import NOTE
from tests.holds import SAMPLE, report

PAGES = [resources.ROOT / "README.md", *sorted((resources.ROOT / "docs").glob("*.md"))]
REFERENCE = (resources.ROOT / "docs" / "reference.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", TABLES)
def test_each_generated_table_is_up_to_date(name):
    block = f"<!-- figures:{name} -->\n\n{TABLES[name]()}\n\n<!-- /figures -->"
    assert any(block in page.read_text(encoding="utf-8") for page in PAGES), "Run python -m evals.figures"


@pytest.mark.parametrize(("name", "command"), typer.main.get_group(app).commands.items())
def test_each_command_is_listed_with_exactly_its_flags(name, command):
    usage = re.search(rf"^{name}\b.*(?:\n +.*)*", REFERENCE, re.MULTILINE)[0]
    usage = usage.replace("READING", re.search(r"^READING:.*", REFERENCE, re.MULTILINE)[0])
    flags = {flag for parameter in command.params for flag in parameter.opts if flag.startswith("--")}
    assert set(re.findall(r"--[a-z-]+", usage)) == flags - {"--workspace"}


def test_each_json_key_is_listed():
    found = report(SAMPLE, "")
    payment = found["payments"][0]
    keys = {*found, *payment, *payment["items"][0], *payment["rows"][0], *found["problems"][0]}
    keys |= {*payment["checklist"][0], *LINE_STATES, *get_args(TableKind), *NOTE, *Document.model_fields}
    assert [key for key in keys if f"`{key}`" not in REFERENCE] == []


def test_each_page_address_is_listed():
    names = [page.stem for page in (resources.ROOT / "pages").glob("[a-z]*.py")]
    assert [name for name in names if f"`/{name}`" not in REFERENCE] == []


@pytest.mark.slow
@time_machine.travel(datetime(2026, 12, 8, 9))
def test_the_commands_of_the_first_two_weeks_give_the_totals_that_the_guide_states(command):
    guide = (resources.ROOT / "docs" / "getting-started.md").read_text(encoding="utf-8")
    for week, lines in re.findall(r"^week=(.*)\n((?:hold-reason .*\n)+)", guide, re.MULTILINE):
        for line in lines.splitlines():
            arguments = [word.replace("$week", str(resources.ROOT / week)) for word in shlex.split(line)]
            assert command(*arguments[1:]).code == 0, line
    totals = re.findall(r"^(?:Opening|Closing) +(\S+)", command("changes").out, re.MULTILINE)
    assert totals == ["$406,327.95", "$205,132.95"]
    assert all(total in guide for total in totals)


def test_the_python_example_runs(capsys):
    shutil.copytree(resources.SAMPLE_CORPUS, "holds")
    exec(re.search(r"```python\n(.*?)```", REFERENCE, re.DOTALL)[1], {})
    assert "PA-2027-1005" in capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_leads_somewhere(page):
    for target, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists()
        if heading:
            assert f"# {heading.replace('-', ' ')}\n" in linked.read_text(encoding="utf-8").lower()
