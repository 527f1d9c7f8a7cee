"""The model reader, for letters and odd layouts. A model copies values; code checks each against the source.

Every request is sent by `asking`, and its values are looked for by `passage`. A hold file also goes through
`selection` (what may be sent), `prompt` and `grounding` (comparing the reply with the rules' reading), and
`extraction` joins those steps. `letters`, `clauses` and `documents` each ask a shorter question, on what the
rules could not read. `reader` runs any of them over many files.
"""

from kit.read.model.checks import Check, Status
from kit.read.model.extraction import Extraction, extract, preview, preview_request, prompt_for
from kit.read.model.prompt import instructions, reply_schema
from kit.read.model.reader import read_with_model
from kit.read.model.reply import UNKNOWN

__all__ = [
    "UNKNOWN",
    "Check",
    "Extraction",
    "Status",
    "extract",
    "instructions",
    "preview",
    "preview_request",
    "prompt_for",
    "read_with_model",
    "reply_schema",
]
