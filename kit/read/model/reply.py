"""Parses and validates a model's reply. Text around the JSON is ignored; broken JSON is never repaired."""

import json
import re
from typing import Annotated, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, field_validator

from kit.llm.providers.protocol import text_of

UNKNOWN = "unknown"  # the file does not say; null means that it says there is none

_DECODER = json.JSONDecoder(strict=False)  # models put raw line ends inside strings
_OPENING = re.compile(r'(?:\[\s*)?\{\s*"')


class InvalidReplyError(ValueError):
    """The message completes "The reply …", and quotes nothing of it."""


def _plain(value: object) -> object:
    if not isinstance(value, str):
        return value
    text = text_of(value).strip()
    return {"null": None, UNKNOWN: UNKNOWN}.get(text.lower(), text)


Value = Annotated[str | None, BeforeValidator(_plain)]


class ReplyShape(BaseModel):
    """The keys that a reply, or a part of one, should have."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    @classmethod
    def fault(cls, _invalid: ValidationError) -> str:
        """What the model is told on a second try, after "An earlier reply"."""
        return "does not have the keys asked for"


Parsed = TypeVar("Parsed", bound=ReplyShape)


class ReplyItem(ReplyShape):
    item_ref: Annotated[str, BeforeValidator(_plain)]
    item_class: Value = UNKNOWN
    flag_status: Value = UNKNOWN
    last_verified: Value = UNKNOWN
    evidence_received: Value = UNKNOWN


class Reply(ReplyShape):
    """Values as the model gave them, before grounding. A key that it left out is unknown."""

    application_ref: Value
    payee_name: Value = UNKNOWN
    verification_regime: Value = UNKNOWN
    payment_state: Value = UNKNOWN
    hold_set_on: Value = UNKNOWN
    released_on: Value = UNKNOWN
    release_decided_by: Value = UNKNOWN
    hold_cited_refs: tuple[Annotated[str, BeforeValidator(_plain)], ...] | str = UNKNOWN  # or UNKNOWN alone
    items: tuple[ReplyItem, ...]

    @field_validator("hold_cited_refs", mode="before")
    @classmethod
    def _listed(cls, value: object) -> object:
        value = _plain(value)
        if isinstance(value, str) and value != UNKNOWN:
            return [ref for ref in value.split(",") if ref.strip()]
        return () if value is None else value

    @field_validator("items", mode="before")
    @classmethod
    def _none_is_empty(cls, value: object) -> object:
        return () if value is None else value

    @classmethod
    def fault(cls, invalid: ValidationError) -> str:
        keys = dict.fromkeys(str(error["loc"][0]) for error in invalid.errors() if error["loc"])
        return f"has no valid {' or '.join(keys)}" if keys else "is not one JSON object"


def parse_reply(text: str, shape: type[Parsed]) -> Parsed:
    content = _json_in(text)
    try:
        return shape.model_validate(
            content[0] if isinstance(content, list) and len(content) == 1 else content
        )
    except ValidationError as invalid:
        raise InvalidReplyError(shape.fault(invalid)) from None


def _json_in(text: str) -> object:
    """The whole text if it is JSON, since tags and fences also occur inside strings. Else its first value."""
    try:
        return _DECODER.decode(text)
    except (ValueError, RecursionError):
        pass
    # Skip the <think> block, which may contain a draft. Either of its tags may be missing.
    answer = text.rpartition("</think>")[2].partition("<think>")[0]
    if not answer.strip():
        raise InvalidReplyError("is empty")
    if not (opening := _OPENING.search(answer)):
        raise InvalidReplyError("holds no JSON object")
    try:
        # Only from the first opening: a later one may be an item inside a reply that was cut off.
        return _DECODER.raw_decode(answer, opening.start())[0]
    except (ValueError, RecursionError):
        raise InvalidReplyError("is incomplete or broken JSON") from None
