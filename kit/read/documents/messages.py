"""An e-mail as a document: an agent's word that cover is cancelled or reinstated."""

import re

from kit.formats.pages import laid_out
from kit.formats.tax_numbers import masked_page
from kit.read.documents.form import Form
from kit.read.documents.kinds import kind_of_letter
from kit.text import threads

# No list could have every catch, but few can be told without one of these small words.
_QUALIFIES = re.compile(
    r"(?i)n['’]t\b|\b(?:not|no(?!\.| changes?| action)|never|cannot|but|however|although|though|except\w*"
    r"|only|unless|until|without|yet|instead|one thing|heads.up|be aware|note that|unfortunately"
    r"|nothing(?! (?:else|more|has changed))|neither|mistake\w*|in error|disregard|withdr[ae]w\w*|declined)\b"
)
_A_COURTESY = re.compile(
    r"(?i)\b(?:if|in case|sorry|apolog\w+|intended|monitored|responsible|hesitate|do not reply"
    r"|confidential\w*|cannot be (?:bound|altered|changed)|information only|out of (?:the )?office)\b"
)
_OPENING = 400  # characters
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


def has_a_catch(cover_note: str) -> bool:
    """Whether its opening denies or limits something, unlike "if you did not get it"."""
    opening = " ".join(_messages(cover_note[:_OPENING])[0].split())
    return any(_QUALIFIES.search(one) and not _A_COURTESY.search(one) for one in re.split(r"[.!?] ", opening))


def _messages(body: str) -> list[str]:
    messages: list[list[str]] = [[]]
    for line in map(threads.unquoted, body.split("\n")):
        if threads.introduces_earlier_message(line) or threads.header_name(line) == "from":
            messages.append([])
        elif not threads.header_name(line):
            messages[-1].append(line)
    return ["\n".join(lines) for lines in messages]
