import pytest
from streamlit.testing.v1 import AppTest

from kit.llm.settings import NO_MODEL
from tests.fake_provider import KEY, fails, says
from tests.read.model.samples import HOLD_FILE, HOLD_FILE_REPLY, LETTER, LETTER_REPLY, changed


def page():
    import streamlit as st

    from kit.app.files.loading import read_sources
    from kit.app.session.data import Data
    from kit.read.options import ReadOptions
    from kit.read.sources import Source
    from pages.parts.review.model_panel import reading_panel

    document = st.session_state["document"]
    sources = [Source(document.name, document.text.encode())]
    reading_panel(Data.of_files("uploads", sources, read_sources(sources, ReadOptions())), document.name)
    for call in [call for calls in st.session_state.get("model_calls", {}).values() for call in calls]:
        if not call.ends_within(0):  # a browser would poll
            call.result()
            st.rerun()


@pytest.fixture
def opened():
    def open_on(document):
        app = AppTest.from_function(page, default_timeout=120)
        app.session_state["document"] = document
        return app.run()

    return open_on


def everything_on(app):
    assert not app.exception
    kinds = (app.text, app.code, app.caption, app.info, app.error, app.warning, app.success)
    words = [element.value for elements in kinds for element in elements]
    return "\n".join([*words, *(table.value.to_csv() for table in app.dataframe)])


def test_the_request_and_settings_are_shown_before_any_call(serve, opened):
    provider = serve(says(HOLD_FILE_REPLY))
    shown = everything_on(opened(HOLD_FILE))
    assert f"POST {provider.url}/chat/completions" in shown
    assert "MODEL,fake,environment" in shown
    assert [private for private in (KEY, "RM-990231") if private in shown] == []
    assert provider.requests == []


def test_with_no_model_the_button_says_that_nothing_was_called(opened):
    assert opened(HOLD_FILE).button[0].click().run().info[0].value == NO_MODEL


def test_a_wrong_setting_is_a_message(monkeypatch, opened):
    monkeypatch.setenv("EVAL_WORKERS", "many")
    assert "EVAL_WORKERS (environment) must be" in everything_on(opened(HOLD_FILE))


def test_each_status_stands_beside_the_rules_readers_value(serve, opened):
    serve(says(changed(HOLD_FILE_REPLY, "CI-81001", last_verified="2027-03-05")))
    app = opened(HOLD_FILE).button[0].click().run()
    assert "CI-81001,Last verified,5 Mar 2027,2 Mar 2027,✗ Contradicted,44" in everything_on(app)


@pytest.mark.slow
def test_a_rerun_never_repeats_a_call_and_each_file_has_its_own(serve, opened):
    provider = serve(says(HOLD_FILE_REPLY), says(LETTER_REPLY))
    app = opened(HOLD_FILE).button[0].click().run().run()
    assert (len(provider.requests), len(app.button), len(app.success)) == (1, 1, 1)
    app.session_state["document"] = LETTER
    assert "Read with a model" in everything_on(app.run().button[0].click().run())
    app.session_state["document"] = HOLD_FILE
    assert (len(app.run().success), len(provider.requests)) == (1, 2)


@pytest.mark.slow
def test_a_failed_call_is_repeated_only_on_another_press(serve, opened):
    provider = serve(fails(402), says(HOLD_FILE_REPLY))
    app = opened(HOLD_FILE).button[0].click().run().run()
    assert "credit" in everything_on(app)
    assert len(provider.requests) == 1
    assert app.button[0].click().run().success


def test_a_models_text_never_reaches_markdown(serve, opened):
    image = "![x](http://127.0.0.1/x.png)"
    serve(says(changed(HOLD_FILE_REPLY, payee_name=image)))
    app = opened(HOLD_FILE).button[0].click().run()
    assert image in everything_on(app)
    assert not any(image in element.value for element in (*app.markdown, *app.warning, *app.caption))
