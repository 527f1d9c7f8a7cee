"""An Outlook .msg file as an ordinary e-mail, so that both are read one way."""

from contextlib import suppress
from email.message import EmailMessage
from email.utils import format_datetime, quote

from compressed_rtf import decompress
from olefile import OleFileIO
from oxmsg.attachment import Attachment
from oxmsg.message import Message
from oxmsg.properties import Properties
from oxmsg.storage import Storage

from kit.errors import UnreadableError
from kit.formats import limits
from kit.formats.damage import reporting_damage

_EMBEDDED_MESSAGE = "__substg1.0_3701000D"
_EMBEDDED_HEADER_BYTES = 24
_SHOWN_TO, _RICH_TEXT, _SHORT_NAME, _CONTENT_ID = 0x0E04, 0x1009, 0x3704, 0x3712
_RICH_TEXT_BYTES = 500_000  # it is unpacked slowly, and only to tell logos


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
    headers = {name.lower(): value for name, value in message.message_headers.items()}
    # A sent item has no headers, and only the time in UTC. Its sender's zone is taken to be this computer's.
    sent = headers.get("date") or (message.sent_date and format_datetime(message.sent_date.astimezone()))
    names = (message.properties.str_prop_value(_SHOWN_TO) or "").split(";")
    to = headers.get("to") or ", ".join(f'"{quote(name.strip())}"' for name in names if name.strip("\0 "))
    mail = EmailMessage()
    for name, value in {"From": message.sender, "To": to, "Subject": message.subject, "Date": sent}.items():
        if value:
            mail[name] = " ".join(value.replace("\0", "").split())
    files = list(storage.iter_attachment_storages())
    if message.message_class.upper().startswith("IPM.NOTE.SMIME"):  # its one attachment is the real message
        mail.set_content(
            b"".join(Attachment(one).file_bytes or b"" for one in files[:1]), "application", "pkcs7-mime"
        )
        return mail
    html = message.html_body
    mail.set_content((html or message.body or "").rstrip("\0"), subtype="html" if html else "plain")
    markup = html or _rich_text(message) if files else ""
    for attached in files:
        if inner := next((kid for kid in attached.storages if kid.name == _EMBEDDED_MESSAGE), None):
            mail.add_attachment(_converted(_Forwarded(inner), inner, depth + 1))
        else:
            _attach(mail, Attachment(attached), markup)
    for at, part in enumerate(part for part in mail.walk() if part.get_content_maintype() == "multipart"):
        part.set_boundary(f"=_outlook_{depth}_{at}_=")  # a random one would change the hash at each reading
    return mail


def _rich_text(message: Message) -> str:
    """Outlook often keeps an HTML body only inside rich text. Without it, a logo is one more attachment."""
    packed = message.properties.binary_prop_value(_RICH_TEXT)
    if packed and len(packed) <= _RICH_TEXT_BYTES:
        with suppress(UnreadableError), reporting_damage("rich text"):
            return str(decompress(packed).decode("latin-1"))
    return ""


def _attach(mail: EmailMessage, file: Attachment, markup: str) -> None:
    name = " ".join((file.file_name or file.properties.str_prop_value(_SHORT_NAME) or "").split())
    content_id = (file.properties.str_prop_value(_CONTENT_ID) or "").strip("\0")
    is_shown = bool(content_id) and f"cid:{content_id}" in markup
    mail.add_attachment(
        file.file_bytes or b"",
        maintype="image" if is_shown else "application",
        subtype="octet-stream",
        filename=name.strip("\0") or "attachment",
        disposition="inline" if is_shown else "attachment",
        cid="<shown>" if is_shown else None,
    )
