"""Memos and letters. Each phrasing is written beside what it cites, and the generator supplies the dates."""

import textwrap
from collections.abc import Iterator, Mapping
from datetime import date, timedelta
from decimal import Decimal
from itertools import cycle
from random import Random

from evals.datasets.invented.saved_as import as_word
from evals.datasets.labels import Citation, GoldLetter, GoldMemo
from evals.sealed_2.forms import Page, Text, as_text_pdf
from evals.sealed_2.mail import as_email
from evals.sealed_2.material import (
    GeneratedCase,
    Split,
    TomlTable,
    month_end_before,
    saturday_before,
    some_day,
    typed,
)

_INSURANCE, _WAIVER = "certificate_of_insurance", "lien_waiver_prior_cycle"
_REQUIREMENTS: dict[str, tuple[str, str | None]] = {
    "insurance": (_INSURANCE, None),
    "gl": (_INSURANCE, "general_liability"),
    "auto": (_INSURANCE, "auto"),
    "wc": (_INSURANCE, "workers_comp"),
    "umb": (_INSURANCE, "umbrella"),
    "prof": (_INSURANCE, "professional"),
    "poll": (_INSURANCE, "pollution"),
    "ai": (_INSURANCE, "additional_insured"),
    "waiver": (_WAIVER, None),
    "cond": (_WAIVER, "conditional"),
    "uncond": (_WAIVER, "unconditional"),
    "cond_final": (_WAIVER, "conditional_final"),
    "uncond_final": (_WAIVER, "unconditional_final"),
    "payroll": ("certified_payroll", None),
    "w9": ("w9_tax_form", None),
    "licence": ("subcontractor_licence", None),
    "bond": ("bond_rider", None),
    "prelim": ("preliminary_notice_ack", None),
    "safety": ("safety_orientation_record", None),
}
_OTHER_REASON = "other"


class Phrasing(TomlTable):
    """`cites` lists what is wanted, such as "gl uncond@month_1", with "other" for any other reason."""

    stratum: str
    cites: str
    text: str

    @property
    def other_reason(self) -> bool:
        return _OTHER_REASON in self.cites.split()

    def citations(self, dates: Mapping[str, date]) -> tuple[Citation, ...]:
        return tuple(_citation(word, dates) for word in self.cites.split() if word != _OTHER_REASON)


class LetterTemplate(TomlTable):
    """A letter with a place for its reason. The first line of an e-mail is its subject."""

    suffix: str
    text: str

    def shows(self, value: str) -> bool:
        return f"{{{value}}}" in self.text or f"{{{value}:" in self.text


def dates_for(held_on: date, rng: Random) -> dict[str, date]:
    """The dates that a reason may name. `month_1` is the last full month, `month_2` the one before."""
    month, week = month_end_before(held_on), saturday_before(held_on)
    return {
        "dated": held_on,
        "expired": held_on - timedelta(rng.randint(1, 9)),
        "month_1": month,
        "month_2": month_end_before(month),
        **{f"week_{at + 1}": week - timedelta(weeks=at) for at in range(3)},
        "invoiced": held_on - timedelta(rng.randint(5, 15)),
        "deadline": held_on + timedelta(rng.randint(7, 14)),
    }


def some_amount(rng: Random) -> Decimal:
    """In whole dollars, so that a tenth of it is exact."""
    return Decimal(rng.randrange(3_000, rng.choice((20_000, 60_000, 180_000))) * 100).scaleb(-2)


def some_invoice(payee: str, rng: Random) -> str:
    number = rng.randrange(1000, 9999)
    return rng.choice((f"{number}", f"{number}{rng.randrange(10)}", f"{payee[:2].upper()}-{number // 10}"))


def memos(split: Split, rng: Random) -> Iterator[GeneratedCase]:
    for memo in map(Phrasing.model_validate, split.tables("memos", "memos")):
        dates = dates_for(some_day(rng), rng)
        answer = GoldMemo(held_on=dates["dated"], cited=memo.citations(dates), other_reason=memo.other_reason)
        yield GeneratedCase(memo.stratum, answer, f"{typed(memo.text, dates)}\n".encode(), ".txt")


def letters(split: Split, rng: Random) -> Iterator[GeneratedCase]:
    notices = cycle(map(LetterTemplate.model_validate, split.tables("letters", "notices")))
    for reason in map(Phrasing.model_validate, split.tables("letters", "reasons")):
        yield _letter(split, next(notices), reason, rng)
    for letter in map(LetterTemplate.model_validate, split.tables("letters", "not_holds")):
        yield _letter(split, letter, None, rng)


def _letter(split: Split, template: LetterTemplate, reason: Phrasing | None, rng: Random) -> GeneratedCase:
    names, dates, gross = split.names, dates_for(some_day(rng), rng), some_amount(rng)
    payee, job = rng.choice(names.payees), rng.choice(names.jobs)
    facts = {
        "payee": payee,
        "job": job.name,
        "job_number": job.number,
        "invoice": some_invoice(payee, rng),
        "amount": gross - gross / 10,
    }
    tax_number = f"00-{rng.randrange(10**6, 10**7)}"
    values = {**facts, **dates, "gross": gross, "retainage": gross / 10, "tax_number": tax_number}
    values |= {"contractor": names.contractor, "agency": rng.choice(names.agencies)}
    values["writer"], values["reader"] = rng.sample(names.people, 2)
    text = typed(template.text.replace("{reason}", reason.text if reason else ""), values)
    private = (tax_number,) if tax_number in text else ()
    content = _saved(text, template.suffix, dates["dated"])
    if reason is None:
        return GeneratedCase("not_a_hold", GoldLetter(is_hold=False), content, template.suffix, private)
    given = {name: value for name, value in facts.items() if template.shows(name)}
    cited = {"cited": reason.citations(dates), "other_reason": reason.other_reason}
    answer = GoldLetter.model_validate({**given, **cited, "dated": dates["dated"]})
    return GeneratedCase(reason.stratum, answer, content, template.suffix, private)


def _citation(word: str, dates: Mapping[str, date]) -> Citation:
    name, _, when = word.partition("@")
    requirement, part = _REQUIREMENTS[name]
    period = format(dates[when], "%Y-%m" if when.startswith("month") else "%Y-%m-%d") if when else None
    return Citation.model_validate({"requirement": requirement, "part": part, "period": period})


def _saved(text: str, suffix: str, dated: date) -> bytes:
    if suffix == ".eml":
        subject, _, body = text.partition("\n")
        return as_email(subject, body.lstrip(), dated)
    if suffix == ".docx":
        return as_word(text)
    lines = [line for paragraph in text.splitlines() for line in textwrap.wrap(paragraph, 88) or [""]]
    if suffix == ".pdf":
        texts = [Text(72, 80 + 14 * at, line, 11, "t") for at, line in enumerate(lines) if line]
        return as_text_pdf(Page(printed=texts))
    return "".join(f"{line}\n" for line in lines).encode()
