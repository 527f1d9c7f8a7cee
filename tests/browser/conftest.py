import pytest

from evals.bench.browser import chromium, running_app


@pytest.fixture(scope="session")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    context = browser.new_context(viewport={"width": 1280, "height": 900})
    context.set_default_timeout(60_000)
    yield context.new_page()
    context.close()


@pytest.fixture
def app(home):
    """The address of a freshly started app, on the sample, with an empty data folder."""
    with running_app() as url:
        yield url
