"""What a person should check in a letter's reading."""

from collections.abc import Iterator, Sequence

from kit.domain.letters import Letter, LetterHold, either_day
from kit.domain.problems import Problem, Severity, quoted

_BY_RULES = (
    "The letter was read from its words, so the verdict is provisional. Confirm the reading in the app."
)
_BY_MODEL = "A model read the letter, so the verdict is provisional. Confirm the reading in the app."


def doubts_about(letter: Letter, alone: Sequence[LetterHold] = ()) -> Iterator[Problem]:
    """`alone` are its holds that no report lists, so that nothing else supplies a missing value."""

    def doubt(code: str, message: str, line: int | None = None, severity: Severity = "warning") -> Problem:
        return Problem(letter.source, line, severity, message, code, everywhere=True)

    reading = letter.reading
    if reading.read_by == "rules":
        yield doubt("letter_unconfirmed", _BY_RULES)
    elif reading.read_by == "model":
        yield doubt("letter_by_model", _BY_MODEL)
    for words, line in reading.unclear:
        said = f"{quoted(words, 120)} was not understood, and may be a further reason. Read it."
        yield doubt("letter_partly_read", said, line)
    for guess in reading.guessed:
        said = f"What {quoted(guess.words, 120)} asks for is a guess. Confirm the reading in the app."
        yield doubt("letter_partly_read", said, guess.line)
    if newer := reading.newer_text:
        said = f"The hold is quoted under a later message, which says {quoted(newer.words)}. Does it stand?"
        yield doubt("letter_partly_read", said, newer.line)
    if any(not hold.payee_name for hold in alone):
        yield doubt(
            "letter_partly_read", "The letter names no payee, so it cannot be matched to your tracker."
        )
    if any(not hold.reasons for hold in alone):
        yield doubt("letter_partly_read", "No reason for the hold was found in the letter. Read it.")
    unread = {hold.quotes.get("hold_set_on") for hold in alone if not hold.hold_set_on}
    for words, line in filter(None, unread):
        yield doubt("date_order", either_day(words), line, "error")
