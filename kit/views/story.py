"""A payment's history, step by step."""

from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from kit.domain.documents import Document
from kit.domain.entries import Entry
from kit.domain.imports import Import
from kit.views.case import Case
from kit.views.standings import Standing


class Sought(NamedTuple):
    reference: str
    payee: str | None = None
    project: str | None = None  # its name or number, or the subcontract
    is_retainage: bool = False  # which line is meant, where the invoice has two


class Step(NamedTuple):
    day: date
    event: Import | Document | Entry
    standing: Standing | None  # just after; None where no import in force listed it
    withdrawn: bool = False  # by a later entry


@dataclass(frozen=True)
class Story:
    latest: Case  # as it was last listed
    known_on: date
    is_listed: bool  # still, on that day
    steps: list[Step]
