"""Sends the documents that the rules read only in part to the model, if one is in use."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from kit.read.intake.arrival import Arrival
from kit.read.options import ReadOptions

if TYPE_CHECKING:
    from kit.read.model.documents import Completed, Gaps


def gaps_for_model(files: Sequence[Arrival], options: ReadOptions) -> list[Gaps]:
    """Each document once, whatever its files are called."""
    if options.reader == "rules":
        return []
    from kit.read.model.documents import gaps_of

    distinct = {document.key: (document, file) for file in files for document in file.documents or ()}
    return list(filter(None, (gaps_of(document, file.file.data) for document, file in distinct.values())))


def with_gaps_filled(files: list[Arrival], options: ReadOptions) -> list[Arrival]:
    if not (gaps := gaps_for_model(files, options)):
        return files
    from kit.read.model.reader import complete_with_model

    completed = {one.document.key: one for one in complete_with_model(gaps, options)}
    return [_with_completed(file, completed) if file.documents else file for file in files]


def _with_completed(file: Arrival, completed: dict[str, Completed]) -> Arrival:
    from kit.read.documents.reader import unread_values

    documents, problems = [], list(file.document_problems)
    for document in file.documents or ():
        if found := completed.get(document.key):
            problems = [problem for problem in problems if problem not in unread_values(document)]
            of_this_copy = document.model_dump(include={"source", "received_on", "hint"})
            document = found.document.model_copy(update=of_this_copy)
            problems += [replace(problem, source=document.source) for problem in found.problems]
            problems += unread_values(document)
        documents.append(document)
    return replace(file, documents=documents, document_problems=problems)
