"""Which rows run, and that their data can be read. Nothing here is timed."""

import pytest

import kit
from evals.bench import documents, office
from evals.bench.office_files import AS_OF, write_office
from evals.bench.processes import python
from evals.bench.rows import ROWS, chosen_rows
from evals.bench.timing import Figure, NotMeasuredError
from evals.bench.year_workspace import HELD_ALL_YEAR, year_old
from kit.workspace.workspace import Workspace


def test_a_row_is_chosen_by_its_name_or_its_group():
    assert chosen_rows(["desk", "year/case"]) == ["year/case", "desk/screen", "desk/payees"]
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


@pytest.mark.slow
def test_the_workspace_has_documents_and_entries_that_reach_its_payments(tmp_path):
    portfolio = Workspace(year_old(tmp_path, weeks=2)).portfolio()
    assert (len(portfolio), len(portfolio.documents), len(portfolio.find(HELD_ALL_YEAR))) == (200, 3, 1)
    assert portfolio.entries
    assert portfolio.documents_on


def test_a_figure_over_its_limit_says_so():
    figure = Figure("Work", 1.5, "Other work", 0.5, 2)
    assert figure.cells == ["Work", "1.50 s", "Other work", "500 ms", "3.00 (missed)", "2"]


def test_a_comparison_has_no_limit_to_miss():
    figure = Figure("Work", 30, "Other work", 10, None, "values")
    assert (figure.is_missed, figure.cells[-2:]) == (False, ["3.00", ""])


def test_without_tesseract_it_is_not_measured(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(NotMeasuredError, match="not installed"):
        documents.tesseract(tmp_path)


def test_work_that_fails_is_not_measured(tmp_path):
    assert python(tmp_path, "-c", "print('open'); exit(1)").printed == "open\n"
    with pytest.raises(ChildProcessError, match="ZeroDivisionError"):
        python(tmp_path, "-c", "1 / 0")


@pytest.mark.parametrize("missing", ["git", "the commit"])
def test_without_the_release_nothing_is_measured(missing, tmp_path, monkeypatch):
    if missing == "git":
        monkeypatch.setenv("PATH", str(tmp_path))
    else:
        monkeypatch.setattr(office, "RELEASE", "0" * 40)
    with pytest.raises(NotMeasuredError, match="needs git"):
        office.beside_the_release("csv", tmp_path)
