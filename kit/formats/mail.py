"""An e-mail's text, date and attachments."""

import base64
import email
import email.policy
import mimetypes
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date
from email.message import EmailMessage, MIMEPart
from functools import lru_cache
from typing import cast

from kit.errors import UnreadableError
from kit.formats import limits
from kit.formats.damage import ENCRYPTED_MAIL, reporting_damage
from kit.formats.html import html_text
from kit.formats.signatures import is_outlook_message, is_winmail
from kit.formats.text import decode, split_lines, storable
from kit.text.tax_numbers import masked_text

_QUOTE_MARKS = re.compile(r"^(?:> ?)+", re.MULTILINE)
_BODIES = ("text/plain", "text/html")
_SIGNATURES = ("application/pkcs7-signature", "application/x-pkcs7-signature", "application/pgp-signature")
_LOGO_BYTES = 30_000


@lru_cache(maxsize=2)  # it is unpacked, then read as a hold notice, then listed as a document
def parse_mail(data: bytes) -> EmailMessage:
    """An .eml file or an Outlook .msg file."""
    if is_outlook_message(data):
        from kit.formats.outlook import as_email

        return _unsealed(as_email(data), 1)
    return _unsealed(_parsed(data.removeprefix(b"\xef\xbb\xbf")), 1)


def _parsed(data: bytes) -> EmailMessage:
    try:
        return email.message_from_bytes(data, policy=email.policy.default)
    except RecursionError:
        raise limits.NESTING.error() from None


def _unsealed(message: EmailMessage, depth: int) -> EmailMessage:
    """A signed message may hold its text and attachments inside the signature, which is not checked."""
    if "encrypted" in message.get_content_type():
        raise UnreadableError(ENCRYPTED_MAIL)
    if "pkcs7-mime" not in message.get_content_type():
        return message
    limits.NESTING.check(depth)
    inner = _parsed(_signed_content(_content(message)))
    for name in ("From", "To", "Subject", "Date"):
        if name in message and name not in inner:
            inner[name] = message[name]
    return _unsealed(inner, depth + 1)


def _signed_content(data: bytes) -> bytes:
    """Outlook keeps a message that was signed in the clear under the same name, as plain MIME."""
    from asn1crypto.cms import ContentInfo

    if re.match(rb"[\w-]+:", data):
        return data
    with suppress(ValueError, TypeError):
        if (sealed := ContentInfo.load(data))["content_type"].native == "signed_data":
            return bytes(sealed["content"]["encap_content_info"]["content"].native)
    raise UnreadableError(ENCRYPTED_MAIL)


def mail_text(data: bytes, warn: Callable[[str], None]) -> str:
    """The whole body, even where attachments split it into parts. Quoted lines start with "> "."""
    bodies = [part for part in _parts(parse_mail(data)) if _is_body(part)]
    return masked_text("\n".join(_text(body, warn) for body in bodies))


def mail_headers(data: bytes) -> str:
    """As a mail program shows them above the body."""
    message = parse_mail(data)
    values = {name: " ".join(str(message[name] or "").split()) for name in ("From", "To", "Subject")}
    values["Date"] = f"{day.day} {day:%B %Y}" if (day := sent_on(message)) else ""
    return masked_text("".join(f"{name}: {value}\n" for name, value in values.items() if value) + "\n")


def sent_on(message: EmailMessage) -> date | None:
    """The date in the sender's time zone."""
    moment = getattr(message["Date"], "datetime", None)
    return moment.date() if moment else None


def attachments(message: EmailMessage) -> Iterator[tuple[str, bytes]]:
    """Each attached file and forwarded message, without signatures and the logos under them."""
    for part in _parts(message, every_version=True):
        name = storable(part.get_filename() or "")
        if part.get_content_type() == "message/rfc822":
            yield f"{re.sub(r'(?i)[.](eml|msg)$', '', name) or 'forwarded'}.eml", _forwarded(part)
        elif not _is_body(part) and part.get_content_type() not in _SIGNATURES:
            data = _content(part)
            is_shown = part["Content-ID"] and not part.is_attachment()
            is_logo = is_shown and part.get_content_maintype() == "image" and len(data) < _LOGO_BYTES
            if not (is_logo or _is_only_formatting(data)):
                yield name or f"attachment{mimetypes.guess_extension(part.get_content_type()) or ''}", data


def _is_only_formatting(data: bytes) -> bool:
    """Outlook sends a winmail.dat even with no attachments. A damaged one is reported when it is unpacked."""
    if not is_winmail(data):
        return False
    from kit.formats.winmail import wrapped_files

    with suppress(UnreadableError), reporting_damage("winmail.dat"):
        return not wrapped_files(data)
    return False


def _parts(part: MIMEPart, *, every_version: bool = False) -> Iterator[MIMEPart]:
    """The leaf parts in order. Of alternative bodies only the last with text is taken, usually the HTML."""
    if part.get_content_maintype() != "multipart":
        yield part
        return
    children = list(part.iter_parts())
    if part.get_content_subtype() == "alternative" and not every_version:
        children = [child for child in children if any(map(_has_text, _parts(child)))][-1:]
    for child in children:
        yield from _parts(child, every_version=every_version)


def _is_body(part: MIMEPart) -> bool:
    return part.get_content_type() in _BODIES and not part.is_attachment() and not part.get_filename()


def _has_text(part: MIMEPart) -> bool:
    return _is_body(part) and bool(_content(part).strip())


def _content(part: MIMEPart) -> bytes:
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""


def _forwarded(part: MIMEPart) -> bytes:
    message = cast(EmailMessage, part.get_payload(0))
    data = message.as_bytes(policy=email.policy.default.clone(refold_source="none"))
    if str(part["Content-Transfer-Encoding"]).lower() == "base64":  # not allowed, yet some programs do it
        return base64.b64decode(data)
    return data


def _text(body: MIMEPart, warn: Callable[[str], None]) -> str:
    data = _content(body)
    try:
        text = data.decode(body.get_content_charset("ascii"))
    except (LookupError, ValueError):  # the message names no character set, or the wrong one
        text = decode(data)
    if body.get_content_subtype() == "html":
        return html_text(text, warn)
    text = _QUOTE_MARKS.sub("> ", "\n".join(split_lines(text)))
    if str(body.get_param("format")).lower() == "flowed":  # a line that ends in a space was wrapped
        gap = "" if str(body.get_param("delsp")).lower() == "yes" else " "
        return re.sub(r"(?<!^>) \n(?:> )?+(?=.)", gap, text, flags=re.MULTILINE)
    return text
