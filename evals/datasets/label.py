"""The base class of the models that make up a line of gold.jsonl."""

from pydantic import BaseModel, ConfigDict


class Label(BaseModel):
    # A misspelt field must be an error: if ignored, it would be graded as absent.
    model_config = ConfigDict(frozen=True, extra="forbid")
