"""An unsent e-mail for each payee. Nothing here can send one."""

from collections.abc import Sequence
from datetime import date
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP
from pathlib import Path
from string import Template
from typing import NamedTuple, Self

from kit import resources
from kit.domain.formatting import count, money, printable
from kit.errors import OptionError
from kit.formats.environment import user_home
from kit.formats.text import decode
from kit.report.file_names import named_files
from kit.text.addresses import addresses_in
from kit.views.chase import Chase, invoice, named_invoices
from kit.views.outstanding import Outstanding
from kit.views.reminders import Reminder

Message = Chase | Reminder

TEMPLATE_FILE = "chase.txt"
REMINDER_FILE = "reminder.txt"
_FIELDS = ("payee", "which", "these", "total", "invoices", "needed", "sender", "company")
_NAMED_IN_A_SUBJECT = 3  # invoices
_LONGEST_TEMPLATE = 100_000  # bytes


class Sender(NamedTuple):
    name: str
    company: str | None


class Wording(NamedTuple):
    subject: Template
    body: Template

    def __str__(self) -> str:
        return f"Subject: {self.subject.template}\n\n{self.body.template}\n"

    @classmethod
    def load(cls, path: Path | None = None, name: str = TEMPLATE_FILE) -> Self:
        """The file given, or else the one in the user's data folder, or else the one that ships."""
        own = user_home() / name
        path = path or (own if own.exists() else resources.DATA / name)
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


def drafts(messages: Sequence[Message], wording: Wording, sender: Sender, today: date) -> dict[str, bytes]:
    """By file name."""
    files = ((file_name(one), bytes(draft(one, wording, sender))) for one in messages)
    return named_files(str(today), files, "eml")


def file_name(about: Message) -> str:
    return f"Reminder {about.payee}" if isinstance(about, Reminder) else about.payee


def draft(about: Message, wording: Wording, sender: Sender) -> EmailMessage:
    values = dict.fromkeys(_FIELDS, "") | {
        "payee": _one_line(about.payee),
        "needed": "\n".join(f"- {_one_line(line)}" for line in about.needed),
        "sender": _one_line(sender.name),
        "company": _one_line(sender.company or ""),
        **(_of_invoices(about) if isinstance(about, Chase) else {}),
    }
    message = EmailMessage(SMTP)
    message["X-Unsent"] = "1"  # a mail program opens it as a draft
    message["X-Mailer"] = "hold-reason"  # so that it is never read back as a document that came in
    to = addresses_in(about.contact)
    for header, addresses in (
        ("To", to),
        ("Cc", [one for one in addresses_in(about.agent) if one not in to]),
    ):
        if addresses:
            message[header] = [Address("", *address.split("@")) for address in addresses]
    # "=?" starts an encoded word, which a mail program would turn into other text.
    message["Subject"] = _one_line(wording.subject.substitute(values)).replace("=?", "= ?")
    blank = {f"${name}" for name, value in values.items() if not value}
    lines = (line for line in wording.body.template.splitlines() if line not in blank)
    body = Template("\n".join(lines)).substitute(values).rstrip()
    message.set_content(printable(body) + "\n", cte="8bit")
    return message


def _of_invoices(chase: Chase) -> dict[str, str]:
    payments, total = chase.payments, chase.held.money
    named = named_invoices([one.name for one in payments]) if len(payments) <= _NAMED_IN_A_SUBJECT else ""
    jobs = {one.project for one in payments} - {None}
    in_all = "" if chase.held.without_amount else f", {total} in all"
    return {
        "total": total,
        "invoices": "\n".join(f"- {_one_line(_invoice(one))}" for one in payments),
        "which": _one_line(
            (named or count(len(payments), "invoice")) + (f", {jobs.pop()}" if len(jobs) == 1 else "")
        ),
        "these": f"these {len(payments)} invoices{in_all}" if payments[1:] else "this invoice",
    }


def _invoice(payment: Outstanding) -> str:
    name = ", ".join(filter(None, [invoice(payment.name), payment.project]))
    name = name[:1].upper() + name[1:]
    if payment.amount is None:
        return name
    balance = " (the balance)" if payment.part_released else ""
    return f"{name}: {money(payment.amount, payment.amount_currency)}{balance}"


def _one_line(text: str) -> str:
    return printable(" ".join(text.split()))
