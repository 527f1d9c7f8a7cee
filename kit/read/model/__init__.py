"""The model reader, for letters and odd layouts. A model copies values; code checks each against the source.

The stages, in order: selection and masking, prompt, client, reply, grounding. `extraction` joins them.
"""

from kit.read.model.calls import Answer, Attempt, Call, Prompt, Usage, estimate_tokens
from kit.read.model.checks import Check, Status
from kit.read.model.client import ModelClient
from kit.read.model.extraction import Extraction, extract, preview_request, prompt_for
from kit.read.model.ledger import Ledger
from kit.read.model.prompt import instructions, reply_schema
from kit.read.model.reader import extract_with_model, read_with_model
from kit.read.model.reply import UNKNOWN, Reply
from kit.read.model.settings import NO_MODEL, ModelSettings

__all__ = [
    "NO_MODEL",
    "UNKNOWN",
    "Answer",
    "Attempt",
    "Call",
    "Check",
    "Extraction",
    "Ledger",
    "ModelClient",
    "ModelSettings",
    "Prompt",
    "Reply",
    "Status",
    "Usage",
    "estimate_tokens",
    "extract",
    "extract_with_model",
    "instructions",
    "preview_request",
    "prompt_for",
    "read_with_model",
    "reply_schema",
]
