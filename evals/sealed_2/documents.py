"""Certificates, waivers, W-9s and payrolls: the facts are chosen first, and then typed on a form."""

from collections.abc import Iterator, Mapping
from datetime import date, timedelta
from itertools import cycle
from random import Random
from typing import NamedTuple

from evals.datasets.labels import GoldCover, GoldDocument
from evals.sealed_2.forms import Layout, Page, as_form_pdf, as_text_pdf
from evals.sealed_2.material import (
    GeneratedCase,
    Job,
    Names,
    Split,
    TomlTable,
    month_end_before,
    saturday_before,
    some_day,
)
from evals.sealed_2.scans import clean_scan, poor_scan

CERTIFICATE, WAIVER, W9, PAYROLL = "certificate_of_insurance", "lien_waiver", "w9", "certified_payroll"
# Each coverage's name in the layouts, and how often a subcontractor's certificate shows it.
COVERAGES = {
    "gl": ("general_liability", 0.9),
    "auto": ("auto", 0.75),
    "umb": ("umbrella", 0.55),
    "wc": ("workers_comp", 0.8),
    "prof": ("professional", 0.4),
    "poll": ("pollution", 0.4),
}
_STREETS = ("Tanyard Road", "Kiln Street", "Old Ferry Lane", "Commerce Loop, Suite 4", "Gravel Pit Way")
_TOWNS = ("Ambry Falls, OR 97000", "East Corbel, TX 75000", "Port Lintel, OH 43000", "Soffit, CA 95000")


class Term(NamedTuple):
    start: date
    end: date


class Document(NamedTuple):
    page: Page
    answer: GoldDocument
    private: tuple[str, ...] = ()


class Batch(TomlTable):
    stratum: str
    counts: dict[str, int]  # by kind


class FormFiller(NamedTuple):
    """Fills in forms for one payee and job."""

    names: Names
    payee: str
    job: Job
    rng: Random

    def certificate(
        self, layout: Layout, dated: date, terms: Mapping[str, Term], owner: str = ""
    ) -> Document:
        """With an `owner`, the insured is that person doing business as the payee."""
        lines = (owner, f"DBA {self.payee}") if owner else (self.payee, "")
        party = " ".join(lines).strip()
        values = self._values(dated) | {"party": party, "party_1": lines[0], "party_2": lines[1]}
        covers = []
        for key, (part, _) in COVERAGES.items():
            values |= dict.fromkeys((key, f"{key}_number", f"{key}_start", f"{key}_end"))
            if key in terms and layout.shows(f"{key}_end"):
                start, end = terms[key]
                number = f"{key[:2].upper()}P {self.rng.randrange(10**6, 10**7)}-{self.rng.randrange(12):02}"
                values |= {key: "", f"{key}_number": number, f"{key}_start": start, f"{key}_end": end}
                covers.append(GoldCover(part=part, effective_on=start, expires_on=end))
        answer = GoldDocument(kind=CERTIFICATE, party=party, dated=dated, covers=tuple(covers))
        return Document(layout.filled(values), answer)

    def waiver(self, layout: Layout, dated: date, through: date, condition: str) -> Document:
        """A form with no place for a through date is a final waiver."""
        values = self._values(dated) | {"conditional": None, "unconditional": None, condition: ""}
        values |= {"condition_upper": condition.upper(), "through": through}
        values["amount"] = f"${self.rng.randrange(300_000, 9_000_000) / 100:,.2f}"
        cover = GoldCover(part=f"{condition}_final")
        if layout.shows("through"):
            cover = GoldCover(part=condition, through=through)
        answer = GoldDocument(kind=WAIVER, party=self.payee, dated=dated, covers=(cover,))
        return Document(layout.filled(values), answer)

    def w9(self, layout: Layout, dated: date) -> Document:
        tax_number = f"00-{self.rng.randrange(10**6, 10**7)}"  # no real number starts with 00
        page = layout.filled(self._values(dated) | {"tax_number": tax_number})
        return Document(page, GoldDocument(kind=W9, party=self.payee, dated=dated), (tax_number,))

    def payroll(self, layout: Layout, through: date) -> Document:
        days = [through - timedelta(6 - at) for at in range(7)]
        values = self._values(through) | {"through": through, "week_start": days[0]}
        values |= {f"day_{at}": f"{day.month}/{day.day}" for at, day in enumerate(days, 1)}
        values |= dict(zip(("worker_1", "worker_2"), self.rng.sample(self.names.people, 2), strict=True))
        values["paid"] = through + timedelta(3)
        answer = GoldDocument(kind=PAYROLL, party=self.payee, covers=(GoldCover(through=through),))
        return Document(layout.filled(values), answer)

    def _values(self, dated: date) -> dict[str, object]:
        """The values that any form may show, including other firms and dates that a reader must ignore."""
        names, rng = self.names, self.rng
        values: dict[str, object] = {
            "party": self.payee,
            "dated": dated,
            "job": self.job.name,
            "job_number": self.job.number,
            "contractor": names.contractor,
            "owner": names.owner,
            "producer": rng.choice(names.agencies),
            "signer": rng.choice(names.people),
            "serial": rng.randrange(100_000, 999_999),
            "payroll_number": rng.randint(2, 19),
            "earlier": dated - timedelta(rng.randint(70, 200)),
            "later": dated + timedelta(rng.randint(300, 900)),
            "long_ago": dated - timedelta(rng.randint(2000, 7000)),
        }
        values["insurer_a"], values["insurer_b"] = rng.sample(names.insurers, 2)
        for whose in ("", "producer_", "contractor_"):
            values[f"{whose}street"] = f"{rng.randint(12, 4800)} {rng.choice(_STREETS)}"
            values[f"{whose}city"] = rng.choice(_TOWNS)
        return values


def year_from(start: date) -> Term:
    start = start.replace(day=min(start.day, 28))  # every year has this day
    return Term(start, start.replace(year=start.year + 1))


def documents(split: Split, rng: Random) -> Iterator[GeneratedCase]:
    layouts = {kind: cycle(split.layouts_of(kind)) for kind in (CERTIFICATE, WAIVER, W9, PAYROLL)}
    conditions = cycle(("unconditional", "conditional"))
    for batch in map(Batch.model_validate, split.tables("documents", "batches")):
        for kind, count in batch.counts.items():
            for _ in range(count):
                layout = next(one for one in layouts[kind] if one.has_fields or batch.stratum != "form")
                filler = FormFiller(
                    split.names, rng.choice(split.names.payees), rng.choice(split.names.jobs), rng
                )
                page, answer, private = _any_document(filler, layout, conditions)
                yield GeneratedCase(batch.stratum, answer, *_saved(page, batch.stratum, rng), private)


def _any_document(filler: FormFiller, layout: Layout, conditions: Iterator[str]) -> Document:
    rng = filler.rng
    dated = some_day(rng)
    if layout.kind == CERTIFICATE:
        trades_under_a_name = rng.random() < 0.4 and not filler.payee.endswith(("Inc.", "LLC", "Corp."))
        owner = rng.choice(filler.names.people) if trades_under_a_name else ""
        return filler.certificate(layout, dated, _terms(dated, rng), owner)
    if layout.kind == WAIVER:
        return filler.waiver(layout, dated, month_end_before(dated), next(conditions))
    return filler.w9(layout, dated) if layout.kind == W9 else filler.payroll(layout, saturday_before(dated))


def _terms(dated: date, rng: Random) -> dict[str, Term]:
    """Most policies renew together. Some have a date of their own, and some start after the certificate's."""
    usual = year_from(dated - timedelta(rng.randint(-12, 60)))
    shown = [key for key, (_, share) in COVERAGES.items() if rng.random() < share]
    return {
        key: usual if rng.random() < 0.55 else year_from(dated - timedelta(rng.randint(5, 330)))
        for key in (shown if len(shown) > 2 else ["gl", "wc"])
    }


def _saved(page: Page, stratum: str, rng: Random) -> tuple[bytes, str]:
    if stratum in ("text", "form"):
        return (as_text_pdf if stratum == "text" else as_form_pdf)(page), ".pdf"
    if stratum == "clean_scan":
        suffix = rng.choice((".pdf", ".png"))
        return clean_scan(page, rng, suffix), suffix
    suffix = rng.choice((".pdf", ".jpg"))
    return poor_scan(page, rng, suffix), suffix
