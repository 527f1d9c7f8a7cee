"""Small JSON files that people edit by hand: policies, mappings, vocabularies."""

import json
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from kit import resources
from kit.errors import HoldReasonError, UnreadableError
from kit.formats.text import decode

MAX_BYTES = 1_000_000

Model = TypeVar("Model", bound=BaseModel)
Fault = Callable[[str], HoldReasonError]

_REMEDIES = {
    "missing": "is missing. Add it",
    "extra_forbidden": "is not a setting. Check its spelling, or remove it",
    "model_type": "must be an object in { }",
    "dict_type": "must be an object in { }",
}


class SettingError(ValueError):
    """Raised by a validator that checks one setting against another, to say which one is wrong."""

    def __init__(self, path: Sequence[str], message: str) -> None:
        super().__init__(message)
        self.path = tuple(path)


def read_json_file(path: Path, model: type[Model], fault: Fault) -> Model:
    if path.parent == resources.DATA:  # shipped, so its encoding is known
        return parse_json(path.read_text("utf-8"), str(path), model, fault)
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise fault(f"{path}: cannot be opened ({error.strerror}). Check the path.") from None
    return parse_json(data, str(path), model, fault)


def parse_json(data: bytes | str, name: str, model: type[Model], fault: Fault) -> Model:
    """Validate a file's content, or raise `fault` with the line, cause and remedy of each error."""
    if len(data) > MAX_BYTES:
        raise fault(f"{name}: is over the limit of 1 MB. Check that it is the right file.")
    try:
        text = data if isinstance(data, str) else decode(data)
        if not text.strip():
            raise fault(f"{name}:1: the file is empty. Check that it was saved.")
        content = json.loads(text, object_pairs_hook=_without_repeats)
    except UnreadableError:
        raise fault(f"{name}: is not a text file. Save it as JSON in UTF-8.") from None
    except json.JSONDecodeError as error:
        raise fault(
            f"{name}:{error.lineno}: not valid JSON at column {error.colno} ({error.msg}). "
            "Look there for a comment, a curly quote, or a missing or extra comma or bracket."
        ) from None
    except SettingError as error:
        second_use = error.path * 2
        raise fault(f"{name}:{_line_of(text, second_use)}: {error}") from None
    except (RecursionError, ValueError):
        raise fault(f"{name}: is nested too deeply or holds a huge number. Is it the right file?") from None
    return validate(content, name, model, fault, text)


def validate(content: object, name: str, model: type[Model], fault: Fault, text: str = "") -> Model:
    try:
        return model.model_validate(content)
    except ValidationError as invalid:
        errors = invalid.errors()
    # If the format number is wrong, the other errors follow from that, so only it is reported.
    errors = [error for error in errors if error["loc"] == ("format",)] or errors
    raise fault("\n".join(_describe(error, name, text) for error in errors[:10]))


def _describe(error: Any, name: str, text: str) -> str:
    path, cause = error["loc"], error.get("ctx", {}).get("error")
    if isinstance(cause, SettingError):
        path = (*path, *cause.path)
    if path == ("format",) and error["type"] != "missing":
        is_newer = isinstance(error["input"], int) and error["input"] > 1
        remedy = "Upgrade hold-reason" if is_newer else "Write the number 1, without quotes"
        message = f"is {error['input']!r}, which this version cannot read. {remedy}"
    else:
        message = str(cause) if cause else _REMEDIES.get(error["type"], f"is wrong: {error['msg'].lower()}")
    place = f"{name}:{_line_of(text, path)}" if text else name
    return f"{place}: {'.'.join(map(str, path)) or 'the file'} {message.rstrip('.')}."


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    settings: dict[str, object] = {}
    for key, value in pairs:
        if key in settings:
            raise SettingError([key], f'"{key}" is given twice. Keep one.')
        settings[key] = value
    return settings


def _line_of(text: str, path: Sequence[object]) -> int:
    """The line of the deepest key of `path` that the text has."""
    position = 0
    for key in path:
        if found := re.compile(f'"{re.escape(str(key))}"\\s*:').search(text, position):
            position = found.start() + 1
    return text.count("\n", 0, position) + 1
