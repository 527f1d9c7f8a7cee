"""What goes to a model and what comes back, for every provider."""

from collections.abc import Callable
from typing import Any, NamedTuple

from pydantic import AwareDatetime, BaseModel, ConfigDict

# A rough figure that needs no tokenizer. It is low because references and dates take many tokens.
_CHARACTERS_PER_TOKEN = 3


class Prompt(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    instructions: str  # the same for every file, and sent first, so that a provider can cache it
    document: str
    reply_schema: dict[str, Any]
    bounded_schema: dict[str, Any]  # for a local model: with lengths and references from this document
    max_output_tokens: int  # including reasoning
    limit_is_fixed: bool = False  # if so, the MAX_OUTPUT_TOKENS setting does not replace it

    @property
    def messages(self) -> list[dict[str, str]]:
        return [{"role": "system", "content": self.instructions}, {"role": "user", "content": self.document}]

    @property
    def estimated_tokens(self) -> int:
        return estimate_tokens(self.instructions + self.document)


class Usage(BaseModel):
    """The server's own token counts. A count that it did not report is None, never 0."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    input_tokens: int | None = None  # including cache reads and writes
    cached_tokens: int | None = None
    cache_write_tokens: int | None = None
    output_tokens: int | None = None  # including reasoning, which is billed
    reasoning_tokens: int | None = None


class Attempt(BaseModel):
    """One HTTP request. It counts against the daily cap, and may cost money even if it failed."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    started: AwareDatetime | None = None  # some providers' rates vary by the hour
    seconds: float
    status: int | None = None
    usage: Usage = Usage()
    text: str | None = None
    error: str | None = None


class Answer(NamedTuple):
    """The model's whole text, or why there is none."""

    text: str | None
    attempts: tuple[Attempt, ...] = ()
    failure: str | None = None


Call = Callable[[Prompt], Answer]


def estimate_tokens(text: str) -> int:
    return -(-len(text) // _CHARACTERS_PER_TOKEN)
