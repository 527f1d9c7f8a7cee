"""Checks a hold file's gold against the file, the rule and the privacy filter."""

from collections.abc import Iterator

from evals.datasets.cells import Cells
from evals.datasets.documents import is_held_out, open_document
from evals.datasets.gold import Gold, GoldPayment
from evals.tasks.hold_file.marks import mark_cells
from evals.tasks.hold_file.reading import PAYMENT, decide
from evals.tasks.task import Case, Doubt
from kit.domain.names import name_key
from kit.domain.records import Payment
from kit.errors import UnreadableError
from kit.formats.text import SourceText
from kit.policy import Policy
from kit.read.holdfile import read_hold_file
from kit.read.model import prompt_for
from kit.read.options import ReadOptions


def hold_file_faults(case: Case[GoldPayment | None]) -> Iterator[str]:
    dataset, gold, options = case
    if gold.twin and gold.twin not in dataset.gold:
        yield f"Its twin {gold.twin} is not an id in gold.jsonl."
    try:
        document = open_document(dataset, gold)
    except UnreadableError as error:
        yield Doubt(f"It cannot be read, so every reader will fail on it. {error}")
        return
    if gold.payment:
        yield from _against_the_text(gold.payment, document)
        yield from _against_the_rule(gold.payment, dataset.policy)
    if not is_held_out(dataset, gold):
        yield from _against_the_rules_reader(gold, document, options)
        sent = prompt_for(document, options).document
        if leaks := sum(secret in sent for secret in gold.private):
            yield f"{leaks} of its private values would be sent to a model: no contact section has them."


def _against_the_text(payment: GoldPayment, document: SourceText) -> Iterator[str]:
    text = name_key.__wrapped__(document.text)  # bypass the cache, which is meant for short names
    refs = [payment.application_ref, *payment.hold_cited_refs, *(item.item_ref for item in payment.items)]
    for name in dict.fromkeys([payment.payee_name, *refs]):
        if name and name_key(name) not in text:
            yield f'Gold has "{name}", which is nowhere in the file.'


def _against_the_rule(payment: GoldPayment, policy: Policy) -> Iterator[str]:
    rows, verdict, _ = decide(_as_record(payment), policy)
    if [row.item_ref for row in rows] != [row.item_ref for row in payment.rows]:
        yield "Gold's rows are not its cited references, once each and in order."
        return
    pairs = [(f"{row.item_ref} ", row, labelled) for row, labelled in zip(rows, payment.rows, strict=True)]
    for place, decided, labelled in [*pairs, ("", verdict, payment)]:
        for name, value in decided:
            if value != getattr(labelled, name):
                yield (
                    f"Gold has {place}{name} {getattr(labelled, name)}, but by the rule its own values give "
                    f"{value}."
                )


def _against_the_rules_reader(gold: Gold, document: SourceText, options: ReadOptions) -> Iterator[str]:
    """Only values that the reader found are compared, since gold may have values that it cannot read."""
    payments = read_hold_file(document, options).payments
    if not payments:
        return
    if gold.payment is None:
        yield Doubt("Gold says that this is not a hold file, but the rules reader finds a payment in it.")
        return
    for cell in mark_cells(Cells.of(gold.payment), Cells.of(payments[0])):
        if cell.result == "invented":
            yield Doubt(f"The file has a block for {cell.subject}, and gold has none. Check which is right.")
        elif cell.misleads:
            differs = f"{cell.subject or ''} {cell.field} {cell.gold}, but the file reads as {cell.answer}"
            yield Doubt(f"Gold has {differs.strip()}. Check which is right.")


def _as_record(payment: GoldPayment) -> Payment:
    place = {"source": "gold", "lines": {}}
    items = [item.model_dump() | place for item in payment.items]
    cited = tuple(dict.fromkeys(payment.hold_cited_refs))
    return PAYMENT.validate_python(payment.model_dump() | place | {"items": items, "hold_cited_refs": cited})
