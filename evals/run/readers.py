"""Has one reader answer one case, and returns the record of it."""

import time
from dataclasses import replace

from evals.datasets.dataset import Dataset
from evals.datasets.gold import Gold
from evals.run.record import FileRecord, ReaderName
from evals.tasks import TASKS
from evals.tasks.task import Case, Fields
from kit.errors import HoldReasonError, UnreadableError
from kit.llm.calls import Answer, Call, Prompt
from kit.read.options import Reader, ReadOptions

_BETWEEN_CALLS = "\n\n----\n\n"
_IN_THE_PRODUCT: dict[ReaderName, Reader] = {"stub": "model", "model": "model", "auto": "auto"}


def read_file(
    dataset: Dataset, gold: Gold, reader: ReaderName, options: ReadOptions, call: Call
) -> FileRecord:
    task, started, made = TASKS[gold.task], time.perf_counter(), []

    def keep(prompt: Prompt) -> Answer:
        made.append((prompt, answer := call(prompt)))
        return answer

    case: Case[object] = Case(
        dataset, gold, replace(options, reader=_IN_THE_PRODUCT.get(reader, "rules"), call=keep)
    )
    try:
        fields = task.floor(case) if reader == "floor" else task.read(case)
    except UnreadableError as error:
        fields = {"error": str(error)}
    except HoldReasonError:
        raise  # a wrong setting or label, which the user can fix before resuming
    except Exception as error:  # recorded as a result, since a held-out file gets only one evaluation
        fields = {"error": f"The reader crashed: {error!r}", "crashed": True}
    record = FileRecord(id=gold.id, seconds=round(time.perf_counter() - started, 6), **_calls(made) | fields)
    # To store the reply only once, an attempt keeps its text only if that differs.
    attempts = (
        one.model_copy(update={"text": None}) if one.text == record.raw_reply else one
        for one in record.attempts
    )
    return record.model_copy(update={"attempts": tuple(attempts)})


def _calls(made: list[tuple[Prompt, Answer]]) -> Fields:
    """A failed call is the record's error, but whatever the rules read stands and is graded."""
    answers = [answer for _, answer in made]
    sent = [prompt.document for prompt, answer in made if answer.attempts or answer.text]
    return {
        "model_called": any(answer.attempts for answer in answers),
        "sent": _BETWEEN_CALLS.join(dict.fromkeys(sent)) or None,
        "raw_reply": _BETWEEN_CALLS.join(answer.text for answer in answers if answer.text) or None,
        "attempts": [attempt for answer in answers for attempt in answer.attempts],
        "error": next((answer.failure for answer in reversed(answers) if answer.failure), None),
    }
