"""A week's folder: each payment's situation is chosen first, and the files are built to fit."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from itertools import groupby
from random import Random

from evals.datasets.labels import GoldHeld, GoldWeek
from evals.sealed_2.documents import CERTIFICATE, PAYROLL, W9, WAIVER, Document, FormFiller, year_from
from evals.sealed_2.forms import as_form_pdf, as_text_pdf
from evals.sealed_2.mail import as_email
from evals.sealed_2.material import GeneratedCase, Job, Split, TomlTable, typed
from evals.sealed_2.reasons import dates_for, some_amount, some_invoice
from evals.sealed_2.situations import SITUATIONS, Situation
from evals.sealed_2.tables import Row, saved_table

_EXPIRING = ("gl", "auto", "wc", "umb", "licence")
_TICKED = ("w9", "ai", "cond", "uncond")
_MONEY = ("gross", "retainage", "net")

Record = dict[str, object]


class Table(TomlTable):
    """Each column is its heading and the value under it. A | in a heading starts a second header row."""

    file: str
    above: tuple[str, ...] = ()
    columns: list[tuple[str, str]]
    below: tuple[str, ...] = ()


class Report(Table):
    caption: str = ""  # above each group of rows
    subtotal: str = ""
    total: str = ""


class Tracker(Table):
    ticks: tuple[str, str, str]  # how it writes on file, missing and asked for


class Week(TomlTable):
    as_of: date  # after the 17th, so that one month's waiver is due for every recent hold
    project_type: str = "standard"
    holds: list[tuple[str, str]]  # a situation, and the memo that goes with it
    report: Report
    tracker: Tracker


@dataclass(frozen=True)
class Hold:
    situation: Situation
    payee: str
    job: Job
    dates: Mapping[str, date]
    record: Record  # the values that the report and the tracker may show


def weeks(split: Split, rng: Random) -> Iterator[GeneratedCase]:
    for week in map(Week.model_validate, split.tables("weeks", "weeks")):
        payees, jobs = rng.sample(split.names.payees, len(week.holds)), rng.sample(split.names.jobs, 3)
        holds = [
            _hold(split, week, SITUATIONS[name], memo, payee, jobs[at % 3], rng)
            for at, ((name, memo), payee) in enumerate(zip(week.holds, payees, strict=True))
        ]
        rng.shuffle(holds)
        values = dates_for(week.as_of, rng) | {"contractor": split.names.contractor}
        files = {
            week.report.file: _report(week.report, holds, values),
            week.tracker.file: _tracker(week.tracker, holds, values),
        }
        other_payee = next(payee for payee in split.names.payees if payee not in payees)
        private: tuple[str, ...] = ()
        for hold in holds:
            sent_on = week.as_of - timedelta(rng.randrange(2))
            if document := _document(split, hold, sent_on, other_payee, jobs, rng):
                files |= _received(document, len(files), sent_on, rng)
                private += document.private
        payments = tuple(map(_answer, holds))
        answer = GoldWeek(as_of=week.as_of, project_type=week.project_type, payments=payments)
        yield GeneratedCase("week", answer, files, private=private)


def _hold(
    split: Split, week: Week, situation: Situation, memo: str, payee: str, job: Job, rng: Random
) -> Hold:
    shown = {value for _, value in week.tracker.columns}
    if not situation.memo_suffices and not shown.issuperset(situation.tracker):
        raise ValueError(f'{week.tracker.file} has no column for the situation of "{memo}".')
    dates, gross = dates_for(week.as_of - timedelta(rng.randint(*situation.days_held)), rng), some_amount(rng)
    record: Record = {
        "payee": payee,
        "payee_upper": payee.upper().replace(",", "").replace(".", ""),
        "vendor": str(20110 + 35 * split.names.payees.index(payee)),
        "job": job.name,
        "job_number": job.number,
        "job_both": f"{job.number} {job.name}",
        "manager": split.names.people[split.names.jobs.index(job)],
        "invoice": some_invoice(payee, rng),
        "gross": gross,
        "retainage": gross / 10,
        "net": gross - gross / 10,
        "code": situation.code,
        "memo": typed(memo, dates),
        "agency": rng.choice(split.names.agencies),
        "limit": rng.choice(("$1,000,000", "$2,000,000")),
        **dates,
        **_tracker_cells(situation, week, dates["expired"], rng),
    }
    return Hold(situation, payee, job, dates, record)


def _tracker_cells(situation: Situation, week: Week, expired: date, rng: Random) -> Record:
    """A payee's cells in the tracker."""
    on_file, missing, pending = week.tracker.ticks
    expiries = {
        "lapsed": expired,
        "lapsed_yesterday": week.as_of - timedelta(1),
        "ends_today": week.as_of,
        "renewed": year_from(expired).end,
    }
    ticks = {"missing": missing, "pending": pending}
    in_force = week.as_of + timedelta(rng.randint(45, 300))
    ends = {key: expiries.get(situation.tracker.get(key, ""), in_force) for key in _EXPIRING}
    # The overall status was typed at the last check, so it knows nothing of a lapse since then.
    known_open = {"lapsed", "missing", "pending"} & set(situation.tracker.values())
    return {
        **ends,
        **{key: ticks.get(situation.tracker.get(key, ""), on_file) for key in _TICKED},
        **({"umb": "N/A"} if rng.random() < 0.4 else {}),
        **{f"{key}_start": ends[key] - timedelta(365) for key in _EXPIRING},
        "checked": week.as_of - timedelta(situation.days_since_check),
        "status": "Non-compliant" if known_open else "Compliant",
    }


def _answer(hold: Hold) -> GoldHeld:
    facts = {name: hold.record[name] for name in ("invoice", "payee", "job", "job_number")}
    verdict = {"group": hold.situation.group, "something_open": hold.situation.something_open}
    return GoldHeld.model_validate({**facts, **verdict, "amount": hold.record["net"]})


def _report(report: Report, holds: Sequence[Hold], values: Mapping[str, object]) -> bytes:
    def caption(record: Record) -> str:
        return typed(report.caption, record)

    records = sorted((hold.record for hold in holds), key=caption)
    rows: list[Row] = [[heading for heading, _ in report.columns]]
    for title, run in groupby(records, caption):
        group = list(run)
        rows += [[title]] if title else []
        rows += [[record[value] for _, value in report.columns] for record in group]
        rows += [_total(report, typed(report.subtotal, group[0]), group), []] if report.subtotal else []
    rows += [_total(report, report.total, records)] if report.total else []
    return saved_table(report.file, _with_titles(report, rows, values))


def _total(report: Report, label: str, records: Sequence[Record]) -> Row:
    sums = {value: sum(Decimal(str(record[value])) for record in records) for value in _MONEY}
    return [label, *(sums.get(value, "") for _, value in report.columns[1:])]


def _tracker(tracker: Tracker, holds: Sequence[Hold], values: Mapping[str, object]) -> bytes:
    headings = [typed(heading, values).partition("|") for heading, _ in tracker.columns]
    upper, lower = [heading[0] for heading in headings], [heading[2] for heading in headings]
    rows: list[Row] = [upper, lower] if any(lower) else [upper]
    for hold in sorted(holds, key=lambda hold: hold.payee):
        if hold.situation.in_tracker:
            rows.append([hold.record[value] for _, value in tracker.columns])
    return saved_table(tracker.file, _with_titles(tracker, rows, values), merged_row=len(tracker.above))


def _with_titles(table: Table, rows: Sequence[Row], values: Mapping[str, object]) -> list[Row]:
    above, below = ([[typed(line, values)] for line in lines] for lines in (table.above, table.below))
    return [*above, *rows, *below]


def _document(
    split: Split, hold: Hold, sent_on: date, other_payee: str, jobs: Sequence[Job], rng: Random
) -> Document | None:
    sent, dates = hold.situation.sent, hold.dates
    if sent is None:
        return None
    job = next(job for job in jobs if job != hold.job) if sent == "another_jobs_waiver" else hold.job
    filler = FormFiller(split.names, other_payee if sent == "another_firms_gl" else hold.payee, job, rng)
    if sent == "w9":
        return filler.w9(rng.choice(split.layouts_of(W9)), sent_on)
    if sent.endswith("payroll"):
        week = dates["week_2" if sent == "earlier_payroll" else "week_1"]
        return filler.payroll(rng.choice(split.layouts_of(PAYROLL)), week)
    if sent.endswith("waiver"):
        layout = rng.choice([layout for layout in split.layouts_of(WAIVER) if layout.shows("through")])
        through = dates["month_2" if sent == "earlier_waiver" else "month_1"]
        condition = "conditional" if sent == "conditional_waiver" else "unconditional"
        return filler.waiver(layout, sent_on, through, condition)
    term = year_from(sent_on + timedelta(12) if sent == "future_gl" else dates["expired"])
    if sent == "old_gl":
        term = term._replace(start=dates["expired"] - timedelta(365), end=dates["expired"])
    terms = {"wc" if sent == "wc_renewal" else "gl": term}
    return filler.certificate(rng.choice(split.layouts_of(CERTIFICATE)), sent_on, terms)


def _received(document: Document, number: int, sent_on: date, rng: Random) -> dict[str, bytes]:
    name, way = f"received/doc{sent_on:%m%d}-{number}", rng.choice(("text", "text", "form", "mail"))
    pdf = (as_form_pdf if way == "form" else as_text_pdf)(document.page)
    if way == "mail":
        return {f"{name}.eml": as_email("Paperwork", "Attached, as you asked.\n", sent_on, pdf)}
    return {f"{name}.pdf": pdf}
