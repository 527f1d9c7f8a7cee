"""Assigning a document to the requirements that it is for."""

from collections.abc import Sequence
from typing import Any

from kit.domain.document_kinds import KINDS, NOTICE_KINDS, DocumentKind
from kit.domain.documents import Coverage, Document
from kit.domain.requirement import Requirement
from kit.errors import OptionError
from kit.link.portfolio import Received
from kit.policy import Policy
from kit.reasons.requirements import Requirements
from kit.reasons.trade_words import trade_words
from kit.views.document_values import requirement_name

_INSURANCE: DocumentKind = "certificate_of_insurance"
# The kind of document that satisfies each class of requirement.
_KIND_FOR: dict[str, DocumentKind] = {
    rules.item_class: kind for kind, rules in KINDS.items() if rules.item_class and kind != "endorsement"
}


class Assigner:
    """Knows a blank `Coverage`, with no dates, for each requirement, coverage and kind of other paperwork."""

    def __init__(self, policy: Policy, paperwork: Sequence[str] = ()) -> None:
        self._policy, self._requirements, self._paperwork = policy, Requirements.of(policy), paperwork
        blanks = [
            *(Coverage(item_class=name, part=part) for name in _KIND_FOR for part in (None, *_parts(name))),
            *(Coverage(item_class=key) for key in (*policy.classes, *paperwork)),
        ]
        self._blanks: dict[Requirement, Coverage] = {}
        for cover in blanks:
            if requirement := self._requirement(cover):
                self._blanks.setdefault(requirement, cover)

    @property
    def choices(self) -> dict[str, Coverage]:
        """The blank covers, by their labels."""
        return {self._label(requirement): cover for requirement, cover in self._blanks.items()}

    @property
    def coverages(self) -> dict[str, str]:
        """The policies that an endorsement may change: each one's part, by its label."""
        covers = self.choices.items()
        return {label: one.part for label, one in covers if one.part and _kind(one) == _INSURANCE}

    def coverage(self, name: str) -> str:
        if (part := self._blank(name).part) is None or part not in self.coverages.values():
            raise OptionError(f'"{name}" is no policy. Use one of: {", ".join(self.coverages.values())}.')
        return part

    def proposed(self, received: Received) -> dict[str, list[Coverage]]:
        """A document's covers by label. For an unassigned one, the requirement that it mentions."""
        if received.mentions in self._blanks:
            return {self._label(received.mentions): [self._blanks[received.mentions]]}
        found: dict[str, list[Coverage]] = {}
        for cover in received.document.covers:
            if requirement := self._requirement(cover):
                found.setdefault(self._label(requirement), []).append(cover)
        return found

    def with_item(self, document: Document, name: str | None, values: dict[str, Any]) -> Document:
        """On a certificate, `name` picks or adds a coverage. Any other document is reassigned to `name`."""
        covers = document.covers
        if name is None and not values:
            return document
        if name is None and len(covers) != 1:
            raise OptionError("Say which requirement or coverage those values are for, with --item.")
        meant = covers[0] if name is None else self._blank(name)
        if not any(map(meant.is_same_requirement, covers)):
            if document.kind == meant.item_class == _INSURANCE:
                covers = (*covers, meant)
            else:
                covers = (
                    _with(covers[0], {"item_class": meant.item_class, "part": meant.part})
                    if covers
                    else meant,
                )
        return with_covers(
            document, [_with(one, values) if meant.is_same_requirement(one) else one for one in covers]
        )

    def without_item(self, document: Document, name: str) -> Document:
        unwanted = self._blank(name)
        kept = [cover for cover in document.covers if not unwanted.is_same_requirement(cover)]
        if len(kept) == len(document.covers):
            raise OptionError(f'The document is not read as having "{name}", so that cannot be taken off.')
        return with_covers(document, kept)

    def _blank(self, name: str) -> Coverage:
        requirement = self._requirements.find(name) or self._requirements.closest(name, self._paperwork)
        if requirement is None or requirement not in self._blanks:
            listed = ", ".join(one.key for one in self._blanks)
            raise OptionError(
                f'"{name}" is no requirement of the policy or your files. Use one of: {listed}.'
            )
        return self._blanks[requirement]

    def _requirement(self, cover: Coverage) -> Requirement | None:
        if cover.item_class in self._paperwork and not cover.part:
            return Requirement(cover.item_class)
        return self._requirements.exactly(cover.part or cover.item_class)

    def _label(self, requirement: Requirement) -> str:
        part = requirement.part
        return requirement_name(part) if part else self._policy.class_label(requirement.item_class)


def with_covers(document: Document, covers: Sequence[Coverage]) -> Document:
    """Also sets the document's kind from the covers. With none, it is unassigned."""
    if tuple(covers) == document.covers:
        return document
    if covers and document.kind in NOTICE_KINDS:  # correcting a cancellation must not make it a certificate
        return document.model_copy(update={"covers": tuple(covers)})
    kinds = set(map(_kind, covers)) or {"other"}
    if kinds == {_INSURANCE, "endorsement"}:  # a certificate may show its endorsements
        kinds = {_INSURANCE}
    if len(kinds) > 1:
        raise OptionError("One document cannot be of two kinds. Keep the requirements of one.")
    return document.model_copy(update={"kind": kinds.pop(), "covers": tuple(covers)})


def values_of(cover: Coverage) -> tuple[str, ...]:
    """The names of the dates and limit that apply to this kind of cover."""
    return KINDS[_kind(cover)].values


def _with(cover: Coverage, values: dict[str, Any]) -> Coverage:
    return cover.model_copy(update=values)


def _kind(cover: Coverage) -> DocumentKind:
    if cover.part in trade_words()[0].classes[_INSURANCE].endorsements:
        return "endorsement"
    return _KIND_FOR.get(cover.item_class, "other")


def _parts(item_class: str) -> list[str]:
    return [
        part for own in trade_words() if item_class in own.classes for part in own.classes[item_class].parts
    ]
