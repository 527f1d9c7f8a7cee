"""The titles, labels and sentences of data/documents.json."""

from functools import cache, cached_property
from typing import Literal

from pydantic import BaseModel, ConfigDict

from kit import resources
from kit.domain.document_kinds import DocumentKind

ValueName = Literal[
    "party",
    "customer",
    "trade_name",
    "policy_number",
    "project",
    "dated",
    "amount",
    "through",
    "effective_on",
    "expires_on",
]
Phrases = tuple[str, ...]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class ValueWording(_Strict):
    """Where a value is looked for, in this order."""

    labels: Phrases = ()  # the value is beside or under one
    captions: Phrases = ()  # the value is over or before one, as with "(Company name)"
    sentences: Phrases = ()  # regular expressions, with {name}, {firm}, {date} or {money} for the value
    never_after: str = ""  # a regular expression for words that give a sentence's value another meaning


class KindWording(_Strict):
    titles: Phrases  # with none, the marks are enough
    marks: Phrases  # phrases printed on the form, which a letter about it would not use
    marks_needed: int = 2
    continued_by: Phrases  # an untitled page with one of these belongs to the document before it
    values: dict[ValueName, ValueWording]


class WaiverWording(_Strict):
    final: Phrases  # in the title
    made_conditional: str  # a regular expression for words that outrank the title
    conditional: Phrases  # in the text, where the title does not say
    unconditional: Phrases
    to_date: Phrases  # it runs through the day on which it is dated
    printed_exceptions: frozenset[str]  # the words of the exceptions that forms print
    reserves: str  # a regular expression for keeping a claim
    excepts: str  # another, which counts only with a figure after it


class EndorsementWording(_Strict):
    gives: dict[str, Phrases]  # by part: words in the title
    schedule: Phrases  # headings of the party that it is for
    for_others: str  # a regular expression, for the title of one that is for no contractor
    withheld: str  # another, for words that put off or remove an additional insured


class CertificateWording(_Strict):
    table_starts: Phrases
    table_ends: Phrases
    remarks_end: Phrases
    effective: Phrases
    expiry: Phrases
    beside_insured: Phrases
    bands: dict[str, Phrases]  # by part: what is printed at the top of its band
    first_limit_of_two_bands: Phrases  # general liability and umbrella
    last_band_ends: Phrases
    typed_coverages: dict[str, Phrases]
    limits: Phrases
    additional_insured_column: Phrases
    additional_insured: str  # a regular expression, for the description of operations
    not_yet: str  # another, for what is only promised there
    remarks_page: Phrases
    holder: Phrases
    own_form: dict[ValueName, ValueWording]  # the amount is the limit


class FormWording(_Strict):
    format: Literal[1]
    hold_phrases: Phrases  # a page with one is never a document
    request_phrases: Phrases  # a page with one needs more marks
    sentence_words: frozenset[str]  # never in a name or a title
    not_names: Phrases
    printed_words: str  # a regular expression for what forms print, and no name has
    role_words: frozenset[str]  # a name made only of these is the form's own: "the General Contractor"
    other_labels: Phrases  # not read, but never taken for a value
    policies: dict[str, str]  # by part: a regular expression for its names
    kinds: dict[DocumentKind, KindWording]
    waiver: WaiverWording
    endorsement: EndorsementWording
    certificate: CertificateWording

    @cached_property
    def labels(self) -> Phrases:
        values = [value for kind in self.kinds.values() for value in kind.values.values()]
        return (*self.other_labels, *(label for value in values for label in value.labels + value.captions))


@cache
def wording() -> FormWording:
    return FormWording.model_validate_json((resources.DATA / "documents.json").read_bytes())
