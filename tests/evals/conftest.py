from contextlib import ExitStack

import pytest

from evals.corpus.sample import invent_corpus, write_dataset
from tests.model.fake_provider import FakeProvider


@pytest.fixture
def own_dataset(tmp_path_factory):
    """The sample's first six files, in a folder that a test may change."""
    folder = tmp_path_factory.mktemp("dataset")
    write_dataset(folder, invent_corpus(6))
    return folder


@pytest.fixture
def serve(monkeypatch):
    """Starts a scripted provider that is called one file at a time."""
    with ExitStack() as servers:

        def start(*steps, **settings):
            provider = servers.enter_context(FakeProvider(*steps))
            provider.configure(monkeypatch, EVAL_WORKERS=1, **settings)
            return provider

        yield start
