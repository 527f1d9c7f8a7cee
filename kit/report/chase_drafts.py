"""An unsent e-mail for each payee. Nothing here can send one."""

import re
from collections.abc import Sequence
from datetime import date
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP
from pathlib import Path
from string import Template
from typing import NamedTuple, Self

from kit import resources
from kit.domain.formatting import money, printable
from kit.errors import OptionError
from kit.formats.environment import user_home
from kit.formats.text import decode
from kit.report.file_names import named_files
from kit.views.chase import Chase
from kit.views.outstanding import Outstanding

TEMPLATE_FILE = "chase.txt"
_FIELDS = ("payee", "total", "invoices", "needed", "sender")
_LONGEST_TEMPLATE = 100_000  # bytes
_ADDRESS = re.compile(r"([\w'+-]+(?:\.[\w'+-]+)*)@([a-z0-9-]+(?:\.[a-z0-9-]+)+)", re.ASCII | re.IGNORECASE)


class Wording(NamedTuple):
    subject: Template
    body: Template

    def __str__(self) -> str:
        return f"Subject: {self.subject.template}\n\n{self.body.template}\n"

    @classmethod
    def load(cls, path: Path | None = None) -> Self:
        """The file given, or else the one in the user's data folder, or else the one that ships."""
        own = user_home() / TEMPLATE_FILE
        path = path or (own if own.exists() else resources.DATA / TEMPLATE_FILE)
        try:
            with path.open("rb") as file:
                return cls.from_bytes(file.read(_LONGEST_TEMPLATE + 1), str(path))
        except OSError as error:
            raise OptionError(f"{path}: cannot be read ({error.strerror}). Check the path.") from None

    @classmethod
    def from_bytes(cls, data: bytes, name: str) -> Self:
        if len(data) > _LONGEST_TEMPLATE:
            raise OptionError(
                f"{name}: is over {_LONGEST_TEMPLATE:,} bytes, too long for an e-mail's wording."
            )
        first, *rest = decode(data).strip().splitlines() or [""]
        label, _, subject = first.partition(":")
        if label.strip().casefold() != "subject":
            raise OptionError(f'{name}:1: has no subject. Start the file with a line like "Subject: $payee".')
        for number, line in enumerate([first, *rest], 1):
            if not Template(line).is_valid() or not set(Template(line).get_identifiers()) <= set(_FIELDS):
                fields = ", ".join(f"${field}" for field in _FIELDS)
                raise OptionError(
                    f"{name}:{number}: has an unknown field. Use {fields}, or $$ for a dollar sign."
                )
        return cls(Template(subject.strip()), Template("\n".join(rest).strip()))


def drafts(chases: Sequence[Chase], wording: Wording, sender: str, today: date) -> dict[str, bytes]:
    """By file name."""
    return named_files(str(today), ((one.payee, bytes(draft(one, wording, sender))) for one in chases), "eml")


def draft(chase: Chase, wording: Wording, sender: str) -> EmailMessage:
    values = {
        "payee": _one_line(chase.payee),
        "total": chase.held.money,
        "invoices": "\n".join(f"- {_one_line(_invoice(payment))}" for payment in chase.payments),
        "needed": "\n".join(f"- {_one_line(line)}" for line in chase.needed),
        "sender": _one_line(sender),
    }
    message = EmailMessage(SMTP)
    message["X-Unsent"] = "1"  # a mail program opens it as a draft
    message["X-Mailer"] = "hold-reason"  # so that it is never read back as a document that came in
    if addresses := _ADDRESS.findall((chase.contact or "")[:1000]):
        message["To"] = [Address(username=user, domain=domain) for user, domain in addresses]
    # "=?" starts an encoded word, which a mail program would turn into other text.
    message["Subject"] = _one_line(wording.subject.substitute(values)).replace("=?", "= ?")
    message.set_content(printable(wording.body.substitute(values)).rstrip() + "\n", cte="8bit")
    return message


def _invoice(payment: Outstanding) -> str:
    amount = None if payment.amount is None else money(payment.amount, payment.amount_currency)
    return ", ".join(filter(None, [payment.name, payment.project, amount]))


def _one_line(text: str) -> str:
    return printable(" ".join(text.split()))
