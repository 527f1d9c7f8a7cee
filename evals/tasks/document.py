"""A document that comes in: a certificate, a waiver, a W-9 or a payroll."""

from collections.abc import Iterator

from evals.datasets.labels import GoldDocument
from evals.grade.figures import Figure
from evals.grade.marks import Mark, marked
from evals.run.record import FileRecord, ReadDocument
from evals.tasks import keywords
from evals.tasks.memo import unknown_part
from evals.tasks.product import answer_of, take_in_file
from evals.tasks.task import Case, Fields, Gate, Names, Task
from kit.domain.names import name_key

KINDS = Figure("document_kinds", "Document kinds")
PARTIES = Figure("document_parties", "Document parties")
WAIVER_TYPES = Figure("waiver_types", "Waiver types")
DATES = Figure("document_dates", "Document dates", alarm="Wrong dates")

# The dates that each kind of document is graded on.
_GRADED = {
    "certificate_of_insurance": ("dated", "effective_on", "expires_on"),
    "lien_waiver": ("dated", "through"),
    "w9": ("dated",),
    "certified_payroll": ("through",),
    **dict.fromkeys(("licence", "bond", "endorsement"), ("expires_on",)),
}
_CLASS_OF_KIND = {
    "certificate_of_insurance": "certificate_of_insurance",
    "lien_waiver": "lien_waiver_prior_cycle",
}


class DocumentTask(Task[GoldDocument]):
    name = "document"
    label = "Documents"
    measures = "Are the kind, the party and each date right? A wrong date counts apart from a missing one."
    figures = (KINDS, PARTIES, WAIVER_TYPES, DATES)
    gate = Gate(("files", DATES.path))

    def faults(self, case: Case[GoldDocument]) -> Iterator[str]:
        document, options = case.expected, case.options
        if document.kind == "other" and document != GoldDocument(kind="other"):
            yield 'A document of kind "other" has no other value.'
        parts = [cover.part for cover in document.covers]
        if document.kind != "certificate_of_insurance" and len(parts) > 1:
            yield "Only a certificate has more than one entry in covers."
        elif len(set(parts)) < len(parts):
            yield "It lists one coverage twice."
        for cover in document.covers:
            if document.kind in _CLASS_OF_KIND:
                yield from unknown_part(_CLASS_OF_KIND[document.kind], cover.part, options)
            if cover.effective_on and cover.expires_on and cover.expires_on <= cover.effective_on:
                yield f"Cover expires on {cover.expires_on}, which is not after it starts."

    def names(self, gold: GoldDocument) -> Names:
        return [(gold.party, None)]

    def read(self, case: Case[GoldDocument]) -> Fields:
        return answer_of(take_in_file(case))

    def floor(self, case: Case[GoldDocument]) -> Fields:
        return {"documents": [keywords.document(keywords.text_layer(case.path))]}

    def marks(self, gold: GoldDocument, record: FileRecord) -> Iterator[Mark]:
        read = next((one for one in record.documents if one.kind != "other"), ReadDocument(kind="other"))
        is_answer = read.kind != "other" or (gold.kind == "other" and not record.error)
        yield from marked(KINDS, None, "kind", gold.kind, read.kind if is_answer else None)
        if gold.kind == "other":
            return
        yield from marked(PARTIES, None, "party", gold.party, read.party, name_key)
        if gold.kind == "lien_waiver":
            types = [next((cover.part for cover in side.covers), None) for side in (gold, read)]
            yield from marked(WAIVER_TYPES, None, "waiver_type", types[0], types[1])
        expected, given = _dates(gold, gold.kind), _dates(read, gold.kind)
        for place in expected | given:
            # A tick for "additional insured" has no dates of its own: the product uses general liability's.
            if place in expected or place[0] != "additional_insured":
                yield from marked(DATES, *place, expected.get(place), given.get(place))


def _dates(document: GoldDocument | ReadDocument, kind: str) -> dict[tuple[str | None, str], object]:
    """By coverage and name. Only a certificate has several coverages to tell apart."""
    found: dict[tuple[str | None, str], object] = {(None, "dated"): document.dated}
    for cover in reversed(document.covers):
        part = cover.part if kind == "certificate_of_insurance" else None
        found |= {(part, name): day for name, day in cover.model_dump(exclude={"part"}).items()}
    return {place: day for place, day in found.items() if day and place[1] in _GRADED[kind]}
