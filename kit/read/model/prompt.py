"""The instructions and the reply's schema. They name the policy's classes and regimes, never its windows."""

from string import Template
from typing import Any, NamedTuple, get_args

from kit import resources
from kit.domain.records import Flag, State
from kit.errors import OptionError, UnreadableError
from kit.formats.environment import user_home
from kit.formats.text import decode, split_lines
from kit.llm.calls import Prompt
from kit.read.model.reply import UNKNOWN
from kit.read.model.selection import Selection
from kit.read.options import ReadOptions

Schema = dict[str, Any]

# These three give the default output limit. The MAX_OUTPUT_TOKENS setting overrides it.
_REASONING_TOKENS = 4000
_TOKENS_PER_ITEM = 100
_MAX_TOKENS = 21_000  # a longer reply would have to be streamed
_WRAPPED_NAME = 120  # characters: a name may be longer than the lines that it wraps over
_LONGEST_BOUND = 500  # llama.cpp refuses a grammar with very long repetitions


class _Bounds(NamedTuple):
    """Limits that any correct reply stays within. Without them, a small model may never stop."""

    items: int
    characters: int
    references: list[str]


def build_prompt(selection: Selection, options: ReadOptions) -> Prompt:
    longest_line = max(map(len, selection.lines.values()), default=0)
    bounds = _Bounds(selection.most_items, max(longest_line, _WRAPPED_NAME), selection.references)
    return Prompt(
        instructions=instructions(options),
        document=selection.text,
        reply_schema=reply_schema(options),
        bounded_schema=_schema(options, bounds),
        max_output_tokens=min(_REASONING_TOKENS + _TOKENS_PER_ITEM * bounds.items, _MAX_TOKENS),
    )


def asking_again(prompt: Prompt, fault: str) -> Prompt:
    """The prompt for a second try. It says what was wrong, since the same prompt would get the same reply."""
    correction = (
        f"\n\n(An earlier reply {fault}. Reply with one complete JSON object with the keys asked for.)"
    )
    return prompt.model_copy(update={"document": prompt.document + correction})


def instructions(options: ReadOptions) -> str:
    """The shipped text, or that of a prompt.txt in the user's data folder, with its $names filled in."""
    own = user_home() / "prompt.txt"
    path = own if own.exists() else resources.DATA / "prompt.txt"
    try:
        text = "\n".join(split_lines(decode(path.read_bytes()))).strip()
    except (OSError, UnreadableError):
        text = ""
    if not text:
        raise OptionError(f"{path}: is empty or cannot be read as text. Fix it, or remove it.")
    return Template(text).safe_substitute({key: ", ".join(names) for key, names in _names(options).items()})


def reply_schema(options: ReadOptions) -> Schema:
    """Uses only what OpenAI's strict mode and Anthropic's structured output both accept."""
    return _schema(options, None)


def _names(options: ReadOptions) -> dict[str, list[str]]:
    return {
        "regimes": list(options.policy.regimes),
        "classes": list(options.policy.classes),
        "states": list(get_args(State)),
        "flags": list(get_args(Flag)),
        "deciders": list(dict.fromkeys(options.words.deciders.values())),
    }


def _schema(options: ReadOptions, bounds: _Bounds | None) -> Schema:
    def bounded(kind: Schema, keyword: str, most: int | None) -> Schema:
        return kind | {keyword: most} if most and most <= _LONGEST_BOUND else kind

    def among(values: list[str]) -> Schema:
        return {"type": "string", "enum": list(dict.fromkeys([*values, UNKNOWN]))}

    def one_of(names: str) -> Schema:
        return among(_names(options)[names])

    def list_of(entry: Schema) -> Schema:
        return bounded({"type": "array", "items": entry}, "maxItems", bounds and bounds.items)

    name = bounded({"type": "string"}, "maxLength", bounds and bounds.characters)
    reference = among(bounds.references) if bounds else name
    pattern = {"pattern": f"^([0-9]{{4}}-[0-9]{{2}}-[0-9]{{2}}|{UNKNOWN})$"} if bounds else {}
    day = {"anyOf": [{"type": "string", **pattern}, {"type": "null"}]}
    item = object_schema(
        item_ref=reference,
        item_class=one_of("classes"),
        flag_status=one_of("flags"),
        last_verified=day,
        evidence_received=day,
    )
    return object_schema(
        application_ref=name,
        payee_name=name,
        verification_regime=one_of("regimes"),
        payment_state=one_of("states"),
        hold_set_on=day,
        released_on=day,
        release_decided_by={"anyOf": [name, {"type": "null"}]},
        items=list_of(item),  # first, or a small model follows the notice's order and mixes them up
        hold_cited_refs={"anyOf": [list_of(reference), among([])]},
    )


def object_schema(**properties: Schema) -> Schema:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }
