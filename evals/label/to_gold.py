"""Labels as gold. People say what a file states, and the rule gives the verdicts that follow."""

from collections.abc import Mapping
from typing import Any

from evals.datasets.cells import UNKNOWN
from evals.datasets.gold import Gold, GoldPayment
from evals.label.columns import HOLD_FILE, NONE
from evals.label.sheets import Labels, by_item
from evals.tasks.hold_file.reading import PAYMENT, decide
from kit.policy import Policy


def to_gold(labels: Labels, file: str, policy: Policy) -> Gold:
    items = by_item(labels, file)
    answers = items.pop(None)
    if answers.pop(HOLD_FILE) == "no":
        return Gold(id=file, file=file, payment=None)
    values = _values(answers)
    values["hold_cited_refs"] = values["hold_cited_refs"].split(", ") if values["hold_cited_refs"] else ()
    values["items"] = [_values(item) for item in items.values()]

    place = {"source": file, "lines": {}}
    record = PAYMENT.validate_python(values | place | {"items": [item | place for item in values["items"]]})
    rows, verdict, _ = decide(record, policy)
    verdicts = {"rows": [row.model_dump() for row in rows], **verdict.model_dump()}
    return Gold(id=file, file=file, payment=GoldPayment.model_validate(values | verdicts))


def _values(answers: Mapping[str, str]) -> dict[str, Any]:
    stated = {name: None if answer in (NONE, UNKNOWN) else answer for name, answer in answers.items()}
    return stated | {"unknown": [name for name, answer in answers.items() if answer == UNKNOWN]}
