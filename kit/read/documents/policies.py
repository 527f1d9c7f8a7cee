"""The insurance policies that a passage names, and the numbers of the endorsement forms that it cites."""

import re

from kit.read.documents.wording import wording

# "CG 20 37 04 13" ends with its edition, and a workers' comp form's number has a third pair of digits.
FORM_NUMBER = re.compile(
    r"(?<![A-Za-z\d])(?:(C[GAUX])[ -]?(\d\d) ?(\d\d)|(WC) ?(\d\d) ?(03) ?(\d\d))"
    r"(?=(?: ?\d\d ?\d\d)?(?![\d-]))"
)


def policies_in(text: str) -> list[str]:
    """As parts of the insurance requirement, such as "workers_comp", in the order in which they are named."""
    found = {part: re.search(rf"\b(?:{names})\b", text, re.I) for part, names in wording().policies.items()}
    return [part for _, part in sorted((match.start(), part) for part, match in found.items() if match)]


def form_number(match: re.Match[str]) -> str:
    return " ".join(filter(None, match.groups()))
