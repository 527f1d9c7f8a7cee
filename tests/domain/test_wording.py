"""Messages use the trade's words, and in the app a remedy points at a control."""

import ast
import re
from pathlib import Path

import pytest

import kit
from kit.app.session.remedies import on_screen
from kit.domain.catalogue import CATALOGUE
from tests.holds import FIXTURES, hold, item
from tests.pages.driving import WEEK_1, files
from tests.read.intake.reading import one_row

FOR_THE_COMMAND = re.compile(r"--[a-z]|\bmapping\b|\bmap (?:it|them|its)\b|\bnull\b")
OLD_WORDS = re.compile(r"(?<!-)\b(?:flags?|class|regimes?|undetermined|drawn|cannot be told)\b")


def sentences_in(*folders):
    """The strings of the code that are no docstrings, and have several words."""
    for path in (path for name in folders for path in (Path(kit.__file__).parent / name).rglob("*.py")):
        nodes = list(ast.walk(ast.parse(path.read_bytes())))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        texts = (node.value for node in nodes if isinstance(node, ast.Constant) and node not in docstrings)
        yield from (text for text in texts if isinstance(text, str) and re.search(r"\w \w+ \w", text))


def test_each_remedy_of_the_command_has_one_for_the_app():
    remedies = [kind.remedy for kind in CATALOGUE.values()]
    assert [one for one in remedies if bool(one.command) != bool(one.app)] == []
    assert [one.app for one in remedies if FOR_THE_COMMAND.search(one.app) or "_" in one.app] == []


def test_no_reader_words_a_remedy_for_the_command_by_itself_or_uses_the_codes_words():
    sentences = sentences_in("link", "read/tables", "read/holdfile")
    assert [text for text in sentences if FOR_THE_COMMAND.search(text) or OLD_WORDS.search(text)] == []


@pytest.mark.slow
def test_problems_are_plain_in_the_command_and_name_no_flag_in_the_app():
    tables = [*sorted((FIXTURES / "faults").glob("*.csv")), FIXTURES / "linked", FIXTURES / "letter.txt"]
    damaged = files(hold(item(verified="03/04/2027"), item("CI-2", "Paper"), regime=None))
    reviews = [kit.review(kit.load(paths)) for paths in (WEEK_1, damaged, *tables)]
    problems = [problem for one in reviews for problem in one.problems]
    assert any("--regime" in problem.message for problem in problems)
    assert any("--date-order" in problem.message for problem in problems)
    unquoted = [re.sub(r'"[^"]*"', "", one.message) for one in problems]  # a file's own words stay
    assert [text for text in unquoted if OLD_WORDS.search(text)] == []
    told = [on_screen(problem, one.portfolio) for one in reviews for problem in one.problems]
    assert [text for text in told if FOR_THE_COMMAND.search(text) or "last_verified" in text] == []


def test_an_unknown_value_is_named_by_the_users_own_header():
    Path("a.csv").write_text(one_row(Last_Verified="soon"))
    (problem,) = (one for one in kit.review(kit.load("a.csv")).problems if one.code == "undetermined")
    assert 'the date of the last check (column "Last Verified") is unknown' in problem.message
