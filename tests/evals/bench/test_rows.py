"""Which rows run, and that their data can be read. Nothing here is timed."""

import pytest

import kit
from evals.bench import office
from evals.bench.office_files import AS_OF, write_office
from evals.bench.rows import ROWS, chosen_rows
from evals.bench.timing import NotMeasuredError


def test_a_row_is_chosen_by_its_name_or_its_group():
    assert chosen_rows(["evaluation", "memory/csv"]) == [
        "memory/csv",
        "evaluation/calls",
        "evaluation/regrade",
    ]
    assert chosen_rows([]) == list(ROWS)


def test_an_unknown_row_is_refused():
    with pytest.raises(kit.OptionError, match="no row or group offices"):
        chosen_rows(["office", "offices"])


@pytest.mark.parametrize("ending", ["xlsx", "csv"])
def test_the_office_is_read_whole(ending, tmp_path):
    result = kit.review(
        kit.load(write_office(tmp_path / "office", 25, ending), regime="standard"), as_of=AS_OF
    )
    assert (len(result.payments), result.complete) == (100, True)


@pytest.mark.parametrize("missing", ["git", "the commit"])
def test_without_the_release_nothing_is_measured(missing, tmp_path, monkeypatch):
    if missing == "git":
        monkeypatch.setenv("PATH", str(tmp_path))
    else:
        monkeypatch.setattr(office, "RELEASE", "0" * 40)
    with pytest.raises(NotMeasuredError, match="needs git"):
        office.beside_the_release("csv", tmp_path)
