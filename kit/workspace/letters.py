"""The letters that a workspace keeps. As with documents, an import adds to them and replaces none."""

import sqlite3
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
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


def latest_readings(kept: Sequence[KeptLetter]) -> list[Letter]:
    return list({one.letter.key: one.letter for one in kept}.values())


def reports_after(kept: Sequence[KeptLetter], imports: Iterable[Import]) -> dict[str, date]:
    """By a letter's key, the date of the first hold report after the day that it was last imported."""
    days = sorted(one.dated for one in imports if one.is_hold_report)
    places = {one.letter.key: bisect_right(days, one.moment.day) for one in kept}
    return {key: days[at] for key, at in places.items() if at < len(days)}


def named_apart(letters: Sequence[Letter], taken: Iterable[str]) -> Iterator[Letter]:
    """A letter whose file name is in `taken`, or is another letter's, gets a number: "hold.eml (2)"."""
    names = set(taken)
    for letter in letters:
        name, copies = letter.source, 1
        while name in names:
            copies += 1
            name = f"{letter.source} ({copies})"
        names.add(name)
        yield letter.model_copy(update={"source": name})
