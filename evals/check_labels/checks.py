"""Checks gold against the files, the rule and the privacy filter."""

from collections.abc import Iterator, Sequence

from evals.check_labels.tasks import task_faults
from evals.datasets.cells import Cells
from evals.datasets.dataset import Dataset
from evals.datasets.documents import is_held_out, open_document
from evals.datasets.gold import Gold, GoldPayment
from evals.grade.marks import mark_cells
from evals.run.readers import PAYMENT, decide
from kit.domain.names import name_key, ref_key
from kit.domain.problems import Problem, Severity
from kit.domain.records import Payment
from kit.errors import UnreadableError
from kit.formats.text import SourceText
from kit.policy import Policy
from kit.read.holdfile import read_hold_file
from kit.read.model import prompt_for
from kit.read.options import ReadOptions

Finding = tuple[Severity, str]


def check_labels(dataset: Dataset, chosen: Sequence[Gold]) -> list[Problem]:
    """An error is a wrong label or a privacy leak. A warning could be the rules reader's mistake instead."""
    options = ReadOptions(dataset.policy)
    return [
        Problem(gold.id, None, severity, message)
        for gold in chosen
        for severity, message in _findings(dataset, gold, options)
    ]


def unlabelled_files(dataset: Dataset) -> list[Problem]:
    corpus = (dataset.folder / "corpus").resolve()
    labelled = {path for gold in dataset.gold.values() for path in dataset.paths(gold)}
    files = {path.resolve() for path in corpus.rglob("*") if path.is_file() and not path.name.startswith(".")}
    message = "has no line in gold.jsonl, so no run reads it. Label it, or move it out."
    return [Problem(path.name, None, "warning", message) for path in sorted(files - labelled)]


def _findings(dataset: Dataset, gold: Gold, options: ReadOptions) -> Iterator[Finding]:
    if gold.task != "hold_file":
        yield from (("error", f"{fault} Correct the label.") for fault in task_faults(dataset, gold, options))
        return
    if gold.twin and gold.twin not in dataset.gold:
        yield "error", f"Its twin {gold.twin} is not an id in gold.jsonl. Correct it."
    try:
        document = open_document(dataset, gold)
    except UnreadableError as error:
        yield "warning", f"It cannot be read, so every reader will fail on it. {error}"
        return
    if gold.payment:
        yield from _against_the_text(gold.payment, document)
        yield from _against_the_rule(gold.payment, dataset.policy)
    if not is_held_out(dataset, gold):
        yield from _against_the_rules_reader(gold, document, options)
        sent = prompt_for(document, options).document
        if leaks := sum(secret in sent for secret in gold.private):
            yield (
                "error",
                f"{leaks} of its private values would be sent to a model. Put them in a contact section.",
            )


def _against_the_text(payment: GoldPayment, document: SourceText) -> Iterator[Finding]:
    text = name_key.__wrapped__(document.text)  # bypass the cache, which is meant for short names
    refs = [payment.application_ref, *payment.hold_cited_refs, *(item.item_ref for item in payment.items)]
    for name in dict.fromkeys([payment.payee_name, *refs]):
        if name and name_key(name) not in text:
            yield "error", f'Gold has "{name}", which is nowhere in the file. Correct the label.'


def _against_the_rule(payment: GoldPayment, policy: Policy) -> Iterator[Finding]:
    rows, verdict, _ = decide(_as_record(payment), policy)
    if [row.item_ref for row in rows] != [row.item_ref for row in payment.rows]:
        yield "error", "Gold's rows are not its cited references, once each and in order. Correct the label."
        return
    pairs = [(f"{row.item_ref} ", row, labelled) for row, labelled in zip(rows, payment.rows, strict=True)]
    for place, decided, labelled in [*pairs, ("", verdict, payment)]:
        for name, value in decided:
            if value != getattr(labelled, name):
                yield (
                    "error",
                    f"Gold has {place}{name} {getattr(labelled, name)}, but by the rule its own values give "
                    f"{value}. Correct the value or the verdict.",
                )


def _against_the_rules_reader(gold: Gold, document: SourceText, options: ReadOptions) -> Iterator[Finding]:
    """Only values that the reader found are compared, since gold may have values that it cannot read."""
    payments = read_hold_file(document, options).payments
    if not payments:
        return
    if gold.payment is None:
        yield (
            "warning",
            "Gold says that this is not a hold file, but the rules reader finds a payment in it.",
        )
        return
    read = Cells.of(payments[0])
    for cell in mark_cells(Cells.of(gold.payment), read):
        if cell.stated and not cell.right:
            place = f"{cell.item_ref} {cell.field}" if cell.item_ref else cell.field
            yield (
                "warning",
                f"Gold has {place} {cell.gold}, but the file reads as {cell.answer}. Check which is right.",
            )
    labelled = {ref_key(item.item_ref) for item in gold.payment.items}
    for item in read.items:
        if ref_key(item.item_ref or "") not in labelled:
            yield (
                "warning",
                f"The file has a block for {item.item_ref}, and gold has none. Check which is right.",
            )


def _as_record(payment: GoldPayment) -> Payment:
    place = {"source": "gold", "lines": {}}
    items = [item.model_dump() | place for item in payment.items]
    cited = tuple(dict.fromkeys(payment.hold_cited_refs))
    return PAYMENT.validate_python(payment.model_dump() | place | {"items": items, "hold_cited_refs": cited})
