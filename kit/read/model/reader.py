"""Documents through the configured model, one or many at once."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import TypeVar

from kit.formats.text import SourceText
from kit.llm.calls import Call
from kit.llm.client import ModelClient
from kit.llm.settings import ModelSettings
from kit.read.model.clauses import ClauseAnswer, ClauseQuestion
from kit.read.model.documents import Completed, Gaps, complete
from kit.read.model.extraction import Extraction, extract
from kit.read.model.letters import LetterAnswer, LetterQuestion
from kit.read.options import ReadOptions
from kit.read.reading import HoldFileReading

_TASK = "Reading with the model"

Sent = TypeVar("Sent")
Read = TypeVar("Read")


def read_with_model(documents: Sequence[SourceText], options: ReadOptions) -> list[HoldFileReading]:
    """One reading a document, in order. A file's failure is a problem; a wrong setting, an `OptionError`."""
    return [extraction.reading for extraction in extractions(documents, options)]


def extractions(documents: Sequence[SourceText], options: ReadOptions) -> list[Extraction]:
    return _each(documents, lambda document, call: extract(document, options, call), options)


def complete_with_model(documents: Sequence[Gaps], options: ReadOptions) -> list[Completed]:
    return _each(documents, complete, options)


def read_letters_with_model(letters: Sequence[LetterQuestion], options: ReadOptions) -> list[LetterAnswer]:
    return _each(letters, LetterQuestion.answer, options)


def read_memos_with_model(memos: Sequence[ClauseQuestion], options: ReadOptions) -> list[ClauseAnswer]:
    return _each(memos, ClauseQuestion.answer, options)


def _each(documents: Sequence[Sent], read: Callable[[Sent, Call], Read], options: ReadOptions) -> list[Read]:
    if not documents:
        return []
    if options.call:
        return [read(document, options.call) for document in documents]
    settings = ModelSettings.load()
    with ModelClient(settings) as client, ThreadPoolExecutor(settings.eval_workers) as workers:
        try:
            pending = [workers.submit(read, document, client) for document in documents]
            try:
                options.progress(_TASK, 0, len(pending))
                # Progress is reported from the caller's thread, which is the only one that may draw.
                for done, _ in enumerate(as_completed(pending), 1):
                    options.progress(_TASK, done, len(pending))
            except KeyboardInterrupt:
                client.stop("This file was not sent: the run was interrupted. Run it again to read the rest.")
            return [future.result() for future in pending]
        finally:
            client.stop("The run has ended.")  # so that nothing is paid for that nobody will see
