"""What each held payment needs of each item on its checklist. Documents are compared with these."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from decimal import Decimal
from functools import cache, cached_property
from itertools import product
from typing import Any, NamedTuple

from kit.domain.columns import values_at
from kit.domain.plain_values import cents_to_decimal, python_rows, python_tuples
from kit.domain.records import OFF_HOLD, Flag
from kit.domain.requirement import MAIN_COVERAGE, Period, Requirement
from kit.link.checklist.holding import Holding
from kit.link.context import Context
from kit.link.portfolio import REQUIREMENT, LineKey
from kit.reasons.conditions import conditions_in
from kit.reasons.reader import ReasonReader

_PAIR = ["payment", "item"]
_OF_PAYMENT = [
    *("payee", "job", "project", "project_number", "hold_set_on", "payment_state"),
    *("application_ref", "amount_cents", "is_retainage", "reason_text"),
]
_OF_ITEM = [
    *(*REQUIREMENT, "item_ref", "source", "flag_status", "expires_on", "last_verified"),
    *("cancelled_on", "expiry_on_file", "draw_cents"),
]


class OneDocument(NamedTuple):
    """Tells apart the documents that one item needs: two coverages, two months, or a waiver per job."""

    wanted: Requirement
    job: str | None = None
    invoice: str | None = None
    form: str | None = None
    policy: str | None = None


class Need(NamedTuple):
    payment: int
    item: int
    item_ref: str
    cited: bool
    payee: int | None
    job: str | None
    project: str | None
    project_number: str | None
    hold_set_on: date | None
    wanted: Requirement  # the item's own, or else the narrower one that the hold or the invoice needs
    through: date | None  # the day that a waiver must run through
    is_whole_class: bool  # the item itself names no part
    is_periodic: bool  # it is owed for each job and period, as a waiver and a payroll are
    flag_status: Flag | None
    expires_on: date | None
    last_verified: date | None
    cancelled_on: date | None
    expiry_on_file: date | None  # before any cancellation
    application_ref: str | None
    # Of a waiver:
    amount: Decimal | None = None  # the invoice's, if the waiver is for its own period
    billed: tuple[Decimal, ...] = ()  # that, with the period's other invoices that need the same waiver
    drawn: Decimal | None = None  # what the files say was drawn or paid for the period
    # Of insurance:
    minimums: Mapping[str, int] = {}  # by coverage
    faults_a_limit: bool = False
    form: str | None = None  # the endorsement form that the hold names
    policy: str | None = None  # the policy that the hold wants endorsed

    @property
    def one_document(self) -> OneDocument:
        job = self.job if self.is_periodic else None
        invoice = self.application_ref if len(self.billed) > 1 else None
        return OneDocument(self.wanted, job, invoice, self.form, self.policy)

    @property
    def wants_a_newer_copy(self) -> bool:
        """Whether a document must be newer than the last check, since nothing else shows that it is new."""
        return self.flag_status == "deficient" or (self.is_periodic and self.wanted.period is None)


class Needs:
    """Only the payees that sent a document are looked at, since a portfolio may be large."""

    def __init__(self, holding: Holding, context: Context) -> None:
        payments, items, lines, citations = holding[:4]
        self._holding, self._context = holding, context
        rows = lines.loc[lines["is_needed"], _PAIR].merge(
            citations[_PAIR].dropna().assign(cited=True), how="left"
        )
        rows = rows.assign(
            **{name: values_at(payments[name], rows["payment"]) for name in _OF_PAYMENT},
            **{name: values_at(items[name], rows["item"]) for name in _OF_ITEM},
            cited=rows["cited"].eq(True),
        )
        is_settled = rows["payment_state"].isin(OFF_HOLD) | (rows["flag_status"] == "waived")
        self._rows = rows[~is_settled].dropna(subset="item_class")
        self._positions = self._rows.groupby("payee").indices
        self.of_payee, self.cited = cache(self._of_payee), cache(self._cited)
        self.of_suppliers = cache(self._of_suppliers)
        reader = ReasonReader(context.requirements)
        self._conditions = cache(lambda reason: conditions_in(reason, reader))

    def by_line(self) -> dict[LineKey, list[Need]]:
        found = defaultdict(list)
        for need in self._needs(python_rows(self._rows)):
            found[need.payment, need.item_ref].append(need)
        return dict(found)

    def _of_payee(self, payee: int) -> Sequence[Need]:
        names, rows = self._rows.columns.tolist(), (self._tuples[at] for at in self._positions.get(payee, ()))
        return self._needs(dict(zip(names, row, strict=True)) for row in rows)

    @cached_property
    def _tuples(self) -> list[tuple[Any, ...]]:
        return list(python_tuples(self._rows))

    def _cited(self) -> Sequence[Need]:
        return self._needs(python_rows(self._rows[self._rows["cited"]]))

    def _of_suppliers(self) -> Sequence[Need]:
        return self._needs(python_rows(self._rows.dropna(subset="supplier")))

    def _needs(self, rows: Iterable[dict[str, Any]]) -> list[Need]:
        needs = [need for row in rows for need in self._needs_in(row)]
        billed = defaultdict(list)
        for need in needs:
            if need.amount is not None:
                billed[need.item, need.one_document].append(need.amount)
        return [
            one if one.amount is None else one._replace(billed=tuple(billed[one.item, one.one_document]))
            for one in needs
        ]

    def _needs_in(self, row: dict[str, Any]) -> Iterator[Need]:
        own = self._context.requirement(*(row[name] for name in REQUIREMENT))
        invoice = self._holding.invoices.get(row["payment"])
        for narrow in dict.fromkeys(self._holding.narrowed.get((row["payment"], row["item"]), [own])):
            wanted = own._replace(part=own.part or narrow.part, period=own.period or narrow.period)
            period = wanted.period
            values: dict[str, Any] = row | {
                "wanted": wanted,
                "through": period and (invoice.last_day_of(period) if invoice else period.end),
                "is_whole_class": own.part is None,
                "is_periodic": self._context.requirements.is_periodic(own.item_class),
            }
            need = Need(**{name: values[name] for name in Need._fields if name not in Need._field_defaults})
            if self._context.requirements.is_waiver(own.item_class):
                yield self._of_a_waiver(need, row)
            else:
                yield from self._with_conditions(need, row)

    def _of_a_waiver(self, need: Need, row: dict[str, Any]) -> Need:
        invoice, period = self._holding.invoices.get(need.payment), need.wanted.period
        if invoice is None or need.wanted.supplier:
            return need
        kind = self._context.requirements.trade_name(need.wanted)
        if need.item in invoice.own_waivers or "final" in kind:
            is_for_the_invoice = need.item in invoice.own_waivers or invoice.is_final
        elif period and invoice.period:
            is_for_the_invoice = period.month == invoice.month
        else:  # with no periods to go by, a hold that asks for a conditional waiver means its own invoice's
            is_for_the_invoice = need.cited and kind != "unconditional"
        billed = row["amount_cents"] if is_for_the_invoice and not row["is_retainage"] else None
        drawn = row["draw_cents"] or (period and self._paid[need.payee, need.job, period.month])
        amount, paid = (cents_to_decimal(cents) if cents and cents > 0 else None for cents in (billed, drawn))
        return need._replace(amount=amount, drawn=paid)

    def _with_conditions(self, need: Need, row: dict[str, Any]) -> Iterator[Need]:
        """Each form and each policy that a hold names takes a document of its own."""
        asked = self._conditions(row["reason_text"] or "" if need.cited else "")
        minimums = dict(self._minimums[row["source"]])
        minimums |= {part: max(least, minimums.get(part, 0)) for part, least in asked.minimums.items()}
        need = need._replace(minimums=minimums, faults_a_limit=asked.faults_a_limit)
        part = self._context.requirements.trade_name(need.wanted)
        for form, policy in product(asked.forms.get(part, [None]), asked.policies.get(part, [None])):
            yield need._replace(form=form, policy=policy)

    @cached_property
    def _paid(self) -> Counter[tuple[int | None, str | None, Period]]:
        """Cents that were released, by payee, job and billing month."""
        paid: Counter[tuple[int | None, str | None, Period]] = Counter()
        for invoice in self._holding.invoices.values():
            if (
                (one := invoice.payment).payment_state == "released"
                and invoice.period
                and not one.is_retainage
            ):
                paid[one.payee, one.job, invoice.month] += one.amount_cents or 0
        return paid

    @cached_property
    def _minimums(self) -> defaultdict[str, dict[str, int]]:
        """By table: the policy's minimum limits, raised by those in the table's headers."""
        requirements = self._context.requirements
        of_policy = {
            requirements.trade_name(one): least for one, least in requirements.minimum_limits.items()
        }
        of_table: defaultdict[str, dict[str, int]] = defaultdict(of_policy.copy)
        for table in self._context.tables:
            for name, least in table.minimums:
                if found := requirements.find(name) or requirements.named_in(name)[0]:
                    part = requirements.trade_name(found)
                    part = MAIN_COVERAGE if part == "certificate_of_insurance" else part
                    of_table[table.source][part] = max(least, of_policy.get(part, 0))
        return of_table
