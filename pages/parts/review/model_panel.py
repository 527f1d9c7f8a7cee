"""Reading one file with a model: what would be sent, the button, and the result."""

import pandas as pd
import streamlit as st

from kit.app.files.model_call import ModelCall
from kit.app.files.model_reading import Comparison, LetterOutcome, ModelReading, is_usable
from kit.app.session.data import Data
from kit.domain.letters import Letter
from kit.errors import HoldReasonError
from pages.parts.review.letter_panel import letter_panel
from pages.parts.shell import safe

_QUICK = 1.0  # seconds; a reply that comes this soon is shown without a wait


def reading_panel(data: Data, name: str) -> None:
    """A letter is shown beside its reading, which is the model's once there is one."""
    if not (document := data.text_of(name)):
        st.caption(
            "A model reads documents that have text. It is never sent a table, a scan or an empty file."
        )
        return
    letter = data.letter(name)
    try:
        reading = ModelReading(document, data.options, letter)
    except HoldReasonError as error:
        st.error("The model's settings are wrong. Nothing was called.")
        st.text(str(error))
    else:
        by_model = model_panel(reading)
        if by_model and letter and letter.reading.read_by == "person":
            st.info("A person has confirmed this letter's values, so they stay in force.")
            if not st.checkbox("Show the model's reading, which replaces them if I keep it"):
                by_model = None
        letter = by_model or letter or (reading.letter if reading.is_plain_letter else None)
    if letter:
        letter_panel(data, letter, on_kept=lambda: _calls().pop(letter.key, None))


def model_panel(reading: ModelReading) -> Letter | None:
    """A rerun during a call waits for that call. The button's key changes, so one click is one call."""
    _what_is_sent(reading)
    calls = _calls().setdefault(reading.letter.key, [])
    if calls and not calls[-1].ends_within(_QUICK):
        _waiting(calls[-1])
        return None
    results = [call.result() for call in calls]
    good = next(filter(is_usable, reversed(results)), None)
    match results[-1] if results else None:
        case str(stopped):
            st.warning(stopped)
        case LetterOutcome(letter, messages, failure):
            if failure:
                safe.show_error(HoldReasonError(failure))
            elif letter is None:
                st.info("The model found no hold in this letter.")
            for message in messages:
                st.text(message)
        case Comparison() as answer:
            _comparison(answer)
    if good and good is not results[-1]:
        st.text("The earlier reading is shown instead.")
        if isinstance(good, Comparison):
            _comparison(good)
    if st.button("Try again" if calls else "Read with the model", key=f"model-{reading.key}-{len(calls)}"):
        if reading.why_unavailable:
            st.info(reading.why_unavailable)
        else:
            calls.append(reading.start())
            st.rerun()
    return good.letter if isinstance(good, LetterOutcome) else None


def unkept_readings() -> list[Letter]:
    """The latest usable reading of each letter that a model has read in this visit, and nobody has kept."""
    ended = (call.result() for calls in _calls().values() for call in calls if call.ends_within(0))
    letters = (one.letter for one in ended if isinstance(one, LetterOutcome) and one.letter)
    return list({letter.key: letter for letter in letters}.values())


def _calls() -> dict[str, list[ModelCall[Comparison | LetterOutcome]]]:
    """By the digest of a file's text."""
    calls: dict[str, list[ModelCall[Comparison | LetterOutcome]]] = st.session_state.setdefault(
        "model_calls", {}
    )
    return calls


@st.fragment(run_every=1)
def _waiting(call: ModelCall[Comparison | LetterOutcome]) -> None:
    if call.ends_within(0):
        st.rerun()
    said = f"Waiting for the model: {call.seconds:.0f} of at most {call.limit:g} seconds"
    st.progress(min(call.seconds / call.limit, 1.0), said)
    if st.button("Cancel", key="model-cancel"):
        call.cancel()
        st.rerun()


def _what_is_sent(reading: ModelReading) -> None:
    settings, prompt = reading.settings, reading.prompt
    if settings.is_set_up:
        place = "on this machine" if settings.is_local else f"at {settings.host}"
        st.text(
            f"Model: {settings.model}, {place}. One reading sends about {prompt.estimated_tokens:,} tokens, "
            f"and is stopped after {reading.time_limit:g} seconds."
        )
    with st.expander("What would be sent"):
        st.caption("Contact details and file notes are left out. Account, tax and phone numbers are masked.")
        text, exact, chosen = st.tabs(["The file's text", "The exact request", "Settings"])
        text.code(prompt.document, language=None, wrap_lines=True)
        exact.code(reading.request, language=None, wrap_lines=True, height=400)
        chosen.dataframe(
            pd.DataFrame(settings.described(), columns=["Setting", "Value", "From"]), hide_index=True
        )


def _comparison(answer: Comparison) -> None:
    payment, problems = answer.extraction.payment, answer.extraction.problems
    if payment is None:
        st.error("The model gave no usable reading of this file.")
        for problem in problems:
            st.text(problem.message_in_app)
        return
    (st.success if answer.is_supported else st.warning)(answer.tally)
    widths = {"Item": 90, "Value": 140, "Status": 130, "Line": 50}
    columns = {name: st.column_config.Column(width=width) for name, width in widths.items()}
    table = pd.DataFrame(answer.rows).astype({"Line": "Int64"})
    st.dataframe(table, hide_index=True, placeholder="", column_config=columns)
    if reasons := answer.reasons:
        st.markdown(f"**On this reading, at the hold date{' (provisional)' if payment.provisional else ''}**")
        for reason in reasons:
            st.text(reason)
    if problems:
        with st.expander(f"Problems ({len(problems)})"):
            st.text("\n".join(map(str, problems)))
    st.caption("The rules read this hold file, so the model's reading is only for comparison.")
