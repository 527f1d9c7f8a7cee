from contextlib import ExitStack

import pytest

from kit.read.model import ModelClient, ModelSettings, extract_with_model
from kit.read.options import ReadOptions
from tests.model.fake_provider import FakeProvider
from tests.model.samples import HOLD_FILE


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    """The waits between tries, noted instead of slept."""
    asked = []
    monkeypatch.delenv("MODEL_TIMEOUT", raising=False)
    monkeypatch.setattr(ModelClient, "_pause", lambda _client, seconds: asked.append(seconds))
    return asked


@pytest.fixture
def serve(monkeypatch):
    """Starts a scripted provider, and makes it the configured one."""
    with ExitStack() as servers:

        def start(*steps, **settings):
            provider = servers.enter_context(FakeProvider(*steps))
            provider.configure(monkeypatch, **settings)
            return provider

        yield start


@pytest.fixture
def read():
    """One document through the configured provider."""

    def one(document=HOLD_FILE, **options):
        return extract_with_model(document, ReadOptions(**options), ModelSettings.load())

    return one
