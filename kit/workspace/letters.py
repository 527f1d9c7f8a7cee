"""The letters that a workspace keeps. As with documents, an import adds to them and replaces none."""

import sqlite3
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from typing import NamedTuple

from kit.domain.imports import Import
from kit.domain.letters import Letter
from kit.domain.moments import Moment


class KeptLetter(NamedTuple):
    letter: Letter
    moment: Moment


def kept_letters(connection: sqlite3.Connection) -> list[KeptLetter]:
    rows = connection.execute("SELECT reading, dated, made_at FROM letters ORDER BY id")
    return [
        KeptLetter(
            Letter.model_validate_json(text), Moment(date.fromisoformat(day), datetime.fromisoformat(at))
        )
        for text, day, at in rows
    ]


def add_letters(connection: sqlite3.Connection, letters: Iterable[Letter], moment: Moment) -> None:
    day, made_at = moment.day.isoformat(), moment.made_at.isoformat()
    rows = ((day, made_at, letter.model_dump_json()) for letter in letters)
    connection.executemany("INSERT INTO letters (dated, made_at, reading) VALUES (?, ?, ?)", rows)


def current_letters(
    kept: Sequence[KeptLetter], in_force: Iterable[Import], taken: Iterable[str] = ()
) -> list[Letter]:
    """The letters that still count, each in its latest reading. A later hold report supersedes a letter.

    One whose file name is in `taken`, or is another letter's, gets a number: "hold.eml (2)".
    """
    since = max((one.dated for one in in_force if one.is_hold_report), default=date.min)
    names, letters = set(taken), []
    for letter in {one.letter.key: one.letter for one in kept if one.moment.day >= since}.values():
        name, copies = letter.source, 1
        while name in names:
            copies += 1
            name = f"{letter.source} ({copies})"
        names.add(name)
        letters.append(letter.model_copy(update={"source": name}))
    return letters
