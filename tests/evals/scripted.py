"""A step for the scripted provider that copies the document faithfully. It is no model."""

from evals.datasets.cells import Cells
from kit.formats.text import SourceText
from kit.read.holdfile import read_hold_file
from kit.read.options import ReadOptions
from tests.fake_provider import says

USAGE = {"prompt_tokens": 1000, "completion_tokens": 200}


def faithful(request, **changes):
    (payment,) = read_hold_file(SourceText("sent", request.document), ReadOptions()).payments
    return says(Cells.of(payment).model_dump() | changes, usage=USAGE)
