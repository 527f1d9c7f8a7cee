"""Runs a hold file through the product's intake and its rule."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from pydantic import TypeAdapter

import kit
from evals.datasets.cells import Cells
from evals.datasets.gold import GoldPayment
from evals.run.record import CheckedValue, ReadHold, Row, Verdict
from evals.tasks.hold_file.baselines import FLAT_POLICY, as_a_spreadsheet_sees
from evals.tasks.task import Case, Fields
from kit.domain.plain_values import python_rows
from kit.domain.records import Payment
from kit.errors import UnreadableError
from kit.link.linker import link_records
from kit.llm.calls import Answer, Prompt
from kit.policy import Policy
from kit.read.intake import open_sources, read_files
from kit.read.model import Extraction, extract
from kit.read.sources import find_sources

PAYMENT = TypeAdapter(Payment)


class Decided(NamedTuple):
    rows: tuple[Row, ...]
    verdict: Verdict
    provisional: bool


def read_hold_file(case: Case[GoldPayment | None], is_floor: bool = False) -> Fields:
    """A file that the product takes for a letter is declined: a letter gives none of the graded cells."""
    made: list[tuple[Prompt, Answer]] = []

    def keep(prompt: Prompt) -> Answer:
        made.append((prompt, case.options.call(prompt) if case.options.call else Answer(None)))
        return made[-1][1]

    def replay(prompt: Prompt) -> Answer:
        return next((answer for sent, answer in made if sent == prompt), Answer(None))

    options = replace(case.options, call=keep)
    (arrivals,) = open_sources(find_sources([case.path]), options)
    found = read_files(arrivals, options)
    text = next((one.opened.document for one in arrivals if one.opened.document), None)
    if text is None and found.facts.unread:
        raise UnreadableError(" ".join(problem.message for problem in found.facts.problems))
    payment = next((payment for one in found.hold_files for payment in one.payments), None)  # gold has one
    holds = [ReadHold(payee=hold.payee_name) for one in found.facts.letters for hold in one.reading.holds]
    fields: Fields = {"problems": [str(problem) for problem in found.facts.problems], "holds": holds}
    if payment:
        fields["returned"] = fields["grounded"] = Cells.of(payment)
        if is_floor:
            fields |= decide(as_a_spreadsheet_sees(payment), FLAT_POLICY)._asdict() | {"verdict": None}
        else:
            fields |= decide(payment, options.policy)._asdict()
    if text and options.reader != "rules" and (made or not payment):
        # The intake keeps only what survived grounding, so the model's reply is parsed again, with no call.
        fields |= _as_returned(extract(text, options, replay))
    return fields | {"declined": not payment and not fields.get("error")}


def decide(payment: Payment, policy: Policy) -> Decided:
    """By the rule, at the hold date."""
    return _decided(PAYMENT.dump_json(payment), policy.to_json())


@lru_cache(maxsize=4096)  # repeats, and readers that agree, give the same reading
def _decided(reading: bytes, rules: str) -> Decided:
    payment, policy = PAYMENT.validate_json(reading), Policy.from_bytes(rules.encode())
    review = kit.review(link_records([payment], policy), policy, as_of="hold")
    rows = tuple(Row(**row) for row in python_rows(review.rows[list(Row.model_fields)]))
    (verdict,) = python_rows(review.payments[[*Verdict.model_fields, "provisional"]])
    return Decided(rows, Verdict(**verdict), verdict["provisional"])


def _as_returned(extraction: Extraction) -> Fields:
    """If the model was asked twice, the second reply is the answer, and the first stays with its attempt."""
    reply, text = extraction.reply, extraction.raw_reply
    if not (reply or extraction.failure):
        return {}
    return {
        "error": extraction.failure,
        "returned": reply and Cells.model_validate(reply.model_dump()),
        "statuses": [CheckedValue.model_validate(check.model_dump()) for check in extraction.checks],
        "raw_reply": text,
    }
