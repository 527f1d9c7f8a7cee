import gc
from contextlib import ExitStack
from pathlib import Path
from tempfile import mkdtemp

import pytest
from hypothesis import HealthCheck, settings

from tests.fake_provider import FakeProvider
from tests.holds import run_command

pytest_plugins = ["tests.model_fixtures", "tests.workspace_fixtures"]

# Seeded, and never timed: a slow machine must not change a result.
settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")

SETTINGS = (
    "PROVIDER",
    "BASE_URL",
    "MODEL",
    "API_KEY",
    "EVAL_WORKERS",
    "MAX_CALLS_PER_DAY",
    "MODEL_TIMEOUT",
    "MAX_OUTPUT_TOKENS",
    "REASONING_EFFORT",
)


def pytest_collection_finish():
    """At Python's defaults, collecting pandas's short-lived objects takes an eighth of the run."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Each test has its own data folder and working folder, and no model or key of the developer's."""
    # `mktemp` would list every earlier test's folder to number the next.
    folder, working = (Path(mkdtemp(dir=tmp_path_factory.getbasetemp())) for _ in range(2))
    monkeypatch.setenv("HOLD_REASON_HOME", str(folder))
    monkeypatch.chdir(working)
    for name in SETTINGS:
        monkeypatch.delenv(name, raising=False)
    return folder


@pytest.fixture
def command(capsys, monkeypatch):
    """Runs `hold-reason` with these arguments."""
    return lambda *arguments: run_command(arguments, capsys, monkeypatch)


@pytest.fixture
def serve(monkeypatch):
    """Starts a scripted provider, and makes it the configured one."""
    with ExitStack() as servers:

        def start(*steps, **settings):
            provider = servers.enter_context(FakeProvider(*steps))
            provider.configure(monkeypatch, **settings)
            return provider

        yield start


@pytest.fixture(scope="session")
def _ocr_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("ocr")


@pytest.fixture
def shared_ocr_cache(_ocr_folder, monkeypatch):
    """Tests that use this share what OCR has read, so that a scan is read once in a run."""
    monkeypatch.setattr("kit.formats.cache.cache_folder", lambda: _ocr_folder)
