"""Asks whether a job on which a payee has items, and no payment, is a payment's job by another name."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import islice

import pandas as pd

from kit.domain.grouping import Distinct
from kit.domain.masks import all_null, among
from kit.domain.names import word_key
from kit.domain.plain_values import chosen_rows
from kit.domain.problems import Question, quoted
from kit.link.checklist.rows import PaymentRow
from kit.link.context import Context
from kit.link.parties.jobs import are_two_numbers, may_be_one_job

_JOBS_ASKED_ABOUT = 20  # for one payment, at a time

_Stray = tuple[tuple[str, str], str]  # a source and a job's key, with the job as written there


class NearJobs:
    def __init__(self, items: pd.DataFrame, payments: Sequence[PaymentRow], context: Context) -> None:
        self._context, self._answered = context, context.mapping.meanings("jobs")
        is_listed = all_null(items, "hold")
        in_tables = Distinct.of(is_listed, items["source"], items["job"]).rows
        self._jobs_in = {(source, job) for listed, source, job in in_tables if listed}
        is_stray = is_listed & ~all_null(items, "job") & ~among(items["scope"], ["subcontract"])
        is_stray &= ~among(items["job"], {payment.job or "" for payment in payments})
        strays: defaultdict[int | None, dict[tuple[str, str], str]] = defaultdict(dict)
        for payee, source, job, name, number in chosen_rows(
            items, is_stray, "payee", "source", "job", "project", "project_number"
        ):
            strays[payee].setdefault((source, job), name or number or "")
        # Those with no answer come first, so that a payment stays in doubt while any is left.
        self._strays = {
            payee: sorted(own.items(), key=lambda stray: word_key(stray[1]) in self._answered)
            for payee, own in strays.items()
        }

    def ask_about(self, payment: PaymentRow) -> None:
        if not (payment.job and (strays := self._strays.get(payment.payee))):
            return
        ours = payment.project or ""
        for _, theirs in islice(filter(partial(self._may_be_on, payment), strays), _JOBS_ASKED_ABOUT):
            self._context.questions.append(Question("jobs", theirs, payment.source, payment.line, ours))
            if word_key(theirs) not in self._answered:
                said = (
                    f"This payee has requirements on the job {quoted(theirs)}. Is that {quoted(ours)}? They "
                    "were kept apart."
                )
                self._context.report(payment.source, payment.line, "warning", "near_job", said)

    def _may_be_on(self, payment: PaymentRow, stray: _Stray) -> bool:
        (source, job), written = stray
        return (
            (source, payment.job) not in self._jobs_in
            and may_be_one_job(payment.project or "", written)
            and not are_two_numbers(payment.job, job)
        )
