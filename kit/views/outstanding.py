"""For each held payment: what is still open, and what people have done about it."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from kit.decide.review import Review, review
from kit.decide.terms import Action
from kit.domain.columns import values_at
from kit.domain.document_checks import is_another_document
from kit.domain.entries import Entry, standing
from kit.domain.plain_values import cents_to_decimal, python_rows, python_tuples
from kit.link.portfolio import Portfolio, Received
from kit.reasons.requirements import Requirements
from kit.views.doubts import held_since
from kit.views.for_payee import name_for_payee
from kit.views.holds import cents_to_decide, part_releases, unpaid_releases
from kit.views.names import item_name, lapse, payment_name
from kit.views.turned_down import turned_down
from kit.views.worklist import in_order, next_actions

_AS_STORED = [
    "id",
    "no_hold_date",
    "contact_is_typed",
    "is_retainage",
    "payee_name",
    "payee_number",
    "project",
    "manager",
    "contact",
    "amount_currency",
    "due_on",
]
_ALSO_READ = ["application_ref", "payment_state", "amount_cents", "other_reasons"]
_ALSO_READ += ["hold_set_on", "first_listed"]
_NOT_ENOUGH = "There is not enough information to say that nothing is open"


class OpenItem(NamedTuple):
    position: int  # among the items
    reference: str
    name: str
    asked_as: str  # its name in a message to the payee
    lapse: str | None  # how its cover ended: "expired on …" or "cancelled from …"
    shortfall: str | None  # why the document that came for it fell short
    rejected: Received | None  # the document that was sent for it, and turned down
    on_file: bool  # a document for it is here, so it is not asked for again
    for_job: bool  # it is owed for each job, as a waiver is
    is_waiver: bool
    is_insurance: bool
    flag_status: str | None
    is_ours: bool  # a step of the office's own, which the payee is never told of

    def __str__(self) -> str:
        return f"{self.name} ({self.lapse})" if self.lapse else self.name


@dataclass(frozen=True)
class Outstanding:
    portfolio: Portfolio = field(repr=False)
    position: int
    id: int
    name: str  # its reference, if it has one
    is_retainage: bool
    payee_name: str | None
    payee_number: str | None
    project: str | None
    manager: str | None
    contact: str | None
    contact_is_typed: bool
    amount: Decimal | None  # less any part that is released
    part_released: Decimal | None
    amount_currency: str | None
    held_since: date | None
    no_hold_date: bool  # so it counts from the day that it was first listed
    days_held: int | None
    due_on: date | None
    action: Action | None
    nothing_open: bool | None
    other_reasons: list[str]
    open_items: list[OpenItem]
    unknown_items: list[str]  # the names of the lines whose state is not known
    unread_notes: list[str]
    paid_jointly: list[str]  # the suppliers that the files mark for a joint check
    releases: list[Entry]
    chased_on: date | None
    promised_by: date | None

    @property
    def title(self) -> str:
        return " · ".join(filter(None, [self.name, self.payee_name]))

    @property
    def release(self) -> Entry | None:
        """The release that leaves nothing held."""
        return self.releases[-1] if self.releases and not self.part_released else None

    @property
    def needed(self) -> list[OpenItem]:
        """What the payee has still to send. Nothing for retainage, or while a release stands."""
        if self.is_retainage or (self.release and not self.reopened):
            return []
        return [item for item in self.open_items if not (item.on_file or item.is_ours)]

    @property
    def still_open(self) -> str | None:
        """Why a person should think again before releasing; None only where nothing is open."""
        reasons, unknown = "; ".join(self._open), "; ".join(self.unknown_items)
        said = [f"Still open: {reasons}."] if reasons else []
        if not reasons and not self.nothing_open:
            said.append(f"{_NOT_ENOUGH}.")
        if unknown:
            said.append(f"Not known: {unknown}.")
        return " ".join([*said, *(f'Unread note: "{note}".' for note in self.unread_notes)]) or None

    @property
    def reopened(self) -> list[str]:
        """What is open that whoever recorded its release was not warned of."""
        if not self.releases or self.nothing_open:
            return []
        warned = self.releases[-1].still_open or ""

        def is_new(words: str, ends: str = "[;.]") -> bool:
            return not re.search(rf"[:;] {re.escape(words)}{ends}", warned)

        # A document that has come for a known gap is good news. One that was waiting, and is gone, is not.
        items = [
            one for one in self.open_items if is_new(*([one.name, r"\W"] if one.on_file else [str(one)]))
        ]
        found = [f"{one} {'awaits review' if one.on_file else 'is open'}" for one in items]
        found += filter(is_new, self.other_reasons)
        found += [f"{name} is not known" for name in self.unknown_items if is_new(name, r"\W")]
        found += [f'a note says "{note}"' for note in self.unread_notes if f'"{note}"' not in warned]
        return found or ([] if warned else [_NOT_ENOUGH.lower()])

    @property
    def _open(self) -> list[str]:
        items = (f"{one}{', whose document is not yet reviewed' * one.on_file}" for one in self.open_items)
        return [*items, *self.other_reasons]

    def is_overdue(self, today: date) -> bool:
        return bool(self.needed and self.promised_by and self.promised_by < today)


def outstanding(result: Review) -> list[Outstanding]:
    """The held payments, in the worklist's order."""
    portfolio = result.portfolio
    today = result.as_of if isinstance(result.as_of, date) else result.today
    rows = python_rows(
        portfolio.payments[[*_AS_STORED, *_ALSO_READ]].assign(
            action=next_actions(result),
            nothing_open=result.verdicts["nothing_open"],
            held_since=held_since(result),
            cents=cents_to_decide(portfolio),
        )
    )
    now = result if result.as_of == today else review(portfolio, result.policy, today)
    open_items, unknown_items, found = _open_items(now), _unknown_items(now), []
    released, in_part = unpaid_releases(portfolio), part_releases(portfolio)
    joint = _paid_jointly(portfolio)
    for position in in_order(result).tolist():
        row = rows[position]
        if row["payment_state"] != "held":
            continue
        entries = standing(portfolio.entries.get(row["id"], ()))
        chases = [entry for entry in entries if entry.kind == "chase" and not entry.predates(row)]
        found.append(
            Outstanding(
                portfolio=portfolio,
                position=position,
                name=payment_name(row),
                **{name: row[name] for name in (*_AS_STORED, "action", "held_since")},
                amount=None if row["cents"] is None else cents_to_decimal(row["cents"]),
                part_released=cents_to_decimal(in_part[position]) if position in in_part else None,
                days_held=row["held_since"] and (today - row["held_since"]).days,
                nothing_open=row["nothing_open"],
                other_reasons=(row["other_reasons"] or "").splitlines(),
                open_items=open_items[position],
                unknown_items=unknown_items[position],
                unread_notes=[
                    one.wording for one in portfolio.notes_by_position[position] if one.status == "unread"
                ],
                paid_jointly=sorted(joint[position]),
                releases=released.get(position, []),
                chased_on=max((entry.chased_on for entry in chases if entry.chased_on), default=None),
                promised_by=next((entry.promised_by for entry in chases[::-1] if entry.promised_by), None),
            )
        )
    return found


def _open_items(result: Review) -> defaultdict[int, list[OpenItem]]:
    portfolio, policy, lines = result.portfolio, result.policy, result.checklist
    # A document that covers some item is not called short for another: week 1's payroll is not week 2's.
    of_use = lines["document"].isin(lines.loc[lines["shortfall"].isna(), "document"].dropna())
    short = python_tuples(portfolio.matches[["shortfall", "checks"]])
    faulty = {said for said, checks in short if said and not is_another_document(checks)}
    lines = lines.assign(shortfall=lines["shortfall"].mask(of_use & ~lines["shortfall"].isin(faulty)))
    lines = lines[lines["state"].isin(["owed", "document_waiting"])].astype({"item": "Int64"})
    unclear = portfolio.matches[portfolio.matches["unread"].notna()]
    may_be_here = set(zip(unclear["payment"].tolist(), unclear["item"].tolist(), strict=True))
    requirements = Requirements.of(policy)
    insurance, is_our_own_step = requirements.insurance_classes, cache(requirements.is_our_own_step)
    found: defaultdict[int, list[OpenItem]] = defaultdict(list)
    of_item = {
        name: values_at(portfolio.items[name], lines["item"])
        for name in ("scope", "flag_status", "is_paperwork")
    }
    rows = python_rows(lines.assign(**of_item, id=values_at(portfolio.payments["id"], lines["payment"])))
    for row, (shortfall, rejected) in zip(rows, turned_down(rows, portfolio), strict=True):
        is_waiver = requirements.is_waiver(row["item_class"])
        found[row["payment"]].append(
            OpenItem(
                position=row["item"],
                reference=row["item_ref"],
                name=item_name(policy, row),
                asked_as=name_for_payee(policy, row, is_waiver=is_waiver),
                lapse=row["lapsed_on"] and lapse(row["lapsed_on"], row["is_cancelled"]),
                shortfall=shortfall,
                rejected=rejected,
                on_file=row["state"] == "document_waiting" or (row["payment"], row["item"]) in may_be_here,
                for_job=row["scope"] != "payee",
                is_waiver=is_waiver,
                is_insurance=row["item_class"] in insurance,
                flag_status=row["flag_status"],
                is_ours=row["is_paperwork"] and is_our_own_step(row["item_class"]),
            )
        )
    return found


def _paid_jointly(portfolio: Portfolio) -> defaultdict[int, set[str]]:
    items, found = portfolio.items, defaultdict[int, set[str]](set)
    lines = portfolio.lines.assign(
        supplier=values_at(items["supplier"].where(items["joint_check"]), portfolio.lines["item"])
    )
    for payment, supplier in python_tuples(lines[["payment", "supplier"]].dropna()):
        found[payment].add(supplier)
    return found


def _unknown_items(result: Review) -> defaultdict[int, list[str]]:
    found: defaultdict[int, list[str]] = defaultdict(list)
    for row in python_rows(result.checklist[result.checklist["state"] == "unknown"]):
        found[row["payment"]].append(item_name(result.policy, row))
    return found
