"""The readers' digest moves with anything that could change an answer, and with nothing else in data/."""

import shutil

import pytest

from evals.run.guards import reader_code_digest
from kit import resources

SHIPPED = [path.name for path in resources.DATA.glob("*.json")] + ["memo-prompt.txt"]


@pytest.fixture
def data(tmp_path, monkeypatch):
    cases = shutil.ignore_patterns("corpus", "contractor", "sealed*")
    monkeypatch.setattr(resources, "DATA", shutil.copytree(resources.DATA, tmp_path / "data", ignore=cases))
    return resources.DATA


def moves_the_digest(path):
    before = reader_code_digest()
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as file:
        file.write("more")
    return reader_code_digest() != before


@pytest.mark.parametrize("name", [*SHIPPED, "new-words.json", "phrases/new.txt"])
def test_every_file_of_the_readers_counts(data, name):
    assert moves_the_digest(data / name)


@pytest.mark.parametrize("name", ["fields.json", "requirements.json"])
def test_the_users_own_words_count(home, name):
    assert moves_the_digest(home / name)


@pytest.mark.parametrize("name", ["corpus/new.txt", "gold.jsonl", "sealed-2/looks.jsonl"])
def test_cases_do_not_count(data, name):
    assert not moves_the_digest(data / name)
