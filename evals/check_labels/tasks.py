"""Checks the gold of a document, memo, letter or week. No reader runs, so it may come before the seal."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from evals.datasets.dataset import Dataset
from evals.datasets.documents import open_document
from evals.datasets.gold import Gold
from evals.datasets.tasks import Citation, GoldDocument, GoldLetter, GoldWeek
from kit.domain.names import name_key
from kit.domain.requirement import Requirement
from kit.errors import UnreadableError
from kit.read.options import ReadOptions

_CLASS_OF_KIND = {
    "certificate_of_insurance": "certificate_of_insurance",
    "lien_waiver": "lien_waiver_prior_cycle",
}
_GROUPS_THAT_MAY_HAVE_NOTHING_OPEN = ("held_for_no_reason", "undetermined")


def task_faults(dataset: Dataset, gold: Gold, options: ReadOptions) -> Iterator[str]:
    if not dataset.paths(gold):
        yield "Its folder has no files."
    if gold.document:
        yield from _document(gold.document, options)
    if gold.memo:
        yield from _citations(gold.memo.cited, options)
        if not gold.memo.cited and not gold.memo.other_reason:
            yield "A memo must cite something, or give another reason."
    if gold.letter:
        yield from _citations(gold.letter.cited, options)
        if not gold.letter.is_hold and gold.letter != GoldLetter(is_hold=False):
            yield "A letter that holds nothing has no other value."
        with suppress(UnreadableError):  # a set may test a file that cannot be opened
            yield from _absent_from(open_document(dataset, gold).text, gold.letter)
    if gold.week:
        yield from _week(gold.week, options)


def _document(document: GoldDocument, options: ReadOptions) -> Iterator[str]:
    if document.kind == "other" and document != GoldDocument(kind="other"):
        yield 'A document of kind "other" has no other value.'
    parts = [cover.part for cover in document.covers]
    if document.kind != "certificate_of_insurance" and len(parts) > 1:
        yield "Only a certificate has more than one entry in covers."
    elif len(set(parts)) < len(parts):
        yield "It lists one coverage twice."
    for cover in document.covers:
        if document.kind in _CLASS_OF_KIND:
            yield from _unknown_part(_CLASS_OF_KIND[document.kind], cover.part, options)
        if cover.effective_on and cover.expires_on and cover.expires_on <= cover.effective_on:
            yield f"Cover expires on {cover.expires_on}, which is not after it starts."


def _citations(cited: Sequence[Citation], options: ReadOptions) -> Iterator[str]:
    if len(set(cited)) < len(cited):
        yield "It has one citation twice."
    for citation in cited:
        if citation.requirement not in options.policy.classes:
            yield f'The policy has no requirement "{citation.requirement}".'
            continue
        yield from _unknown_part(citation.requirement, citation.part, options)
        if citation.period and not options.requirements.is_periodic(citation.requirement):
            yield f"{citation.requirement} is not owed by period, so it cannot have one."


def _unknown_part(item_class: str, part: str | None, options: ReadOptions) -> Iterator[str]:
    if part and options.requirements.exactly(part) != Requirement(item_class, part):
        yield f'"{part}" is not a part of {item_class}.'


def _absent_from(text: str, letter: GoldLetter) -> Iterator[str]:
    def squeezed(words: str) -> str:
        return name_key.__wrapped__(words).replace(".", "")  # bypass the cache, which is for short names

    whole = squeezed(text)
    for value in (letter.payee, letter.job, letter.job_number, letter.invoice):
        if value and squeezed(value) not in whole:
            yield f'Gold has "{value}", which is nowhere in the file.'


def _week(week: GoldWeek, options: ReadOptions) -> Iterator[str]:
    if week.project_type not in options.policy.regimes:
        yield f'The policy has no project type "{week.project_type}".'
    if len({(held.invoice, held.payee, held.job, held.job_number) for held in week.payments}) < len(
        week.payments
    ):
        yield "It lists one payment twice."
    for held in week.payments:
        if not held.something_open and held.group not in _GROUPS_THAT_MAY_HAVE_NOTHING_OPEN:
            yield f"{held.invoice} is in the group {held.group}, so it has something open."
