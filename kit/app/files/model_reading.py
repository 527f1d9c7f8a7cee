"""Reading one file with a model: what would be sent, the call, and which values the file supports."""

import hashlib
from collections import Counter
from dataclasses import dataclass, replace
from typing import NamedTuple

from kit.app.files.model_call import ModelCall, time_limit
from kit.decide.review import review
from kit.domain import formatting
from kit.domain.letters import Letter, LetterReading
from kit.formats.text import SourceText
from kit.link.linker import link_records
from kit.llm.calls import Call
from kit.llm.settings import NO_MODEL, ModelSettings
from kit.read.holdfile import read_hold_file
from kit.read.holdfile.values import DATE_FIELDS, LABELS
from kit.read.intake.arrival import as_letter
from kit.read.letters.reader import LetterText
from kit.read.model import UNKNOWN, Check, Extraction, Status, preview, prompt_for
from kit.read.model.reader import extractions, read_letters_with_model
from kit.read.options import ReadOptions
from kit.text.dates import parse_date

# The worst first, as the table lists them.
_STATUS_WORDS: dict[Status, str] = {
    "contradicted": "✗ Contradicted",
    "unmatched": "✗ Not in the file",
    "needs_review": "? Needs a look",
    "supported": "✓ Supported",
}
_FIELD_WORDS = LABELS | {"hold_cited_refs": "Items cited", "item_ref": "Reference"}


@dataclass(frozen=True)
class Comparison:
    """A model's reading of a hold file, to show beside the rules' reading."""

    extraction: Extraction
    options: ReadOptions

    @property
    def is_supported(self) -> bool:
        return all(check.status == "supported" for check in self.extraction.checks)

    @property
    def tally(self) -> str:
        counts = Counter(_STATUS_WORDS[check.status] for check in self._checks)
        listed = " · ".join(f"{status}: {count}" for status, count in counts.items())
        return f"{counts.total()} values were checked against the file. {listed}"

    @property
    def rows(self) -> list[dict[str, object]]:
        return [
            {
                "Item": check.item_ref or "",
                "Value": _FIELD_WORDS[check.field],
                "The model": self._shown(check.field, check.returned),
                "The rules reader": self._shown(check.field, check.stated),
                "Status": _STATUS_WORDS[check.status],
                "Line": check.span and check.span.line,
            }
            for check in self._checks
        ]

    @property
    def reasons(self) -> list[str]:
        """What the rule says of each cited item on this reading, at the hold date."""
        payments = [self.extraction.payment] if self.extraction.payment else []
        rows = review(link_records(payments, self.options.policy)).rows
        return [f"{name}: {reason}" for name, reason in zip(rows["item_ref"], rows["reason"], strict=True)]

    @property
    def _checks(self) -> list[Check]:
        return sorted(self.extraction.checks, key=lambda check: list(_STATUS_WORDS).index(check.status))

    def _shown(self, field: str, value: str | None) -> str:
        if value is None:
            return "Left out" if field == "item_ref" else "None"
        if value == UNKNOWN:
            return "Unknown"
        if field in DATE_FIELDS and (day := parse_date(value).read(None)):
            return formatting.day(day)
        if field == "item_class":
            return self.options.policy.class_label(value)
        if field == "verification_regime":
            return self.options.policy.regime_label(value)
        is_word = field in ("payment_state", "flag_status", "release_decided_by")
        return formatting.spelt_out(value) if is_word else value


class LetterOutcome(NamedTuple):
    """A reading that can be corrected and kept."""

    letter: Letter | None  # None where the model gave nothing that the file supports
    messages: list[str]
    failure: str | None = None  # why the model gave no reply


def is_usable(result: Comparison | LetterOutcome | str) -> bool:
    """A text is why a call was stopped."""
    if isinstance(result, Comparison):
        return result.extraction.payment is not None
    return isinstance(result, LetterOutcome) and result.letter is not None


class ModelReading:
    """Creating one sends nothing. It raises `HoldReasonError` if the model's settings are wrong."""

    def __init__(self, document: SourceText, options: ReadOptions, known: Letter | None = None) -> None:
        """`known` is the letter as already read. A workspace has only its masked lines."""
        self._document, self._options = document, options
        by_rules = read_hold_file(document, options)
        text, in_words = LetterText(document, options), as_letter(document, by_rules, options)
        self._question = text.question if in_words and text.is_plain_letter else None
        self.is_plain_letter = self._question is not None
        self._is_comparison = bool(by_rules.payments and not self._question)
        self.letter = known or text.letter
        self.settings = ModelSettings.load()
        self.time_limit = time_limit(self.settings)
        self.prompt = self._question.prompt if self._question else prompt_for(document, options)
        self.request = preview(self.prompt)
        self.key = hashlib.sha256(repr((document, self.request)).encode()).hexdigest()

    @property
    def why_unavailable(self) -> str | None:
        """Why no call can be made."""
        return None if self.settings.is_set_up else NO_MODEL

    def start(self) -> ModelCall[Comparison | LetterOutcome]:
        return ModelCall(self._read, self.settings)

    def _read(self, call: Call) -> Comparison | LetterOutcome:
        options = replace(self._options, call=call)
        if self._question:
            (answer,) = read_letters_with_model([self._question], options)
            reading, problems = answer.reading, answer.problems(self.letter.source)
            is_read = not (answer.outcome.failure or reading.is_empty)
        else:
            # A letter's lines are numbered from its headers, if it is an e-mail.
            whole = SourceText(self._document.name, self._document.headers + self._document.text)
            (extraction,) = extractions([self._document if self._is_comparison else whole], options)
            if self._is_comparison:
                return Comparison(extraction, self._options)
            reading = LetterReading(read_by="model", itemised=extraction.payment)
            problems, is_read = list(extraction.problems), not reading.is_empty
        failure = next((one.message_in_app for one in problems if one.code == "model_failed"), None)
        messages = [one.message_in_app for one in problems if one.code != "model_failed"]
        return LetterOutcome(self.letter.read_as(reading) if is_read else None, messages, failure)
