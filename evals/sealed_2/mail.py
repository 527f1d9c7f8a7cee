"""An e-mail, with the same bytes every time."""

from datetime import UTC, date, datetime, time
from email.message import EmailMessage
from email.policy import SMTP


def as_email(subject: str, body: str, sent: date, pdf: bytes = b"") -> bytes:
    message = EmailMessage(SMTP)
    message["From"], message["To"] = "office@sender.example", "office@recipient.example"
    message["Subject"], message["Date"] = subject, datetime.combine(sent, time(15, 20), UTC)
    message.set_content(body, cte="quoted-printable")
    if pdf:
        message.add_attachment(pdf, "application", "pdf", filename="attachment.pdf")
        message.set_boundary("next-part")
    return message.as_bytes()
