"""Takes in a set of files: what each one is, and what they all say.

`opening` unpacks and opens each file. `exports`, `tables`, `letters`, `hold_files` and `documents` are the
readers: each has `identify` and `read`, and `choosing` gives a file to the first that identifies it.
"""

from kit.read.intake.arrival import Arrival
from kit.read.intake.choosing import model_requests, read_files
from kit.read.intake.exports import OWN_OUTPUT
from kit.read.intake.opening import open_document, open_sources

__all__ = [
    "OWN_OUTPUT",
    "Arrival",
    "model_requests",
    "open_document",
    "open_sources",
    "read_files",
]
