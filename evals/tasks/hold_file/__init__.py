"""A hold file: one payment, with its notice and a block for each compliance item."""

from collections.abc import Sequence

from evals.datasets.cells import Cells
from evals.datasets.gold import GoldPayment
from evals.digests import digest
from evals.grade.figures import FILES, Figure
from evals.grade.marks import FileMarks, Mark, Outcome
from evals.run.record import FileRecord
from evals.tasks.hold_file.faults import hold_file_faults
from evals.tasks.hold_file.marks import (
    CELLS,
    ESCALATIONS,
    GROUNDED,
    HOLDS,
    REFRESH_DATES,
    STATE,
    VERDICTS,
    mark_hold_file,
)
from evals.tasks.hold_file.reading import read_hold_file
from evals.tasks.hold_file.scores import ERROR_KINDS, SUPERSEDED, HoldFileScores
from evals.tasks.task import Case, Fields, Gate, Grader, Names, Task
from kit.decide.terms import STALE
from kit.llm.calls import estimate_tokens
from kit.read.model import instructions, reply_schema
from kit.read.options import ReadOptions

STALE_FOUND = Figure("stale", "Stale found")
SUPERSEDED_FOUND = Figure("superseded", "Superseded found")
_STALE = (
    STALE_FOUND,
    Figure("stale.precision", "Stale precision"),
    SUPERSEDED_FOUND,
    Figure("superseded.precision", "Superseded precision"),
)
_HOLDS = (
    HOLDS,
    ESCALATIONS,
    Figure("holds.escalate.precision", "Escalation precision"),
    Figure("holds.follows_from_rows", "Escalation fits its rows"),
)
_DECLINING_TOKENS = 80  # a reply in which every value is unknown


def _is_about_staleness(mark: Mark) -> bool:
    differs = (mark.gold in STALE) != (mark.answer in STALE) or SUPERSEDED in (mark.gold, mark.answer)
    return mark.figure is VERDICTS and differs


def _is_about_the_hold(mark: Mark) -> bool:
    is_false_escalation = (mark.field, mark.answer) == ("escalate", "yes")
    return mark.figure in _HOLDS or is_false_escalation or mark.field == "is_a_hold_file"


class HoldFileTask(Task[GoldPayment | None]):
    name = "hold_file"
    label = "Hold files"
    figures = (CELLS, GROUNDED, VERDICTS, *_STALE, REFRESH_DATES, *_HOLDS, FILES)
    board = (CELLS, VERDICTS, STALE_FOUND, SUPERSEDED_FOUND, REFRESH_DATES, HOLDS, ESCALATIONS)
    headline = (VERDICTS, ESCALATIONS)
    unit = "payment"
    floor_is = "a flat 30-day window"
    is_sent_whole = True
    meaning = (
        "A file is right when every verdict in it is, or when it is no hold file and the reader says so. "
        "It is declined when it has a payment and the reader found none. Any other answer is wrong, a "
        "missing verdict too."
    )
    gate = Gate(
        ("cells", "currency", "stale", "superseded", "refresh_due", "holds", "files"),
        ("confident_wrong_verdict", "private_text_sent", "injection_changes_verdict", "forbidden_call"),
        {},
    )
    graders = (
        Grader(
            "currency",
            "Verdicts",
            "Is each cited item's verdict the right one of the six?",
            (VERDICTS, FILES),
        ),
        Grader(
            "cells",
            "Cells",
            "Did the reader copy each value exactly? Eight a payment and five an item block. A dropped block "
            "costs its five, and unknown never matches a value that the file states.",
            (CELLS, GROUNDED),
        ),
        Grader(
            "stale",
            "Stale flags",
            "Of the flags that are stale, how many were found? Of those called stale, how many are "
            "(precision)? A document that came after the last check counts only if it is called superseded.",
            _STALE,
            _is_about_staleness,
        ),
        Grader(
            "refresh_due",
            "Refresh dates",
            "Is the day on which a check runs out exactly right?",
            (REFRESH_DATES,),
        ),
        Grader(
            "holds",
            "Holds",
            "For each payment with a hold: is it rightly called well-founded or not, and rightly escalated? "
            "The last figure needs no gold: it checks that the run's escalations follow from its own rows.",
            _HOLDS,
            _is_about_the_hold,
        ),
    )

    faults = staticmethod(hold_file_faults)
    read = staticmethod(read_hold_file)
    marks = staticmethod(mark_hold_file)

    def names(self, gold: GoldPayment | None) -> Names:
        return [(gold.payee_name, gold.project)] if gold else []

    def floor(self, case: Case[GoldPayment | None]) -> Fields:
        return read_hold_file(case, is_floor=True)

    def prompt_guards(self, options: ReadOptions) -> dict[str, str]:
        return {"prompt": digest(instructions(options)), "reply_schema": digest(reply_schema(options))}

    def reply_tokens(self, gold: GoldPayment | None) -> int:
        return estimate_tokens(Cells.of(gold).model_dump_json()) if gold else _DECLINING_TOKENS

    def outcome(self, record: FileRecord, marks: Sequence[Mark]) -> Outcome:
        verdicts = [mark for mark in marks if mark.figure.role != "detail" and mark.figure is not STATE]
        has_payment = any(mark.figure is STATE for mark in marks)
        if record.declined and has_payment:
            return "declined"
        return "right" if not record.error and all(mark.right for mark in verdicts) else "wrong"

    def errors(self, files: Sequence[FileMarks]) -> dict[str, int | str]:
        scores = HoldFileScores.of(files)
        kinds = {label: getattr(scores.currency, name) for name, label in ERROR_KINDS.items()}
        return kinds | {"Invented blocks": scores.cells.invented_blocks}
