"""Invented holds, items and documents, linked and judged as the product does it. No file is opened."""

import hashlib
from dataclasses import replace
from datetime import date, datetime
from functools import cache, cached_property

import pytest

import kit
from kit.app.actions import documents as deciding
from kit.app.actions.assigning import Assigner
from kit.app.actions.recording import TrialLog, review_entry, withdrawal
from kit.app.files.loading import read_options, read_sources
from kit.domain.documents import Coverage, Document
from kit.domain.plain_values import python_rows
from kit.formats.delimited import read_delimited
from kit.link.linker import link
from kit.read.mapping import Mapping
from kit.read.sources import Source
from kit.read.tables.reader import read_registers
from kit.views.documents import queue, queued
from tests.read.intake.reading import as_csv

TARN, DEPOT, SCHOOL = "Tarn Glass", "Tamsin Road Depot", "Kell Street School"
JUDGED_ON = "2025-12-01"


def hold(
    reason, invoice="1181", payee=TARN, job=DEPOT, number="24-101", held="2025-11-20", amount="1000", **more
):
    row = {"Invoice": invoice, "Vendor Name": payee, "Job Number": number, "Job Name": job, "Hold Date": held}
    return row | {"Amount Held": amount, "Hold Reason": reason} | more


def item(requirement, status="Not received", expires="", checked="2025-11-20", payee=TARN, job="", period=""):
    row = {
        "Vendor Name": payee,
        "Job Name": job,
        "Requirement": requirement,
        "Period": period,
        "Status": status,
    }
    return row | {"Expiration Date": expires, "Last Verified": checked, "Evidence Received": ""}


def lapsed(requirement="GL", on="2025-11-15", **more):
    return item(requirement, "Compliant", on, **more)


def document(kind, *covers, party=TARN, received="2025-11-25", name=None, **values):
    sha256 = hashlib.sha256(repr((kind, covers, party, values)).encode()).hexdigest()
    source = name or f"{kind}.pdf"
    return Document(
        source=source, sha256=sha256, kind=kind, party=party, received_on=received, covers=covers, **values
    )


def coverage(part="general_liability", starts="2025-11-15", expires="2026-11-15", limit=1_000_000):
    return Coverage(
        item_class="certificate_of_insurance", part=part, effective_on=starts, expires_on=expires, limit=limit
    )


def certificate(*coverages, **values):
    return document("certificate_of_insurance", *(coverages or [coverage()]), **values)


def waiver(part="unconditional", through="2025-10-31", job=DEPOT, **values):
    cover = Coverage(item_class="lien_waiver_prior_cycle", part=part, through=through)
    return document("lien_waiver", cover, project=job, **values)


def payroll(week="2025-11-08", job=DEPOT, **values):
    return document(
        "certified_payroll", Coverage(item_class="certified_payroll", through=week), project=job, **values
    )


def w9(**values):
    return document("w9", Coverage(item_class="w9_tax_form"), **values)


def with_minimums(**limits):
    content = kit.Policy.load().model_dump()
    content["classes"]["certificate_of_insurance"]["minimum_limits"] = limits
    return kit.Policy.from_dict(content)


def table(rows):
    return as_csv([list(rows[0]), *(row.values() for row in rows)])


@cache
def facts_in(tables):
    return read_registers(
        [read_delimited(name, text.encode()) for name, text in tables], read_options(regime="standard")
    ).facts


class Office:
    """An export, the documents that were imported with it, and a review log."""

    def __init__(self, *things, policy=None, as_of=JUDGED_ON, **mapping):
        self.options = read_options(
            policy, regime="standard", mapping=Mapping.empty().with_settings(**mapping)
        )
        self.documents = [thing for thing in things if isinstance(thing, Document)]
        self.imported_at = dict.fromkeys((one.key for one in self.documents), datetime.now().astimezone())
        self.log, self.as_of = TrialLog(), as_of
        self.export(*things)

    def export(self, *things, as_of=None):
        """Next week's files. The documents and the log stay."""
        rows = [thing for thing in things if isinstance(thing, dict)]
        files = {
            "holds.csv": [row for row in rows if "Invoice" in row],
            "items.csv": [row for row in rows if "Invoice" not in row],
        }
        tables = tuple((name, table(own)) for name, own in files.items() if own)
        texts = [Source("hold.txt", thing.encode()) for thing in things if isinstance(thing, str)]
        self.facts = read_sources(texts, self.options).facts if texts else facts_in(tables)
        self.as_of = as_of or self.as_of
        return self._changed()

    def on(self, day):
        self.as_of = day
        vars(self).pop("review", None)
        return self

    def accept(self, at=0):
        entry = deciding.acceptance(
            self.portfolio, self._received(at), by="Dana", on=date.fromisoformat(self.as_of)
        )
        return self._recorded(entry)

    def reject(self, at=0, reason="It is not signed."):
        return self._recorded(deciding.rejection(self._received(at), by="Dana", reason=reason))

    def overrule(self, name, at=0, note="Agreed with Ivo."):
        checks = [check for check in self.queued(at).failures if check.name == name]
        self.log.extend(deciding.overrulings(self._received(at), checks, by="Dana", note=note))
        return self._changed()

    def correct(self, at=0, item=None, cover=None, **values):
        received = self._received(at)
        corrected = received.document.model_copy(update=values)
        corrected = Assigner(self.options.policy).with_item(corrected, item, cover or {})
        return self._recorded(deciding.correction(received, corrected, by="Dana"))

    def record(self, name, flag=None, note=None):
        verified = flag and date.fromisoformat(self.as_of)
        return self._recorded(
            review_entry(
                self.portfolio,
                0,
                name,
                by="Dana",
                verified=verified,
                flag=flag,
                expires_on=flag and "none",
                note=note,
            )
        )

    def withdraw(self, entry=None):
        return self._recorded(withdrawal(self.log.entries(), entry or len(self.log.entries()), by="Dana"))

    @cached_property
    def portfolio(self):
        kept = {"documents": tuple(self.documents), "imported_at": self.imported_at}
        facts = replace(self.facts, **kept, entries=tuple(self.log.entries()))
        return link(facts, self.options.policy, self.options.answers)

    @cached_property
    def review(self):
        return kit.review(self.portfolio, as_of=self.as_of)

    @property
    def rows(self):
        return python_rows(self.review.rows)

    @property
    def payments(self):
        return python_rows(self.review.payments)

    @property
    def payment(self):
        (only,) = self.payments
        return only

    @property
    def nothing_open(self):
        references = self.portfolio.payments["application_ref"]
        return references[self.review.verdicts["nothing_open"].fillna(False)].tolist()

    @property
    def effects(self):
        """For each cited row: "covers", why a document falls short, or None."""
        checks = python_rows(self.review.checks[["document", "shortfall"]])
        return [row["shortfall"] or (row["document"] and "covers") for row in checks]

    @property
    def asked(self):
        return [problem for problem in self.review.problems if problem.code == "document_unclear"]

    @property
    def queue(self):
        return queue(self.review)

    def queued(self, at=0):
        return queued(self.review, self.documents[at].key)

    def _received(self, at):
        return deciding.find_document(self.portfolio, self.documents[at].key)

    def _recorded(self, entry):
        self.log.append(entry)
        return self._changed()

    def _changed(self):
        for name in ("portfolio", "review"):
            vars(self).pop(name, None)
        return self


def cases(**named):
    return pytest.mark.parametrize("case", named.values(), ids=named.keys())
