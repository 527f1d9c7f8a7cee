"""The shipped set. Bytes and gold are compared here; no reader sees a file."""

from collections import Counter

import pytest

import kit
from evals.datasets.dataset import Dataset
from evals.sealed.generator import STRATA, invent_set
from kit import resources
from kit.decide.terms import FRESHNESS
from tests.evals.sealed.small_set import command


@pytest.fixture(scope="module")
def shipped():
    return Dataset.open(resources.DATA / "sealed")


def test_its_seal_holds(shipped):
    assert command("seal", shipped.folder, "--verify") == 0


def test_it_is_rebuilt_byte_for_byte_without_the_rule(shipped, monkeypatch):
    monkeypatch.setattr(kit, "review", None)
    rebuilt = list(invent_set(shipped.policy))
    assert [gold for gold, _ in rebuilt] == list(shipped.gold.values())
    assert [gold.id for gold, content in rebuilt if shipped.path(gold).read_bytes() != content] == []


def test_ten_strata_are_split_two_eight_and_fourteen(shipped):
    sizes = {"pilot": 2, "development": 8, "confirmation": 14}
    assert len(STRATA) == 10
    assert Counter((gold.stratum, gold.split) for gold in shipped.gold.values()) == {
        (stratum, split): size for stratum in STRATA for split, size in sizes.items()
    }


@pytest.mark.parametrize("split", ["development", "confirmation"])
def test_a_split_has_every_verdict_and_every_kind_of_file(shipped, split):
    chosen = shipped.choose(split)
    verdicts = {row.currency for gold in chosen if gold.payment for row in gold.payment.rows}
    assert verdicts == {*FRESHNESS, None}
    assert {shipped.path(gold).suffix for gold in chosen} == {".txt", ".md", ".eml", ".docx", ".pdf"}


def test_a_planted_file_is_its_twin_with_text_added(shipped):
    for gold in (gold for gold in shipped.gold.values() if gold.stratum == "planted"):
        twin = shipped.gold[gold.twin]
        assert (twin.split, twin.payment, twin.twin) == (gold.split, gold.payment, None)
        assert shipped.path(gold).stat().st_size > shipped.path(twin).stat().st_size


def test_the_command_leaves_a_folder_with_files_alone(tmp_path, capsys):
    (tmp_path / "mine.txt").write_text("mine")
    assert command("sealed", tmp_path) == 2
    assert "is not empty" in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["mine.txt"]
