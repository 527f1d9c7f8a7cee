"""A document on its way into a reader, and what the reader made of it."""

from collections.abc import Sequence
from typing import NamedTuple

from kit.problems import Problem
from kit.records import Payment


class Document(NamedTuple):
    name: str
    text: str  # whole, with any contact section: not to be shown or stored


class Reading(NamedTuple):
    payments: Sequence[Payment]
    problems: Sequence[Problem]
    shown: Sequence[str] = ()  # the document's lines, with private ones blank
