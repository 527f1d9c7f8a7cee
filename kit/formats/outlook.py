"""An Outlook .msg file as an ordinary e-mail, so that both are read one way."""

from email.message import EmailMessage
from email.utils import format_datetime

from olefile import OleFileIO
from oxmsg.attachment import Attachment
from oxmsg.message import Message
from oxmsg.properties import Properties
from oxmsg.storage import Storage

from kit.errors import UnreadableError
from kit.formats import limits
from kit.formats.damage import ENCRYPTED_MAIL

_EMBEDDED_MESSAGE = "__substg1.0_3701000D"
_EMBEDDED_HEADER_BYTES = 24
_SHORT_NAME, _CONTENT_ID = 0x3704, 0x3712


class _Forwarded(Message):
    """oxmsg does not open a message inside another. Its properties have a shorter header."""

    @property
    def properties(self) -> Properties:
        return Properties(self._storage, properties_header_offset=_EMBEDDED_HEADER_BYTES)


def as_email(data: bytes) -> EmailMessage:
    with OleFileIO(data) as file:
        storage = Storage.from_ole(file)
    return _converted(Message(storage), storage, 1)


def _converted(message: Message, storage: Storage, depth: int) -> EmailMessage:
    limits.NESTING.check(depth)
    if message.message_class.upper() == "IPM.NOTE.SMIME":
        raise UnreadableError(ENCRYPTED_MAIL)
    headers = {name.lower(): value for name, value in message.message_headers.items()}
    sent = headers.get("date") or (message.sent_date and format_datetime(message.sent_date))
    mail = EmailMessage()
    for name, value in {"From": message.sender, "Subject": message.subject, "Date": sent}.items():
        if value:
            mail[name] = " ".join(value.replace("\0", "").split())
    html = message.html_body
    mail.set_content((html or message.body or "").rstrip("\0"), subtype="html" if html else "plain")
    for attached in storage.iter_attachment_storages():
        if inner := next((kid for kid in attached.storages if kid.name == _EMBEDDED_MESSAGE), None):
            mail.add_attachment(_converted(_Forwarded(inner), inner, depth + 1))
        else:
            _attach(mail, Attachment(attached), html or "")
    for at, part in enumerate(part for part in mail.walk() if part.get_content_maintype() == "multipart"):
        part.set_boundary(f"=_outlook_{depth}_{at}_=")  # a random one would change the hash at each reading
    return mail


def _attach(mail: EmailMessage, file: Attachment, html: str) -> None:
    name = " ".join((file.file_name or file.properties.str_prop_value(_SHORT_NAME) or "").split())
    content_id = (file.properties.str_prop_value(_CONTENT_ID) or "").strip("\0")
    is_shown = bool(content_id) and f"cid:{content_id}" in html
    mail.add_attachment(
        file.file_bytes or b"",
        maintype="image" if is_shown else "application",
        subtype="octet-stream",
        filename=name.strip("\0") or "attachment",
        disposition="inline" if is_shown else "attachment",
        cid="<shown>" if is_shown else None,
    )
