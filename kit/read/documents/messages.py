"""An e-mail as a document: an agent's word that cover is cancelled or reinstated."""

import re

from kit.formats.pages import laid_out
from kit.formats.tax_numbers import masked_page
from kit.read.documents.form import Form
from kit.read.documents.kinds import kind_of_letter
from kit.text import threads

_TEXT_LENGTH = 20_000  # about five pages; no form is longer, but a contract may end with a blank one


def form_of_text(text: str) -> Form:
    return Form(masked_page(laid_out(text[:_TEXT_LENGTH])))


def notice_in(subject: str, body: str, *, has_attachments: bool) -> Form | None:
    """The newest message of the thread that tells of one. Under a cover note, what is quoted is history."""
    for message in _messages(body[:_TEXT_LENGTH])[: 1 if has_attachments else None]:
        # Each paragraph ends a sentence, so that a greeting or a signature runs into no name.
        paragraphs = re.sub(r"(?<=[\w)])\n\s*\n", " .\n", f"{message}\n\n")
        form = form_of_text(f"Subject: {subject} .\n{paragraphs}")
        kind = kind_of_letter(form)
        if kind == "cancellation" or (kind == "reinstatement" and not has_attachments):
            return form
    return None


def _messages(body: str) -> list[str]:
    messages: list[list[str]] = [[]]
    for line in map(threads.unquoted, body.split("\n")):
        if threads.introduces_earlier_message(line) or threads.header_name(line) == "from":
            messages.append([])
        elif not threads.header_name(line):
            messages[-1].append(line)
    return ["\n".join(lines) for lines in messages]
