"""What a list's cell calls a requirement: "GL", "Cond Lien Waiver Nov", "Supplier waiver - Keel Lumber"."""

import re
from functools import lru_cache
from typing import NamedTuple

from kit.domain.names import name_key
from kit.domain.requirement import Requirement
from kit.read.options import ReadOptions
from kit.read.tables.detect.headings import read_heading

# Names that every policy with such a class knows.
WAIVER, LOWER_TIER, PAYROLL, CLOSEOUT = "lien waiver", "lower_tier", "certified payroll", "closeout"

_ASIDE = re.compile(r" [-–—] |: | ?[()] ?")
_LEAD_IN = re.compile(r"(?i)[\s,:(-]*(?:\b(?:for|thru|through|period|ending|p/?e)\b[\s.:]*)*$")


class RequirementName(NamedTuple):
    text: str  # without its period
    requirement: Requirement | None = None
    period: str | None = None
    aside: str = ""  # what else it says, such as a carrier or a supplier


@lru_cache(maxsize=4096)
def name_in(cell: str, options: ReadOptions) -> RequirementName:
    known = options.requirements
    if found := known.exactly(cell):
        return RequirementName(cell, found)
    period, text = read_heading(cell, options).period, cell
    if period:
        before, _, after = cell.replace("_", " ").partition(period)
        text = f"{_LEAD_IN.sub('', before)} {after.lstrip(')')}".strip(" -–—,:")
    pieces = [piece for piece in _ASIDE.split(text) if piece.strip()]
    for piece in (text, *pieces):
        if found := _requirement(piece, options):
            aside = "" if piece == text else " ".join(other for other in pieces if other != piece)
            name = piece if known.find(piece) == found else found.key
            return RequirementName(
                name, found, period if known.is_periodic(found.item_class) else None, aside
            )
    return RequirementName(text, None, period)


def is_a(name: str | None, kind: str, options: ReadOptions) -> bool:
    """Whether the name is of the same class as `kind`, as "Uncond" is of WAIVER's."""
    found, wanted = (options.requirements.find(text) for text in (name or "", kind))
    return found is not None and wanted is not None and found.item_class == wanted.item_class


def _requirement(text: str, options: ReadOptions) -> Requirement | None:
    known, named = options.requirements, read_heading(text, options).requirements
    found = known.find(text) or (known.find(named[0]) if len(named) == 1 else known.codes.get(name_key(text)))
    return found if isinstance(found, Requirement) else None
