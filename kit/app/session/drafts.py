"""What goes to a payee: chases and reminders, their wording, and a statement."""

from collections.abc import Sequence

from kit.app.actions.exporting import Download
from kit.app.actions.saving import save
from kit.app.session.view import View
from kit.domain.plain_values import python_rows
from kit.formats.environment import make_folder, user_home
from kit.report.chase_drafts import (
    REMINDER_FILE,
    TEMPLATE_FILE,
    Message,
    Sender,
    Wording,
    draft,
    drafts,
    file_name,
)
from kit.report.file_names import file_stem, zipped
from kit.report.statement import statement
from kit.views.chase import Chase
from kit.views.outstanding import outstanding

_ZIP = "application/zip"


def drafts_download(view: View, messages: Sequence[Message], name: str) -> Download:
    """Of chases, or else of reminders."""
    wording, sender, today = _wording(messages[0]), Sender(name, view.portfolio.our_name), view.data.now
    kind = "chase" if isinstance(messages[0], Chase) else "reminders"
    return Download(
        "Download every draft",
        lambda: zipped(drafts(messages, wording, sender, today)),
        f"{kind}-{today}.zip",
        _ZIP,
    )


def draft_of(view: View, about: Message, name: str) -> tuple[str, Download]:
    """Its text, and its file."""
    message = draft(about, _wording(about), Sender(name, view.portfolio.our_name))
    headers = "".join(
        f"{header}: {message[header]}\n" for header in ("To", "Cc", "Subject") if header in message
    )
    file = f"{file_stem(str(view.data.now), file_name(about))}.eml"
    offered = Download("Download this draft", message.as_bytes, file, "message/rfc822")
    return f"{headers}\n{message.get_content()}", offered


def statement_download(view: View, payment: int) -> Download:
    """For this payment's payee: all that is held, as it stands now and whatever the filter."""
    payments, today = view.baseline.portfolio.payments, view.data.now
    (row,) = python_rows(payments[["payee", "payee_name"]].take([payment]))
    own = payments.index[payments["payee"].isin([row["payee"]])].tolist()

    def content() -> bytes:
        return statement(outstanding(view.baseline.take(own)), today)

    name = f"{file_stem(f'{today} Statement', row['payee_name'] or '')}.html"
    return Download("Statement for the payee", content, name, "text/html")


def _wording(about: Message) -> Wording:
    return Wording.load(name=TEMPLATE_FILE if isinstance(about, Chase) else REMINDER_FILE)


def chase_wording() -> str:
    return str(Wording.load())


def save_chase_wording(text: str) -> None:
    Wording.from_bytes(text.encode(), "The wording")
    make_folder(user_home())
    save([text.encode()], user_home() / TEMPLATE_FILE)
