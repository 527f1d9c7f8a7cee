"""Which payments and items the entries of the review log are about."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

from kit.domain.entries import Entry, namesake_mark
from kit.domain.names import number_key, ref_key, word_key
from kit.domain.plain_values import python_rows, python_values
from kit.domain.problems import Problem, Question, quoted
from kit.domain.requirement import Period, reference_of
from kit.link.context import Context
from kit.link.parties.identity import entry_payments, same_payments
from kit.link.parties.near_names import NearNames
from kit.link.parties.owners import Owners
from kit.link.portfolio import REQUIREMENT

Values = dict[str, Any]
ByPayee = Mapping[int | None, Sequence[Entry]]

LOG = "review log"
_OF_ITEM = [*REQUIREMENT, "ref", "scope", "has_reference", "has_namesake", "from_memo"]
_OF_ITEM += ["flag_status", "last_verified"]


class Placed(NamedTuple):
    on_item: dict[int, list[Entry]]
    on_payment: dict[int, list[Entry]]  # those made on it, and those on any item that covers it


def corrected_periods(
    of_payee: ByPayee, gone: Collection[int | None], payments: pd.DataFrame, owners: Owners, context: Context
) -> dict[int, Period]:
    """By payment: the billing period that a person last gave it."""
    corrections = {
        payee: found
        for payee, own in of_payee.items()
        if (found := [entry for entry in own if entry.kind == "period" and entry.id not in gone])
    }
    return {
        owner["id"]: period
        for owner in _owners(corrections, payments)
        for entry in corrections[owner["payee"]]
        if _made_on(entry, owner, owners)
        and (period := context.period(entry.period or "", context.usual_day))
    }


def _owners(of_payee: ByPayee, payments: pd.DataFrame) -> list[Values]:
    """The keys of these payees' payments."""
    if not of_payee:
        return []
    concerned = payments["payee"].isin(list(filter(pd.notna, of_payee))) | (
        payments["payee"].isna() & (None in of_payee)
    )
    return python_rows(payments.loc[concerned, ["id", "payee", "job", "contract", "invoice", "is_retainage"]])


def place_entries(
    of_payee: ByPayee,
    payments: pd.DataFrame,
    items: pd.DataFrame,
    lines: pd.DataFrame,
    owners: Owners,
    context: Context,
) -> Placed:
    """Entries are matched by name, so they still apply after a new import, policy or spelling."""
    if not of_payee:
        return Placed({}, {})
    owner_of = {row["id"]: row for row in _owners(of_payee, payments)}
    pairs = lines[lines["payment"].isin(list(owner_of))]
    item_at = dict(
        zip(
            pairs["item"].unique().tolist(),
            python_rows(items[_OF_ITEM].take(pairs["item"].unique())),
            strict=True,
        )
    )

    named: defaultdict[tuple[int | None, str], list[Entry]] = defaultdict(list)
    for payee, own in of_payee.items():
        for entry in own:
            for name in _names_in(entry, context):
                named[payee, name].append(entry)
    on_item: defaultdict[int, dict[int | None, Entry]] = defaultdict(dict)
    for payment, at in zip(pairs["payment"].tolist(), pairs["item"].tolist(), strict=True):
        owner, item = owner_of[payment], item_at[at]
        for name in _names_of(item):
            fitting = (
                e for e in named.get((owner["payee"], name), ()) if _fits(e, item, owner, owners, context)
            )
            on_item[at] |= {entry.id: entry for entry in fitting}
        for name in _names_without_period(item):
            made = (e for e in named.get((owner["payee"], name), ()) if _made_on(e, owner, owners))
            on_item[at] |= {entry.id: entry for entry in made}

    on_payment = {
        payment: {entry.id: entry for entry in of_payee[owner["payee"]] if _made_on(entry, owner, owners)}
        for payment, owner in owner_of.items()
    }
    for payment, at in zip(pairs["payment"].tolist(), pairs["item"].tolist(), strict=True):
        for number, entry in on_item[at].items():
            if number not in on_payment[payment] and _is_shared(entry, on_item[at]):
                on_payment[payment][number] = _without_note(entry)
    return Placed(
        *({at: list(found.values()) for at, found in by.items() if found} for by in (on_item, on_payment))
    )


def _is_shared(entry: Entry, on_item: Mapping[int | None, Entry]) -> bool:
    """Whether it is a check or a receipt, or withdraws one, and so more than a note."""
    about = on_item.get(entry.withdraws, entry)
    return bool(about.verified or about.received)


def _without_note(entry: Entry) -> Entry:
    """A check serves every invoice that needs its item. Its note stays with the one it was made on."""
    return entry.model_copy(update={"note": None}) if entry.note else entry


def entries_by_payee(
    entries: Sequence[Entry], payments: pd.DataFrame, owners: Owners, context: Context
) -> ByPayee:
    """A renamed payee is found by a payment with the same invoice, amount and date."""
    if not (entries := [entry for entry in entries if entry.application_ref]):
        return {}
    names = {(entry.payee_name, entry.payee_number) for entry in entries}
    found = {(name, number): owners.payees.find(name, number) for name, number in names}
    lost = [one for one in entries if one.payee_name and found[one.payee_name, one.payee_number] is None]
    alike = payments[payments["invoice"].isin({ref_key(one.application_ref or "") for one in lost})]
    if len(alike):
        payees = python_values(alike["payee"])
        for at, made in same_payments(alike, entry_payments(lost), context.mapping).items():
            found[lost[made].payee_name, lost[made].payee_number] = payees[at]
        _ask_if_renamed(
            [one for one in lost if found[one.payee_name, one.payee_number] is None], alike, context
        )
    of_payee: defaultdict[int | None, list[Entry]] = defaultdict(list)
    for entry in entries:
        if (payee := found[entry.payee_name, entry.payee_number]) is not None or not entry.payee_name:
            of_payee[payee].append(entry)
    return of_payee


def _ask_if_renamed(lost: Sequence[Entry], payments: pd.DataFrame, context: Context) -> None:
    rows = python_rows(payments[["id", "invoice", "payee_name"]].dropna())
    listed = {(row["payee_name"], row["invoice"]): row["id"] for row in rows}
    near, answered = NearNames({name for name, _ in listed}), context.mapping.meanings("payees")
    for (old, invoice), entry in {
        (e.payee_name or "", ref_key(e.application_ref or "")): e for e in lost
    }.items():
        for name in near.near(old):
            if (name, invoice) in listed and word_key(old) not in answered:
                said = (
                    f"This entry is about {quoted(old)}, who is no longer listed, so it is not used. "
                    f"Is that now {quoted(name)}?"
                )
                context.questions.append(Question("payees", old, LOG, entry.id, name))
                context.problems.append(
                    Problem(LOG, entry.id, "warning", said, "near_name", payments=(listed[name, invoice],))
                )


def _names_of(item: Values) -> set[str]:
    if item["has_reference"] or item["has_namesake"]:
        return {item["ref"]}
    return {item["ref"], reference_of(*(item[name] for name in REQUIREMENT)).upper()}


def _names_without_period(item: Values) -> set[str]:
    """A memo's "lien waiver" has no period until its invoice has one. Earlier entries still count."""
    is_dated_by_invoice = item["from_memo"] and item["period"] and not item["supplier"]
    return {reference_of(item["item_class"], item["part"]).upper()} if is_dated_by_invoice else set()


def _names_in(entry: Entry, context: Context) -> set[str]:
    """The item's name in the entry and, if it was named by its class, its name under today's policy."""
    name, then = entry.item_ref or "", entry.item_class
    names = {name}
    if then and name.startswith(then) and (now := context.requirements.exactly(entry.part or then)):
        names.add(now.item_class + name.removeprefix(then))
        if not entry.namesake and (entry.part or entry.period):
            names.add(reference_of(now.item_class, now.part, entry.period, entry.supplier))
    return set(map(ref_key, names))


def _fits(entry: Entry, item: Values, owner: Values, owners: Owners, context: Context) -> bool:
    """Whether an entry with this item's name is about this item. `owner` has its payment's keys."""
    then = context.requirements.exactly(entry.part or entry.item_class or "")
    if then and item["item_class"] in context.policy.classes and then.item_class != item["item_class"]:
        return False  # the reference has been given to something else since
    if entry.namesake and entry.namesake != namesake_mark(item["flag_status"], item["last_verified"]):
        return False  # it may be the other item of this name
    if item["scope"] not in (entry.scope, "payment") or entry.scope in ("payment", None):
        return _made_on(entry, owner, owners)
    if entry.scope == "subcontract":
        return bool(_contract(entry) == owner["contract"])
    is_for_one_job = context.requirements.is_periodic(item["item_class"] or "") and not item["has_reference"]
    return (entry.scope == "payee" and not is_for_one_job) or _is_on_job(entry, owner, owners)


def _made_on(entry: Entry, owner: Values, owners: Owners) -> bool:
    return (
        ref_key(entry.application_ref or "") == owner["invoice"]
        and entry.is_retainage == owner["is_retainage"]
        and _is_on_job(entry, owner, owners)
        and (_contract(entry) == owner["contract"] or None in (entry.subcontract, owner["contract"]))
    )


def _is_on_job(entry: Entry, owner: Values, owners: Owners) -> bool:
    """By its number or by its name, since an export may change the one or drop the other."""
    return owner["job"] in (
        owners.jobs.key(entry.project),
        owners.jobs.key(entry.project, entry.project_number),
    )


def _contract(entry: Entry) -> str | None:
    return number_key(entry.subcontract) if entry.subcontract else None
