"""An invented office's workspace after a year of weekly imports, up to today."""

import csv
import io
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from functools import partial
from itertools import chain
from multiprocessing import get_context
from pathlib import Path

from evals.bench.forms import GRID, Policy, as_form, certificate, drawn
from evals.bench.office_files import payee_names
from evals.bench.registers import Rows
from kit.app.files.loading import read_options
from kit.domain.entries import Entry, now
from kit.domain.imports import DEFAULT_SOURCE, Import, TableShape
from kit.read.intake import open_sources, read_files
from kit.read.sources import Source
from kit.workspace.history import History
from kit.workspace.kept_standings import keep_standings
from kit.workspace.workspace import Delivery, Workspace

WEEKS, HOLDS, PAYEES, DOCUMENTS, ENTRIES = 52, 200, 300, 100, 1_000
HELD_ALL_YEAR = "1"  # an invoice

_WEEKS_HELD = 10  # for every other invoice
_PAYEES_FOR_EACH_JOB = 25
_MEMOS = ["Backcharge dispute", "GL expired", "WC cert expired", "No W-9", "COI expired"]


def year_old(scratch: Path, times: int = 1, weeks: int = WEEKS) -> Path:
    """With `times` as many holds, payees, documents and entries. It is built once.

    The weeks are worked on side by side. Checks keep their standings only where the timed history reads them.
    """
    office, path = Office(times, weeks), scratch / f"year-{times}.sqlite"
    if path.exists():
        return path
    workspace, imports, checks = Workspace(path, create=True), [], []
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        for week, delivery in enumerate(pool.map(office.delivery, range(weeks))):
            imports += workspace.add(delivery)[0]
            made = workspace.extend(list(office.checks(week)))
            checks.append([entry for entry in made if entry.payee_name == office.payee_held_all_year])
        list(pool.map(partial(_keep_week, path), imports, checks))
    return path


def _keep_week(path: Path, report: Import, checks: list[Entry]) -> None:
    workspace = Workspace(path)
    History(workspace).trends([report.dated])
    keep_standings(workspace, report.moment)
    if checks:
        keep_standings(workspace, checks[-1].moment, {entry.id for entry in checks})


class Office:
    def __init__(self, times: int, weeks: int = WEEKS) -> None:
        self._times, self._weeks = times, weeks
        self._payees = payee_names(PAYEES * times)
        self._new_each_week = HOLDS * times // _WEEKS_HELD
        self.payee_held_all_year, _ = self._owner(int(HELD_ALL_YEAR))

    def day(self, week: int) -> date:
        return date.today() - timedelta(weeks=self._weeks - week)

    def files(self, week: int) -> dict[str, bytes]:
        tables = {"report.csv": _csv(self._report(week)), "tracker.csv": _csv(self._tracker(week))}
        return tables | dict(self._certificates(week))

    def delivery(self, week: int) -> Delivery:
        options, day = read_options(regime="standard"), self.day(week)
        files = open_sources([Source(*file) for file in self.files(week).items()], options)
        read = read_files(chain.from_iterable(files), options)
        facts, holds = replace(read.facts, documents=()), HOLDS * self._times
        if len(facts.holds) != holds or not read.registers:
            raise RuntimeError("The report was not read whole, so its time means nothing.")
        tables = tuple(
            TableShape(one.file, one.kind, tuple(one.headers)) for one in read.registers.layouts if one.kind
        )
        report = Import(0, DEFAULT_SOURCE, day, now(), None, len(tables), holds, True, tables)
        return Delivery(
            [(report, facts)],
            read.facts.documents,
            read.originals,
            day,
            options.policy,
            options.answers,
            "Bench",
        )

    def checks(self, week: int) -> Iterator[Entry]:
        """Of the general liability behind some of that week's holds."""
        held, day = self._invoices(week), self.day(week) + timedelta(1)
        for number in self._share(ENTRIES, week):
            invoice = held[number * 7 % len(held)]
            payee, job = self._owner(invoice)
            yield Entry(
                kind="review",
                recorded_at=datetime.combine(day, time(12)).astimezone(),
                recorded_by="Bench",
                payee_name=payee,
                project=job,
                application_ref=str(invoice),
                item_ref="certificate_of_insurance (general_liability)",
                item_class="certificate_of_insurance",
                part="general_liability",
                scope="payee",
                flag_on_file="satisfied",
                verified=day,
                flag="deficient",
            )

    def _invoices(self, week: int) -> list[int]:
        first = 2 + week * self._new_each_week
        return [int(HELD_ALL_YEAR), *range(first, first + HOLDS * self._times - 1)]

    def _owner(self, invoice: int) -> tuple[str, str]:
        payee = invoice % len(self._payees)
        return self._payees[payee], f"26-{payee // _PAYEES_FOR_EACH_JOB:03}"

    def _share(self, in_a_year: int, week: int) -> range:
        return range(*(in_a_year * self._times * one // WEEKS for one in (week, week + 1)))

    def _report(self, week: int) -> Rows:
        yield ["Vendor", "Job", "Invoice", "Amount Held", "Hold Date", "Hold Memo"]
        for invoice in self._invoices(week):
            held_on = self.day(invoice // self._new_each_week - _WEEKS_HELD)
            yield [
                *self._owner(invoice),
                invoice,
                100 + invoice % 9_000,
                held_on,
                _MEMOS[invoice % len(_MEMOS)],
            ]

    def _tracker(self, week: int) -> Rows:
        """Each policy is renewed a month after it lapses."""
        yield ["Subcontractor", "GL", "Auto", "WC", "W-9"]
        for at, name in enumerate(self._payees):
            expiries = (self.day(week - 4 + (at * step - week) % WEEKS) for step in (1, 3, 5))
            yield [name, *expiries, "X" * bool(at % 7)]

    def _certificates(self, week: int) -> Iterator[tuple[str, bytes]]:
        held, day = self._invoices(week), self.day(week)
        policy = Policy(f"{day:%m/%d/%Y}", f"{day + timedelta(365):%m/%d/%Y}")
        for number in self._share(DOCUMENTS, week):
            payee, _ = self._owner(held[number * 19 % len(held)])
            texts = certificate([payee], {"general_liability": policy}, policy.effective)
            yield f"certificate-{number}.pdf", as_form(drawn(texts, GRID))


def _csv(rows: Rows) -> bytes:
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue().encode()
