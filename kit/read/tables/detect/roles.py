"""What a tracker's column says of its requirement: when it expires, when it came, or whether it is in."""

import re

from kit.domain.requirement import Requirement
from kit.read.options import ReadOptions
from kit.read.tables.detect import content
from kit.read.tables.detect.columns import Candidate
from kit.read.tables.fields import (
    HeaderWord,
    Role,
)

_ENDS = re.compile(r"(?i)\b(?:exp\w*|until|thru|through|ends?)\b")


def role_of(
    column: Candidate, requirement: Requirement | None, word: HeaderWord | None, options: ReadOptions
) -> Role | None:
    if said := options.mapping.dates_in(column.name):
        return said
    known = options.requirements
    expires = requirement is not None and known.expires(requirement)
    periodic = requirement is not None and known.is_periodic(requirement.item_class)
    has_dates = content.mostly(column.cells, content.is_date)
    has_marks = content.are_marks(column.cells, options)
    match word:
        case "ignored" | "filler":
            return None
        case "aside":
            return "value" if has_marks else None
        case "due" | "start" if has_marks and content.fits("on_hold", column.cells, options):
            return "adverse"  # yes under "W-9 Due" or "GL Issue"
        case "due":
            return "expiry" if expires else None
        case "through":
            return "through" if periodic else "expiry"
        case "date" if requirement is None:
            return "value"  # its dates show whether they are expiries
        case "date":
            lasts = requirement and expires and not known.is_endorsement(requirement)
            return "expiry" if lasts else "received"
        case "policy_number" if not has_marks:
            return "policy_number" if expires else None
        case "check" if column.cells and not has_dates:
            return "status" if has_marks else None
        case "exempt" if expires and (has_dates or _ENDS.search(column.name)):
            return "exempt_until"
        case "lacking" | "required" if has_dates:
            return "expiry" if expires else None
        case None | "value" | "policy_number":
            return None if not periodic and content.are_limits(column.cells) else "value"
    return word
