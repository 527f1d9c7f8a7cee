"""The columns of a label sheet, and how each answer is normalised before it is compared."""

import re
from collections.abc import Callable, Mapping
from datetime import date
from typing import NamedTuple, get_args

from evals.datasets.cells import UNKNOWN
from kit.domain.names import name_key, ref_key
from kit.domain.records import Flag, State
from kit.policy import Policy

NONE = "none"
FILE, HOLD_FILE, ITEM_REF = "file", "hold_file", "item_ref"
DISPUTED = "DISPUTED:"


class Column(NamedTuple):
    name: str
    title: str
    normalise: Callable[[str], str]  # raises ValueError, with the remedy
    choices: tuple[str, ...] = ()
    also_allowed: tuple[str, ...] = (UNKNOWN,)

    def read(self, cell: str) -> str:
        written = " ".join(cell.split())
        if written.startswith(DISPUTED):
            raise ValueError("is still disputed. Type the right answer over it")
        if not written:
            raise ValueError(f"is blank. Type {' or '.join(['the answer', *self.also_allowed])}")
        if written.lower() == NONE and NONE not in self.also_allowed:
            raise ValueError(f"cannot be {NONE}. Type {' or '.join(['the answer', *self.also_allowed])}")
        return written.lower() if written.lower() in self.also_allowed else self.normalise(written)


class Columns(NamedTuple):
    payment: tuple[Column, ...]  # the first says whether this is a payment, and so whether the rest apply
    item: tuple[Column, ...]  # the first names the item

    @property
    def all(self) -> tuple[Column, ...]:
        return (*self.payment, *self.item)


def columns_for(policy: Policy) -> Columns:
    absent = (NONE, UNKNOWN)
    return Columns(
        payment=(
            _one_of(HOLD_FILE, "Tells of a payment", ("yes", "no"))._replace(also_allowed=()),
            Column("application_ref", "Application", str),
            Column("payee_name", "Payee", str),
            _named("verification_regime", "Regime", policy.regime_names()),
            _one_of("payment_state", "State", get_args(State)),
            Column("hold_set_on", "Hold set on", _day, also_allowed=absent),
            Column("released_on", "Released on", _day, also_allowed=absent),
            Column("release_decided_by", "Release decided by", str, also_allowed=absent),
            Column("hold_cited_refs", "Cited items", _references, also_allowed=absent),
        ),
        item=(
            Column(ITEM_REF, "Item", ref_key, also_allowed=()),
            _named("item_class", "Class", policy.class_names()),
            _one_of("flag_status", "Flag", get_args(Flag)),
            Column("last_verified", "Last verified", _day, also_allowed=absent),
            Column("evidence_received", "Evidence received", _day, also_allowed=absent),
        ),
    )


def _one_of(name: str, title: str, choices: tuple[str, ...]) -> Column:
    spellings = {name_key(choice): choice for choice in choices}

    def normalise(written: str) -> str:
        if name_key(written) not in spellings:
            raise ValueError(f"is not one of {', '.join(choices)}. Choose one")
        return spellings[name_key(written)]

    return Column(name, title, normalise, choices)


def _named(name: str, title: str, spellings: Mapping[str, str]) -> Column:
    """A class or regime that is not in the policy is kept as written, as the readers keep it."""
    choices = tuple(dict.fromkeys(spellings.values()))
    return Column(name, title, lambda written: spellings.get(name_key(written), written), choices)


def _day(written: str) -> str:
    try:
        return date.fromisoformat(written.removesuffix("T00:00:00")).isoformat()
    except ValueError:
        raise ValueError("is not a date. Type it as 2027-03-04") from None


def _references(written: str) -> str:
    return ", ".join(dict.fromkeys(ref_key(ref) for ref in re.split(r"[,;]", written) if ref.strip()))
