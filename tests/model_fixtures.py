"""Fixtures for tests that ask a model."""

import pytest

from kit.llm.client import ModelClient
from kit.llm.settings import ModelSettings
from kit.read.model.extraction import extract
from kit.read.options import ReadOptions
from tests.read.model.samples import HOLD_FILE


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    """The waits between tries, noted instead of slept."""
    asked = []
    monkeypatch.setattr(ModelClient, "_pause", lambda _client, seconds: asked.append(seconds))
    return asked


@pytest.fixture
def read():
    """One document through the configured provider."""

    def one(document=HOLD_FILE, **options):
        with ModelClient(ModelSettings.load()) as client:
            return extract(document, ReadOptions(**options), client)

    return one
