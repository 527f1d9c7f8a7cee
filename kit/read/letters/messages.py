"""A letter's text as messages, the newest first, and each message as sentences, list items and rows."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, takewhile
from typing import Literal, NamedTuple

from kit.domain.letters import Quote
from kit.read.letters import wording
from kit.reasons.planted import without_planted
from kit.text.money import money_in
from kit.text.periods import PERIOD
from kit.text.threads import HEADER_NAME, header_name, introduces_earlier_message, is_quoted, unquoted

StatementKind = Literal[
    "sentence", "item", "line"
]  # a "line" stands alone: an address, a heading, a labelled value

_MIN_WRAPPED_LINE = 50  # characters; a shorter line was not ended by the margin
_HEADER = re.compile(
    rf"({HEADER_NAME}|(?:notice |letter )?date(?:d| issued| of notice)?|issued"
    r"|subj|re|regarding|ref|reference) ?:\s*(.*)",
    re.I,
)
_HEADER_NAMES = {"sent": "date", "issued": "date"} | dict.fromkeys(
    ("subj", "re", "regarding", "ref", "reference"), "subject"
)
_BULLET = re.compile(
    r"(?:[-*+o] |[✓✔✗✘•·▪◦●‣☐□■\uf0b7\uf0a7\x7f] ?|\(cid:\d+\) ?|\[ ?\] |\(?(?:\d\d?|[a-h]|i+v?)[.)] )\s*"
)
_TICKED = re.compile(r"^(?:[\[(] ?[xX✓✔] ?[\])]|[☒☑⊠]|_+[xX]_+) *")
_UNTICKED = re.compile(r"[\[(][ _]*[\])]|[☐□]|__+ ")
_DONE = re.compile(r"(?i)(?<!not )\b(?:received|signed|on file|current|ok|done|complete|verified)\W*$")
_LABELLED = re.compile(r"[A-Z][\w/#.()' ]{1,28}: +\S")
_BARE_GREETING = re.compile(r"(?P<name>[A-Z][a-z'-]+(?: [A-Z][\w'-]+){1,2}),")
_CELL_GAP = re.compile(r"\s*\|\s*|\t+| {2,}")
_LEADER = re.compile(  # a form's "Invoice ...... 4471" or "VENDOR    Osprey Paving"
    r"(?::? ?\.{4,} ?|^((?i:vendor|payee|sub\w*|job|project|inv\w*|amt|amount|cause|reason|status|date))"
    r"(?: {2,}|\t+)(?!.*(?:  |\t)|(?i:amount|reason|status|job)$))"
)
_IN_THE_BODY = re.compile(
    rf"(?i:{wording.ABOUT_A_PAYMENT.pattern})|:|\d\.\d\d\b|^\S{{1,2}} .{{3}}|^[^|]*\|[^|]*$"
)
_MAY = re.compile(r"(?<=\b(?:the|for) )may\b")  # the month, typed in haste
_DIVIDER = re.compile(r"[-=_+|:* ]*")
_SENTENCE_END = re.compile(
    r"[.!?][\"')\]]?\s+(?=[A-Z(\"\[])|(?<=[a-z\d)])(?<!\b[A-Z][a-z]{2})(?<!\b[A-Z][a-z])[.!?]\s+(?=[a-z])"
)
_ABBREVIATION = re.compile(
    r"(?<!')\b(?:nos?|inv|app|mrs?|ms|dr|st|art|sec|attn|ref|bros|exp|ins|approx|[a-z])$", re.I
)


class Statement(NamedTuple):
    text: str
    line: int
    kind: StatementKind
    paragraph: int

    @classmethod
    def from_line(cls, line: Quote) -> "Statement":
        """A line outside the body's paragraphs, such as a subject or a signature."""
        return cls(line.words, line.line, "line", -1)

    def quote(self, words: str) -> Quote:
        return Quote(words, self.line)


@dataclass
class Message:
    lines: list[Quote] = field(default_factory=list)
    headers: dict[str, list[Quote]] = field(default_factory=dict)  # from, to, date and subject
    head: list[Quote] = field(default_factory=list)  # the lines above the greeting or the first sentence
    greeting: Quote | None = None
    body: list[Statement] = field(default_factory=list)
    signature: list[Quote] = field(default_factory=list)

    @property
    def subjects(self) -> list[Statement]:
        return [Statement.from_line(line) for line in self.headers.get("subject", ())]

    @property
    def statements(self) -> list[Statement]:
        return [*self.body, *self.subjects]


def messages_in(lines: Sequence[str]) -> list[Message]:
    own, quoted = [Message()], [Message()]
    plain = (line.replace("’", "'").replace("**", "").strip() for line in lines)
    texts = [_MAY.sub("May", _LEADER.sub(r"\1: ", line)) for line in plain]
    for number, written in enumerate(_without_unticked(texts), 1):
        messages = quoted if is_quoted(written) else own
        text = unquoted(written)
        if _starts_earlier_message(text, texts[number : number + 4], messages[-1]):
            messages.append(Message())
        messages[-1].lines.append(Quote(text, number))
    # "On Monday, Dana wrote:" introduces the quoted lines, and what follows those is the reply again.
    if quoted[0].lines and len(own) > 1 and own[1].lines[0].line < quoted[0].lines[0].line:
        introduction, *rest = own.pop(1).lines
        own[0].lines += rest
        quoted[0].lines.insert(0, introduction)
    messages = [_parsed(message) for message in (*own, *quoted) if any(text for text, _ in message.lines)]
    for newer, earlier in pairwise(messages):  # a subject that only names things is the whole thread's
        names = [one for one in newer.headers.get("subject", ()) if not wording.MAY_HOLD.search(one.words)]
        earlier.headers.setdefault("subject", names)
    return messages


def _without_unticked(lines: Sequence[str]) -> Sequence[str]:
    """Blanks the unticked boxes of a form. If none is ticked, the boxes are only bullets, and all stay."""
    if not any(map(_TICKED.match, lines)):
        return lines
    if all(_DONE.search(line) for line in lines if _TICKED.match(line)):  # a checklist: the rest are owed
        return [
            "" if _TICKED.match(line) else re.sub(f"^(?:{_UNTICKED.pattern})", "- Need", line)
            for line in lines
        ]
    return ["" if _UNTICKED.match(line) else _TICKED.sub("- ", line) for line in lines]


def _starts_earlier_message(text: str, following: Sequence[str], current: Message) -> bool:
    if introduces_earlier_message(text):
        return True
    if header_name(text) != "from" or not any(map(_HEADER.search, following)):
        return False
    return any(header_name(words) == "from" or _is_prose(words) for words, _ in current.lines)


def _is_prose(text: str) -> bool:
    return not _HEADER.match(text) and len(re.findall(r"(?<![\w@.'])[a-z]{2,}(?![\w@])", text)) >= 3


def _parsed(message: Message) -> Message:
    """Sorts the message's lines into headers, head, greeting, body and signature."""
    body: list[Quote] = []
    for quote in message.lines:
        text = quote.words
        if introduces_earlier_message(text):
            message.headers.setdefault("date", []).append(quote)
        elif (header := _HEADER.fullmatch(text)) and not message.signature:
            label = header[1].lower()
            name = "date" if "date" in label else _HEADER_NAMES.get(label, label)
            message.headers.setdefault(name, []).append(Quote(header[2], quote.line))
        elif not body and not message.greeting and (greeting := _greeting_in(text, message)):
            message.greeting = Quote(greeting["name"] or "", quote.line)
            body.append(Quote(text[greeting.end() :], quote.line))
        elif text.upper().startswith(("P.S", "PS:", "PS ")):
            body += [Quote("", quote.line), quote]
        elif message.signature or (any(words for words, _ in body) and wording.SIGN_OFF.fullmatch(text)):
            is_postscript = message.signature and body[-1].line == quote.line - 1
            (body if is_postscript else message.signature).append(quote)
        elif body or _is_prose(text) or wording.ABOUT_A_PAYMENT.search(text) or _column_roles(text):
            body.append(quote)
        elif text:
            message.head.append(quote)
    if not message.signature:
        message.signature = _unannounced_signature(body)
        del body[len(body) - len(message.signature) :]
    message.body = list(_without_planted(statements_in(body)))
    return message


def _greeting_in(text: str, message: Message) -> re.Match[str] | None:
    """A person's name and a comma will do, at the top of an e-mail."""
    is_bare = not message.head and not wording.FIRM.search(text)
    return wording.GREETING.match(text) or (_BARE_GREETING.fullmatch(text) if is_bare else None)


def _column_roles(text: str) -> list[str | None] | None:
    return wording.column_roles(_CELL_GAP.split(text.strip("| ")))


def _unannounced_signature(body: Sequence[Quote]) -> list[Quote]:
    """The names that follow the last sentence, with no "Regards" above them."""
    names = list(
        takewhile(lambda one: not (_is_prose(one.words) or _IN_THE_BODY.search(one.words)), reversed(body))
    )
    is_ended = len(names) < len(body) and body[-len(names) - 1].words.endswith((".", "!", "?"))
    return names[::-1] if is_ended else []


def _without_planted(statements: Iterable[Statement]) -> Iterator[Statement]:
    """Leaves out words that are meant for a machine, with the orders and claims that follow them."""
    is_planted = False
    for one in statements:
        goes_on = is_planted and (wording.AN_ORDER.match(one.text) or wording.RELEASED.search(one.text))
        if not (is_planted := bool(goes_on or without_planted(one.text) != one.text)):
            yield one


def statements_in(lines: Sequence[Quote]) -> Iterator[Statement]:
    for paragraph, (kind, block) in enumerate(_blocks(lines)):
        text = " ".join(words for words, _ in block)
        if kind != "sentence":
            yield Statement(text, block[0].line, kind, paragraph)
            continue
        line_at = [line for words, line in block for _ in range(len(words) + 1)]
        ends = (
            end for end in _SENTENCE_END.finditer(text) if not _ABBREVIATION.search(text[: end.start()][-6:])
        )
        start = 0
        for stop in (*(end.end() for end in ends), len(text)):
            yield Statement(" ".join(text[start:stop].split()), line_at[start], kind, paragraph)
            start = stop


def _blocks(lines: Sequence[Quote]) -> list[tuple[StatementKind, list[Quote]]]:
    """Wrapped lines are joined again. A table's row becomes a list item that names its values."""
    blocks: list[tuple[StatementKind, list[Quote]]] = []
    columns: list[str | None] = []
    previous, in_list = "", False
    for text, number in lines:
        cells = _CELL_GAP.split(text.strip("| "))
        if len(cells) == 1:
            cells = _with_gaps_restored(text, columns)
        if _DIVIDER.fullmatch(text):
            text = ""
        elif heading := wording.column_roles(cells):
            columns, text = heading, ""
        elif bullet := _BULLET.match(text):
            blocks.append(("item", [Quote(text[bullet.end() :], number)]))
        elif columns and len(cells) > 1 and _is_row(text):
            blocks.append(("item", [Quote(_row(cells, columns), number)]))
        elif blocks and _continues_line(previous, text, in_list):
            blocks[-1][1].append(Quote(text, number))
        else:
            is_sentence = text.endswith((".", "!", "?")) or (_is_prose(text) and not _LABELLED.match(text))
            is_listed = (
                in_list and len(text) < 2 * _MIN_WRAPPED_LINE and not wording.OPENS_A_SENTENCE.match(text)
            )
            kind: StatementKind = "item" if is_listed else "sentence" if is_sentence else "line"
            blocks.append((kind, [Quote(text, number)]))
        if text:
            in_list = (text.endswith(":") and not text.startswith("To ")) or (
                in_list and blocks[-1][0] == "item" and not _BULLET.match(text)
            )
        elif previous and not previous.endswith(":"):
            in_list = False
        previous = text
    return _with_listed_periods(blocks)


def _with_gaps_restored(text: str, columns: Sequence[str | None]) -> list[str]:
    """A line's cells, where only a colon or a single space stands between them."""
    if ": " in text:
        return text.split(": ")
    if not (columns and any(money_in(text))) or text.endswith("."):
        return wording.headers_run_together(text)
    words = text.replace("$ ", "$").split()
    spare = len(words) - len(columns)
    worded = [at for at, role in enumerate(columns) if role in ("Job", "Payee", "", None)]
    if spare > 0 and len(worded) == 1:
        at = worded[0]
        words[at : at + spare + 1] = [" ".join(words[at : at + spare + 1])]
    return words if len(words) == len(columns) else [text]


def _is_row(text: str) -> bool:
    return not wording.OPENS_A_SENTENCE.match(text) and not re.search(r"[.!?]  [A-Z]", text)


def _continues_line(previous: str, text: str, in_list: bool) -> bool:
    if not previous or previous.endswith(":") or "|" in previous:
        return False
    if text[0].islower():
        return not in_list or len(previous) >= _MIN_WRAPPED_LINE
    if previous.endswith((".", "!", "?")) or _LABELLED.match(text):
        return False
    return previous.endswith(",") or (
        len(previous) >= _MIN_WRAPPED_LINE and _is_prose(previous) and not in_list
    )


def _row(cells: Sequence[str], columns: Sequence[str | None]) -> str:
    """A table row as labelled values: "Invoice: 4471 | Amount: $500 | W-9 missing"."""
    if len(cells) != len(columns):  # a cell is empty, or two have run together
        return " ".join([f"{columns[0]}:" if columns[0] == "Invoice" else "", *cells]).strip()
    amounts = [role for role in columns if role and wording.MONEY_COLUMN.search(role)]
    taken_off = [role for role in amounts if len(amounts) > 1 and wording.DEDUCTION.search(role)]
    named = (
        f"{role}: {cell}" if role else cell
        for role, cell in zip(columns, cells, strict=True)
        if role not in ("Date", *taken_off)
    )
    return " | ".join(named)


def _with_listed_periods(
    blocks: list[tuple[StatementKind, list[Quote]]],
) -> list[tuple[StatementKind, list[Quote]]]:
    """Under "payrolls for these weeks:", each week belongs to that sentence."""
    joined: list[tuple[StatementKind, list[Quote]]] = []
    for kind, block in blocks:
        rest = wording.PERIOD_FILLER.sub("", PERIOD.sub("", block[0].words))
        if joined and kind == "item" and not any(map(str.isalnum, rest)):
            joined[-1][1].append(Quote(f"{block[0].words},", block[0].line))
        else:
            joined.append((kind, block))
    return joined
