"""One short question to a model."""

from typing import TypeVar

from pydantic import BaseModel, ValidationError

from kit.llm.calls import Call, Prompt
from kit.read.model.extraction import ask_and_parse
from kit.read.model.reply import InvalidReplyError, json_in

Shape = TypeVar("Shape", bound=BaseModel)


def ask(prompt: Prompt, call: Call, shape: type[Shape]) -> Shape | str:
    """The parsed reply, or a message that says why there is none."""

    def parse(text: str) -> Shape:
        try:
            return shape.model_validate(json_in(text))
        except ValidationError:
            raise InvalidReplyError("does not have the keys asked for") from None

    answer, reply = ask_and_parse(prompt, call, parse)
    return reply or answer.failure or "The model gave no reply."
