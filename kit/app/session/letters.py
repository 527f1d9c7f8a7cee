"""A letter in the app: its verdict on a given reading, and keeping that reading."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

from kit.app.files.asked import reason_labels
from kit.app.session.data import Data
from kit.app.session.visit import Visit
from kit.decide.review import Review, review
from kit.domain.letters import Letter, LetterReading
from kit.link.linker import link
from kit.link.parties.letter_names import KnownNames


def verdicts(data: Data, letter: Letter) -> Review:
    """The payments that the letter is about, as they would be on this reading and all the other data."""
    return _verdicts(data, letter.model_dump_json())


@lru_cache(maxsize=2)  # the page is drawn again at every click
def _verdicts(data: Data, as_json: str) -> Review:
    letter, portfolio = Letter.model_validate_json(as_json), data.portfolio
    if letter not in data.facts.letters:
        facts = data.facts.without_holds_of([letter.source])
        facts = replace(
            facts,
            letters=(*facts.letters, letter),
            problems=tuple(one for one in facts.problems if one.source != letter.source),
        )
        portfolio = link(facts, data.policy, data.options.answers)
    own = (portfolio.payments["source"] == letter.source).to_numpy().nonzero()[0].tolist()
    return review(portfolio, as_of=data.now).take(sorted({*own, *portfolio.joined.get(letter.key, ())}))


def as_known(data: Data, letter: Letter) -> Letter:
    """With the payee, job and invoice that the other data knows, as the review reads it."""
    return KnownNames(data.facts.holds, data.facts.items).applied_to(letter)


def keep_reading(visit: Visit, data: Data, letter: Letter) -> None:
    """Saves it with the user's answers, so that the letter is never sent to a model again."""
    visit.answer(data, lambda mapping: mapping.with_letters({letter.key: letter.reading}))
    if data.workspace:
        was = (
            one.sha256 for one in data.facts.documents if (one.source, one.kind) == (letter.source, "other")
        )
        data.workspace.add_letter(letter.model_copy(update={"document": next(was, letter.document)}))


def to_import_with(data: Data, read_by_model: Iterable[Letter]) -> list[Letter]:
    """Those of a model's readings that are of these files, and would replace nothing that was confirmed."""
    names, answers = set(data.letters_and_unread), data.options.answers
    return [
        one for one in read_by_model if one.source in names and answers.gives_way_to(one.key, one.reading)
    ]


def reason_choices(data: Data, reading: LetterReading) -> dict[str, str]:
    """What a hold may cite, with its label. Those that the reading cites come first."""
    return reason_labels(data, [cite for hold in reading.holds for cite in hold.cites])
