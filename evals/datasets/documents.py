"""A dataset's files as text, in any format that the product itself opens."""

from evals.datasets.dataset import CONFIRMATION, Dataset
from evals.datasets.gold import Gold
from evals.errors import DatasetError
from kit.domain.records import Payment
from kit.formats.text import SourceText
from kit.read import intake
from kit.read.holdfile import read_hold_file
from kit.read.model import prompt_for
from kit.read.options import ReadOptions
from kit.read.sources import Source


def open_document(dataset: Dataset, gold: Gold) -> SourceText:
    """Raises `UnreadableError`."""
    return intake.open_document(Source(gold.file, str(dataset.path(gold))))


def is_held_out(dataset: Dataset, gold: Gold) -> bool:
    """A held-out file may be read only by a run, because a run is logged."""
    return gold.split == CONFIRMATION and dataset.is_sealed


def refuse_if_held_out(dataset: Dataset, gold: Gold) -> None:
    if is_held_out(dataset, gold):
        raise DatasetError("This file is in the sealed confirmation split, so it is not shown.")


def text_to_show(dataset: Dataset, gold: Gold) -> tuple[str, Payment | None]:
    """The file without its contact section, and the rules reader's payment, which has each value's line.

    If the rules reader finds none, the text is what a model would get.
    """
    refuse_if_held_out(dataset, gold)
    document, options = open_document(dataset, gold), ReadOptions(dataset.policy)
    reading = read_hold_file(document, options)
    if reading.payments:
        return reading.shown, reading.payments[0]
    return prompt_for(document, options).document, None
