"""The tests' own small sealed set, from another seed. No test reads the shipped confirmation split."""

import shutil

import pytest

from tests.sealed.small_set import record, write_small_set


@pytest.fixture(scope="session")
def _recorded_once(tmp_path_factory):
    root = tmp_path_factory.mktemp("sealed")
    write_small_set(root / "dataset")
    for reader in ("rules", "floor", "stub"):
        record(root / "dataset", root / "results", reader, reader)
    return root


@pytest.fixture
def dataset(_recorded_once, tmp_path):
    return shutil.copytree(_recorded_once / "dataset", tmp_path / "dataset")


@pytest.fixture
def results(_recorded_once, tmp_path):
    """A rules, a floor and a stub run on the small set's pilot split, each with its reader as its id."""
    return shutil.copytree(_recorded_once / "results", tmp_path / "results")
