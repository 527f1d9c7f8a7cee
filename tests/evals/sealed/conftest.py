"""The tests' own small sealed set, from another seed. No test reads the shipped confirmation split."""

import shutil

import pytest

from tests.evals.sealed.small_set import record, write_small_set
from tests.evals.sealed.small_tasks import names_the_roofer, write_small_tasks
from tests.fake_provider import FakeProvider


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


@pytest.fixture(scope="session")
def task_set(tmp_path_factory):
    """A few documents, memos, letters and weeks. Copy it before changing it."""
    return write_small_tasks(tmp_path_factory.mktemp("tasks"))


@pytest.fixture(scope="session")
def _task_runs(task_set, tmp_path_factory):
    root = tmp_path_factory.mktemp("task-runs")
    with pytest.MonkeyPatch.context() as patch, FakeProvider(names_the_roofer()) as provider:
        provider.configure(patch, HOLD_REASON_HOME=tmp_path_factory.mktemp("home"))
        for reader in ("floor", "rules", "auto"):
            record(task_set, root, reader, reader)
    return root


@pytest.fixture
def task_results(_task_runs, tmp_path):
    """A floor, a rules and an auto run on its pilot split. A scripted server answered for the model."""
    return shutil.copytree(_task_runs, tmp_path / "task-results")
