"""What a passage says of insurance: the policies, an additional insured, and endorsement forms."""

import re
from collections.abc import Sequence

from kit.read.documents.form import Form
from kit.read.documents.values import FormValue
from kit.read.documents.wording import wording

# "CG 20 37 04 13" ends with its edition, and a workers' comp form's number has a third pair of digits.
FORM_NUMBER = re.compile(
    r"(?<![A-Za-z\d])(?:(C[GAUX])[ -]?(\d\d) ?(\d\d)|(WC) ?(\d\d) ?(03) ?(\d\d))"
    r"(?=(?:(?:0[1-9]|1[0-2]) ?\d\d(?!/))?(?!\d|-\d))"
    r"(?!\d*(?: \d\d?/\d\d?/\d{2,4}){2})"  # a policy's number stands before its two dates
)


def policies_in(text: str) -> list[str]:
    """As parts of the insurance requirement, such as "workers_comp", in the order in which they are named."""
    found = {part: re.search(rf"\b(?:{names})\b", text, re.I) for part, names in wording().policies.items()}
    return [part for _, part in sorted((match.start(), part) for part, match in found.items() if match)]


def says_additional(remarks: str) -> bool:
    """Whether the remarks make the holder an additional insured on general liability, and do so already."""
    words = wording().certificate
    for sentence in re.split(r"(?<!Inc)(?<!Co)\. ", remarks):
        policies = policies_in(sentence)
        is_elsewhere = (
            policies
            and "general_liability" not in policies
            and not re.search(r"(?i)\bexcept|\ball\b|\bCG ?\d|\bgeneral\b", sentence)
        )
        is_denied = re.search(rf"(?i)\b(?:not|no|excluded|lessor)\b|{words.not_yet}", sentence)
        if re.search(words.additional_insured, sentence, re.I) and not (is_elsewhere or is_denied):
            return True
    return False


def form_numbers(forms: Sequence[Form]) -> list[FormValue]:
    """Each once, without its edition, and spaced as "CG 20 37" is."""
    found: dict[str, FormValue] = {}
    for form in forms:
        for match in FORM_NUMBER.finditer(form.prose):
            number = " ".join(filter(None, match.groups()))
            if not _is_only_promised(form, match.start()):
                found.setdefault(number, FormValue(number, form.in_prose(*match.span()), form))
    return list(found.values())


def _is_only_promised(form: Form, at: int) -> bool:
    start, end = next((span for span in form.sentences if at < span[1]), (at, at))
    near = form.prose[max(start, at - 40) : min(end, at + 50)]
    return bool(re.search(wording().certificate.not_yet, near, re.IGNORECASE))
