"""The items of every source, each once, with its class, part, period, scope and name."""

from functools import cache

import numpy as np
import pandas as pd

from kit.domain.columns import Ints, as_category, either, values_at
from kit.domain.facts import TRACKING
from kit.domain.grouping import Distinct, group_numbers, per_combination, per_value
from kit.domain.masks import all_null, among, is_true, passing
from kit.domain.names import invoice_key, name_key, number_key, ref_key
from kit.domain.records import CLEARED_FLAGS
from kit.domain.requirement import SUPPLIERS_WAIVER, Requirement, reference_of
from kit.link.context import Context
from kit.link.items.copies import Items, shared_once, without_repeats
from kit.link.items.renewals import latest_cover
from kit.link.parties.owners import KEYS, Owners
from kit.link.parties.payments import Payments
from kit.text.dates import DATE_IN_TEXT, date_order, parse_date
from kit.text.periods import parse_period

WIDEST_FIRST = ["payee", "project", "subcontract", "payment"]
_ENOUGH_PAYEES = 4  # with fewer, a table may have none of the held invoices by chance


def link_items(items: pd.DataFrame, payments: Payments, owners: Owners, context: Context) -> Items:
    items = items.assign(payment=values_at(payments.of_hold, items["hold"]))
    items = _with_draws(_with_classes(_without_own_numbers(items, payments.rows), context), context)
    items = with_periods(_with_owners(items, payments.rows, owners), context)
    items = _for_each_job(items, payments.rows, context)
    items = latest_cover(items.assign(scope=_scopes(items)), context.requirements)
    items = _named(items)
    items = items.assign(ref=per_value(items["item_ref"], ref_key, "category"))
    items = without_repeats(items, payments.rows, context)
    chosen = context.mapping.checked_at_hold
    checked_at_hold = context.comes_from(items, *TRACKING) if chosen is None else chosen
    return shared_once(items.assign(checked_at_hold=items["no_check_date"] & checked_at_hold), context)


def with_requirements(rows: pd.DataFrame, context: Context) -> pd.DataFrame:
    """With the class and part that each `requirement` names. One that the policy lacks stays as written.

    In an office's own trackers and lists that is other paperwork. Anywhere else it is unknown.
    """
    requirements, classes = context.requirements, context.policy.classes
    spellings = {name_key(text): text for text in reversed(rows["requirement"].dropna().unique())}

    @cache
    def meant(text: str | None, is_tracked: bool, has_supplier: bool) -> Requirement:
        if text is None:
            return Requirement("")
        found = requirements.find(text)
        if is_tracked and not found and (named := requirements.named_in(text)[0]):
            found = named if requirements.is_periodic(named.item_class) else None
        if found and has_supplier and requirements.is_waiver(found.item_class):
            return requirements.exactly(SUPPLIERS_WAIVER) or found
        is_known = found and (is_tracked or found.item_class in classes)
        return found if found and is_known else Requirement(spellings[name_key(text)])

    is_tracked = context.comes_from(rows, *TRACKING, "documents")
    has_supplier = rows["supplier"].notna() if "supplier" in rows else np.zeros(len(rows), bool)
    written = Distinct.of(rows["requirement"], is_tracked, has_supplier)
    item_class = written.each(lambda *row: meant(*row).item_class or None, "category")
    return rows.assign(
        item_class=item_class,
        part=written.each(lambda *row: meant(*row).part, "category"),
        is_paperwork=is_tracked & item_class.notna() & ~among(item_class, classes),
    )


def with_periods(rows: pd.DataFrame, context: Context) -> pd.DataFrame:
    """With `period` in one spelling. One that is no month or day stays as written."""
    # "W/E 11/28/26" shows how to read "W/E 12/05/26".
    days = (day for text in rows["period"].dropna().unique() for day in DATE_IN_TEXT.findall(text))
    shown = date_order(map(parse_date, days), None)

    def spelt(text: str) -> str:
        period = context.period(text, context.usual_day)
        if not period and shown in ("mdy", "dmy"):
            period = parse_period(text, context.usual_day, shown)
        return str(period) if period else context.period_names.setdefault(number_key(text), text)

    return rows.assign(period=per_value(rows["period"], spelt, "category"), period_written=rows["period"])


def _without_own_numbers(items: pd.DataFrame, payments: pd.DataFrame) -> pd.DataFrame:
    """A table may number invoices its own way, as vouchers. Its rows then go by their periods alone."""
    is_dated = items["hold"].isna() & items["application_ref"].notna() & items["period"].notna()
    if not is_dated.any() or payments["payee"].nunique() < _ENOUGH_PAYEES:
        return items
    dated = items[is_dated]
    is_listed = per_value(dated["application_ref"], invoice_key).isin(
        per_value(payments["invoice"], invoice_key)
    )
    by_source = dated.assign(is_listed=is_listed).groupby("source", observed=True)
    is_own = ~by_source["is_listed"].transform("any") & (
        by_source["payee_name"].transform("nunique") >= _ENOUGH_PAYEES
    )
    return items.assign(application_ref=items["application_ref"].mask(items.index.isin(dated.index[is_own])))


def _for_each_job(items: pd.DataFrame, payments: pd.DataFrame, context: Context) -> pd.DataFrame:
    """A waiver or a payroll is for one job. An open one with no job is open on each of its payee's jobs."""
    is_shared = ~among(items["flag_status"], CLEARED_FLAGS)
    is_shared &= passing(items["item_class"], context.requirements.is_periodic)
    is_shared &= all_null(items, "job", "contract", "invoice", "hold", "item_ref")
    if not is_shared.any():
        return items
    jobs = payments[["payee", "job"]].dropna().drop_duplicates()
    jobs = jobs[jobs["payee"].duplicated(keep=False)]
    is_shared &= is_true(items["payee"].isin(jobs["payee"]))
    copies = items[is_shared].drop(columns="job").merge(jobs, on="payee")
    copies["owner"] = items["owner"].max() + 1 + group_numbers(copies["payee"], copies["job"])
    both = pd.concat([items[~is_shared], copies], ignore_index=True)
    return both.assign(job=as_category(both["job"]))


def _with_draws(items: pd.DataFrame, context: Context) -> pd.DataFrame:
    """An invoice number narrows an item to that invoice, except where a later invoice needs the item too."""
    is_for_later = Distinct.of(items["item_class"], items["part"]).each(
        lambda *kind: context.requirements.due(Requirement(*kind)) == "paid_periods", "bool"
    )
    is_draw = context.comes_from(items, "waiver_log") | (context.comes_from(items, *TRACKING) & is_for_later)
    references = as_category(items["application_ref"])
    return items.assign(
        draw_invoice=per_value(references.where(is_draw), invoice_key, "category"),
        application_ref=references.mask(is_draw),
    )


def _with_owners(items: pd.DataFrame, payments: pd.DataFrame, owners: Owners) -> pd.DataFrame:
    """Adds the payee, job, contract and invoice keys, and an `owner` number for each combination of them.

    An item listed under a payment takes that payment's keys. One with no payment and no payee is dropped.
    """
    is_own = items["hold"].notna()
    keys = {key: values_at(payments[key], items["payment"]) for key in KEYS}
    owner: Ints = np.zeros(len(items), np.int64)
    if not is_own.all():
        listed = owners.keys_of(items)
        keys = {key: either(is_own, own, listed[key]) for key, own in keys.items()}
        contract = listed["contract"].where(listed["invoice"].isna())
        owner = group_numbers(listed["payee"], listed["job"], contract, listed["invoice"])
    items = items.assign(**keys, owner=group_numbers(items["hold"], np.where(is_own, 0, owner)))
    return items.take(np.flatnonzero(items["payment"].notna() | (~is_own & keys["payee"].notna())))


def _with_classes(items: pd.DataFrame, context: Context) -> pd.DataFrame:
    in_policy = context.policy.class_names()
    items = with_requirements(items, context)
    answered = context.mapping.meanings("requirements")

    def is_in_question(text: str) -> bool:
        key = name_key(text)
        return key not in in_policy and (key in answered or not context.requirements.find(text))

    in_table = context.comes_from(items)
    context.ask(
        items, passing(items["requirement"], is_in_question) & in_table, "requirement", "requirements"
    )
    blank = items["requirement"].isna() & in_table
    if blank.any():  # a row that could not be read at all has been reported already
        told = {
            (one.source, line) for one in context.problems if one.severity == "error" for line in one.lines
        }
        blank &= np.array([place not in told for place in zip(items["source"], items["line"], strict=True)])
    context.report_rows(items, blank, "error", "no_requirement", "This row has no requirement. Fill it in.")
    return items


def _scopes(items: pd.DataFrame) -> "pd.Series[str]":
    """The stated scope, or else the narrowest one that the item has a key for."""
    has_key = {
        "payment": items["hold"].notna() | items["invoice"].notna(),
        "subcontract": items["contract"].notna(),
        "project": items["job"].notna(),
    }
    codes = np.select(
        [items["scope"].notna(), *has_key.values()],
        [-1, *map(WIDEST_FIRST.index, has_key)],
        WIDEST_FIRST.index("payee"),
    )
    scopes = pd.Series(pd.Categorical.from_codes(codes, pd.Index(WIDEST_FIRST)), index=items.index)
    return scopes.fillna(items["scope"].cat.set_categories(WIDEST_FIRST))


def _named(items: pd.DataFrame) -> pd.DataFrame:
    """Names an item with no reference by its class. Repeats become "bond", "bond-2", widest scope first."""
    has_reference = items["item_ref"].notna().to_numpy()
    if has_reference.all():
        return items.assign(has_reference=True, has_namesake=False)
    spellings: dict[str | None, str | None] = {}

    def name(given: str | None, kind: str, part: str, period: str, written: str, supplier: str) -> str:
        return given or reference_of(kind, part, spellings.setdefault(period, written), supplier)

    named_by = ["item_ref", "item_class", "part", "period", "period_written", "supplier"]
    names = per_combination(items, named_by, name, "category")
    namesakes = group_numbers(items["hold"], items["payee"], names, has_reference)
    place = names.groupby(group_numbers(namesakes, items["owner"])).cumcount().to_numpy().copy()
    taken = np.zeros(len(items), np.int64)
    for scope in WIDEST_FIRST:
        rows = np.flatnonzero(among(items["scope"], [scope]))
        place[rows] += taken[namesakes[rows]]
        np.maximum.at(taken, namesakes[rows], place[rows] + 1)
    # The first keeps the bare name, so that it is still the same item when a second one turns up.
    numbered = Distinct.of(names, place * ~has_reference)
    return items.assign(
        item_ref=numbered.each(lambda name, at: f"{name}-{at + 1}" if at else name, "category"),
        has_reference=has_reference,
        has_namesake=(taken[namesakes] > 1) & ~has_reference,
    )
