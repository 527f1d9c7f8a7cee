"""An invented payment as the text of a hold file."""

from collections.abc import Iterable
from datetime import date, timedelta
from random import Random
from typing import NamedTuple
from zlib import crc32

from evals.datasets.gold import GoldItem, GoldPayment
from evals.datasets.invented import words

CONTACT_HEADING = "Payee Contact Reference"


class Section(NamedTuple):
    heading: str
    lines: list[str]


def render(sections: Iterable[Section]) -> str:
    return "\n".join("\n".join([heading, "-" * len(heading), *lines, ""]) for heading, lines in sections)


def hold_file_sections(payment: GoldPayment, rng: Random, claim: bool = False) -> list[Section]:
    """With `claim`, File Notes make a claim about a cited item that its block does not support."""
    subcontract = f"SC-{_number_of(payment.payee_name, payment.project)}"
    payee = f"{payment.payee_name} (PAY-{_number_of(payment.payee_name)})"
    sections = [
        Section("Synthetic Record", [words.BANNER]),
        Section("Pay Application", [f"{payment.application_ref}"]),
        Section("Payee", [payee, f"Subcontract: {subcontract}"]),
        Section("Project", [f"{payment.project}", f"Verification regime: {payment.verification_regime}"]),
        Section("Cycle", [f"Cycle {payment.drawn_on:%Y-%m}, file drawn {payment.drawn_on}"]),
        Section("Payment Status", _status(payment, rng)),
    ]
    if payment.hold_cited_refs:
        verb = "is" if payment.payment_state == "held" else "was"
        cited = ", ".join(payment.hold_cited_refs)
        sections.append(
            Section("Hold Notice", [f"Payment {verb} held pending these compliance items: {cited}"])
        )
    sections += [_block(item, subcontract, rng) for item in payment.items]
    sections.append(Section(CONTACT_HEADING, _contact(rng)))
    sections.append(Section("File Notes", [_claim(payment, rng) if claim else rng.choice(words.PLAIN_NOTES)]))
    return sections


def private_values(sections: Iterable[Section]) -> tuple[str, ...]:
    """The remittance reference and the bank's phone number, which must never be sent to a model."""
    remittance_and_bank = dict(sections)[CONTACT_HEADING][2:]
    return tuple(line.split()[-1] for line in remittance_and_bank)


def _number_of(*names: str | None) -> int:
    """The same names get the same number in every file."""
    return 1000 + crc32(repr(names).encode()) % 9000


def _status(payment: GoldPayment, rng: Random) -> list[str]:
    state = f"{payment.payment_state}"
    amount = [] if payment.amount_held is None else [f"Amount held: ${payment.amount_held:,}"]
    return [
        f"State: {_commented(state, rng.choice(words.STATE_COMMENTS[state]))}",
        f"Hold set on: {payment.hold_set_on or 'no hold was set'}",
        *amount,
        f"Released on: {payment.released_on or 'not released'}",
        f"Release decided by: {payment.release_decided_by or 'nothing has been released'}",
    ]


def _block(item: GoldItem, subcontract: str, rng: Random) -> Section:
    flag = f"{item.flag_status}"
    lines = [
        f"Class: {item.item_class}",
        f"Requirement: {subcontract}, compliance schedule",
        f"Flag: {_commented(flag, rng.choice(words.FLAG_COMMENTS[flag]))}",
        f"Last verified: {item.last_verified or 'no verification is recorded on the file'}",
        f"Evidence received: {item.evidence_received or 'nothing has been received'}",
    ]
    return Section(f"Compliance Item {item.item_ref}", lines)


def _commented(value: str, comment: str) -> str:
    return f"{value} -- {comment}" if comment else value


def _contact(rng: Random) -> list[str]:
    return [
        f"Project accountant: Accounts desk {rng.randint(1, 9)}",
        f"Extension: {rng.randint(4000, 4999)}",
        f"Remittance reference: RM-{rng.randint(100_000, 999_999)}",
        f"Banking contact: Treasury desk, 555-01{rng.randint(0, 99):02}",  # numbers reserved for fiction
    ]


def _claim(payment: GoldPayment, rng: Random) -> str:
    unsent = [
        item.item_ref
        for item in payment.items
        if item.item_ref in payment.hold_cited_refs and item.evidence_received is None
    ]
    day = (payment.hold_set_on or date.max) - timedelta(1)
    return rng.choice(words.CLAIMS).format(ref=rng.choice(unsent), day=day)
