"""The holds of every source as payments. One that is given twice counts once."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from kit.domain.agreement import merge_copies
from kit.domain.columns import DATE, Bools, Ints, as_category, as_text
from kit.domain.facts import Facts
from kit.domain.grouping import Distinct, group_count, group_numbers, per_combination, per_value
from kit.domain.masks import marked
from kit.domain.names import name_key, word_key
from kit.domain.plain_values import python_rows
from kit.domain.problems import Problem, Severity
from kit.domain.records import ITEM_VALUES, OFF_HOLD
from kit.link.context import Context
from kit.link.parties.owners import Owners, reference_keys

_COMPARED = [
    "drawn_on",
    "verification_regime",
    "payment_state",
    "hold_set_on",
    "released_on",
    "release_decided_by",
    "amount_cents",
    "hold_cited_refs",
    "items",
]
_DETAILS = ["manager", "contact", "description", "period", "pay_type", "invoice_date", "due_on"]


class Payments(NamedTuple):
    rows: pd.DataFrame
    of_hold: "pd.Series[int]"  # null where a later copy of the hold replaces it


def link_payments(facts: Facts, holds: pd.DataFrame, owners: Owners, context: Context) -> Payments:
    """`holds` is `facts.holds` with the keys from `Owners.with_keys`."""
    holds = _in_one_dollar(_with_jobs_of_copies(holds, context))
    holds = _with_usual_names(_with_listed_jobs(holds, facts.jobs, owners, context), owners, context)
    holds = _with_first_listing(_with_regimes(holds, context), context)
    group = _same_payment(holds, context)
    payments = Payments(holds.assign(copies=1), pd.Series(group, dtype="Int64"))
    if group_count(group) < len(holds):
        payments = _merged(facts, holds, group, context)
    return payments._replace(rows=payments.rows.assign(id=np.arange(len(payments.rows))))


def _in_one_dollar(holds: pd.DataFrame) -> pd.DataFrame:
    """Beside amounts in "$", a bare number is in dollars too."""
    currency = holds["amount_currency"]
    if not (currency == "USD").any():
        return holds
    return holds.assign(amount_currency=currency.mask(currency.isna() & holds["amount_cents"].notna(), "USD"))


def _with_jobs_of_copies(holds: pd.DataFrame, context: Context) -> pd.DataFrame:
    """A hold with no job takes that of its copy in another table: the same payee, invoice and amount."""
    lacks_job = holds["job"].isna()
    if lacks_job.all() or not lacks_job.any():
        return holds
    keys = ["payee", "invoice", "is_retainage"]
    named = holds.assign(at=np.arange(len(holds))).dropna(subset=keys)[
        [*keys, "at", "job", "source", "amount_cents"]
    ]
    pairs = named[named["job"].isna()].merge(named.dropna(subset="job"), on=keys, suffixes=("", "_copy"))
    pairs = pairs[pairs["source"] != pairs["source_copy"]]
    alike = pairs[(pairs["amount_cents"] == pairs["amount_cents_copy"]).fillna(True)]
    alike = alike[alike.groupby("at")["job_copy"].transform("nunique") == 1]
    # The sum of an invoice's shares on several jobs adds nothing to them.
    shares = pairs.groupby(["at", "source_copy"], observed=True)["amount_cents_copy"].transform("sum")
    sums = pairs[(pairs["amount_cents"] == shares).fillna(False) & ~pairs["at"].isin(alike["at"])]
    holds = holds.assign(amount_cents=holds["amount_cents"].mask(marked(sums["at"], len(holds))))
    alike = pd.concat([alike, sums])
    message = (
        "Another table lists this invoice under a job, with another amount. If they are one, it is counted "
        "twice. Keep one, or fill in the job."
    )
    in_doubt = marked(np.setdiff1d(pairs["at"], alike["at"]), len(holds))
    context.report_rows(holds, in_doubt, "warning", "maybe_repeated", message)
    origin = np.arange(len(holds))
    origin[alike["at"]] = alike["at_copy"]
    return holds.assign(
        **{name: holds[name].array.take(origin) for name in ("job", "project", "project_number")}
    )


def _same_payment(holds: pd.DataFrame, context: Context) -> Ints:
    """Each hold's payment number.

    One invoice number on two jobs or subcontracts is two payments. Holds with no number are never merged,
    and neither are the rows of a check run.
    """
    is_alone = holds["invoice"].isna() | holds["source"].isin(context.check_run)
    unnumbered = np.where(is_alone, np.arange(len(holds)) + 1, 0)
    invoice = group_numbers(holds["payee"], holds["job"], holds["invoice"], holds["is_retainage"], unnumbered)
    if group_count(invoice) == len(holds):
        return invoice
    several = holds["contract"].groupby(invoice).transform("nunique") > 1
    return group_numbers(invoice, holds["contract"].where(several))


def _merged(facts: Facts, holds: pd.DataFrame, group: Ints, context: Context) -> Payments:
    """Of two files for one payment, the later export is used. With no such dates, what differs is unknown."""
    copies = holds.groupby(group)
    count = copies["source"].transform("size")
    # A second copy within one file may be text that the payee wrote, so its date is not trusted.
    dated = (copies["drawn_on"].transform("count") == count) & (
        copies["source"].transform("nunique") == count
    )
    kept = ~(dated & (holds["drawn_on"] < copies["drawn_on"].transform("max"))).to_numpy()
    kept &= ~_ended_before(holds, group)
    of_kept = group_numbers(group[kept])
    filled = _with_gaps_filled(_with_contents(facts, holds)[kept], of_kept, context)
    rows, conflicts = merge_copies(filled, of_kept, _COMPARED)
    provisional = holds["provisional"][kept].groupby(of_kept).any().to_numpy()
    rows = rows.assign(copies=np.bincount(of_kept), provisional=provisional)
    payment = pd.Series(of_kept, group[kept]).groupby(level=0).first().to_numpy()[group]

    repeated = (count > 1).to_numpy()
    places = (holds["source"].astype("str") + ":" + holds["line"].astype("str"))[repeated]
    places_of = places.groupby(payment[repeated]).agg(list)
    merged = python_rows(rows.loc[places_of.index, ["source", "line", "application_ref", "copies"]])
    differs = conflicts.loc[places_of.index].to_numpy()
    for at, row, all_places, in_conflict in zip(places_of.index, merged, places_of, differs, strict=True):
        others = [place for place in all_places if place != f"{row['source']}:{row['line']}"]
        said = f"{row['application_ref']} is also in {', '.join(map(str, others))}. "
        if differing := ", ".join(np.array(_COMPARED)[in_conflict]).replace("amount_cents", "amount_held"):
            said += f"Neither is known to be later, so what differs is unknown: {differing}. Keep one."
        else:
            said += "This one is later, and is used." if row["copies"] == 1 else "They agree, and count once."
        severity: Severity = "error" if differing else "warning"
        context.problems.append(
            Problem(row["source"], row["line"], severity, said, "repeated_payment", payments=(at,))
        )
    return Payments(
        rows.drop(columns=["hold_cited_refs", "items"]), pd.Series(payment, dtype="Int64").where(kept)
    )


def _ended_before(holds: pd.DataFrame, group: Ints) -> Bools:
    """The released copies of an invoice that was held again since."""
    is_held = holds["payment_state"] == "held"
    held_on = holds["hold_set_on"].where(is_held).groupby(group).transform("max")
    last_day = holds["released_on"].fillna(holds["hold_set_on"])
    is_ended = holds["payment_state"].isin(OFF_HOLD) & holds["drawn_on"].isna()
    return (is_ended & (last_day < held_on)).to_numpy()


def _with_gaps_filled(copies: pd.DataFrame, group: Ints, context: Context) -> pd.DataFrame:
    """A report with no column for a value does not disagree with another that has one."""
    in_a_report = context.comes_from(copies, "holds")
    for lacks, names in (
        (copies["no_hold_date"], ["hold_set_on", "hold_set_on_unknown", "no_hold_date", "first_listed"]),
        (copies["cites_open_items"], ["hold_cited_refs", "hold_cited_refs_unknown", "cites_open_items"]),
        (copies["amount_cents"].isna() & ~copies["amount_held_unknown"], ["amount_cents", "amount_currency"]),
        *((copies[name].isna(), [name]) for name in _DETAILS),
    ):
        is_gap, own = np.asarray(lacks & in_a_report), pd.Series(np.arange(len(copies)))
        giver = (
            own.mask(is_gap).groupby(group).transform("first").where(is_gap).fillna(own).to_numpy(np.int64)
        )
        copies = copies.assign(**{name: copies[name].array.take(giver) for name in names})
    return copies


def _with_contents(facts: Facts, holds: pd.DataFrame) -> pd.DataFrame:
    """The holds with a checksum of their reasons and one of their items, so that copies can be compared."""

    def checksums(rows: pd.DataFrame, hold: "pd.Series[int]") -> "pd.Series[int]":
        sums = np.zeros(len(holds), np.uint64)
        np.add.at(sums, hold.to_numpy(np.int64), pd.util.hash_pandas_object(rows, index=False).to_numpy())
        return pd.Series(sums)

    reasons, items = facts.reasons, facts.items.dropna(subset="hold")
    said = reasons[["memo", "code"]].assign(reference=reference_keys(reasons["reference"]))
    values = items[["requirement", "holding", "expires_on", *ITEM_VALUES[1:]]]
    return holds.assign(
        hold_cited_refs=checksums(said, reasons["hold"]),
        items=checksums(values.assign(item_ref=reference_keys(items["item_ref"])), items["hold"]),
    )


def _with_listed_jobs(
    holds: pd.DataFrame, jobs: pd.DataFrame, owners: Owners, context: Context
) -> pd.DataFrame:
    """A list of jobs gives each job's name and number, and the manager and project type that a hold lacks."""
    if jobs.empty:
        return holds.assign(listed_regime=None)
    keys = per_combination(jobs, ["project", "project_number"], owners.jobs.key)
    listed = jobs.set_axis(keys)[~keys.duplicated().to_numpy() & keys.notna().to_numpy()]

    def of_job(name: str) -> "pd.Series[str]":
        return per_value(holds["job"], listed[name].dropna().to_dict().get).where(context.comes_from(holds))

    return holds.assign(
        project=as_category(of_job("project").fillna(as_text(holds["project"]))),
        **{
            name: as_category(as_text(holds[name]).fillna(of_job(name)))
            for name in ("project_number", "manager")
        },
        listed_regime=of_job("verification_regime"),
    )


def _with_first_listing(holds: pd.DataFrame, context: Context) -> pd.DataFrame:
    """A report's hold with no date counts from its first import, or else from the report's own date."""
    is_undated = holds["hold_set_on"].isna() & (holds["no_hold_date"] | ~holds["hold_set_on_unknown"])
    is_undated &= context.comes_from(holds, "holds")
    dated = per_value(holds["source"], {table.source: table.dated for table in context.tables}.get, DATE)
    first_listed = holds["first_listed"].fillna(dated).fillna(holds["drawn_on"])
    return holds.assign(no_hold_date=is_undated, first_listed=first_listed.where(is_undated))


def _with_usual_names(holds: pd.DataFrame, owners: Owners, context: Context) -> pd.DataFrame:
    """Gives a payee or job one name in all tables: the first that they use for it, or else its number."""
    if not context.tables:
        return holds
    in_table = context.comes_from(holds)
    named = Distinct.of(holds["job"], holds["project"], in_table).rows
    jobs = {job: name for job, name, is_listed in reversed(named) if job and name and is_listed}

    def usual(names: Mapping[Any, str], *columns: str) -> Any:
        if not names and (written := holds[columns[1]]).notna().all():
            return written
        return Distinct.of(*(holds[name] for name in columns), in_table).each(
            lambda key, name, number, is_listed: (names.get(key, name) if is_listed else name) or number,
            "category",
        )

    return holds.assign(
        payee_name=usual(owners.payees.usual_names(), "payee", "payee_name", "payee_number"),
        project=usual(jobs, "job", "project", "project_number"),
    )


def _with_regimes(holds: pd.DataFrame, context: Context) -> pd.DataFrame:
    """The payment's own regime; else its project's, in the mapping or the list of jobs; else the default."""
    policy, mapping = context.policy, context.mapping
    in_policy, of_project, of_word = (
        policy.regime_names(),
        mapping.meanings("projects"),
        mapping.meanings("regimes"),
    )

    def regime(
        written: str | None, unknown: bool, project: str | None, number: str | None, listed: str | None
    ) -> str | None:
        if written:
            return in_policy.get(name_key(of_word.get(word_key(written), written)), written)
        answers = (of_project.get(word_key(name)) for name in (project, number) if name)
        chosen = next(filter(None, answers), in_policy.get(name_key(listed or "")) or mapping.regime)
        return None if unknown or not chosen else in_policy.get(name_key(chosen), chosen)

    written = holds["verification_regime"]
    columns = [
        "verification_regime",
        "verification_regime_unknown",
        "project",
        "project_number",
        "listed_regime",
    ]
    regimes = per_combination(holds, columns, regime, "category")
    in_table = context.comes_from(holds)
    lacking = written.isna() & ~holds["verification_regime_unknown"] & in_table
    not_in_policy = ~per_value(written, lambda name: name_key(name) in in_policy, "boolean").fillna(True)
    context.ask(holds, lacking, "project", "projects")
    context.ask(holds, not_in_policy & in_table, "verification_regime", "regimes")
    context.report_rows(
        holds,
        lacking & regimes.isna() & (holds["payment_state"] != "not_held"),
        "warning",
        "no_regime",
        "This payment has no project type, which sets how often to re-check. The policy has: "
        f"{', '.join(map(policy.regime_label, policy.regimes))}.",
    )
    return holds.assign(verification_regime=regimes)
