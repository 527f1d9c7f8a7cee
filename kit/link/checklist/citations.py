"""What one hold cites: the items that its reasons name or, where it gives none, all that are open."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from kit.domain.names import name_key, ref_key
from kit.domain.problems import quoted
from kit.domain.reason import EVERYTHING, Fault, Reason
from kit.domain.requirement import MAIN_COVERAGE, Requirement
from kit.link.checklist.due import Due
from kit.link.checklist.implied import ImpliedItems
from kit.link.checklist.named import named_lines
from kit.link.checklist.on_file import NeededItem
from kit.link.checklist.rows import ItemRow
from kit.link.context import Context

# Why a reason cannot be judged, by the kind of problem.
_CAUSES = {
    "no_requirement": "names no requirement that is known, so it cannot be judged.",
    "payee_not_listed": (
        "cannot be judged, since no table of requirements has this payee. Give that table too, or check the "
        "payee's name."
    ),
    "other_subcontract": (
        "is not on file for this payment, but its payee has it under a subcontract or project that could not "
        "be matched, so it cannot be judged. Give both the same subcontract."
    ),
    "other_name": (
        "is not on file by that name, but a requirement that is not recognised may be the one, so it cannot "
        "be judged."
    ),
}


@dataclass(slots=True)
class Citation:
    item: ItemRow | None
    wanted: Requirement | None = None  # may be narrower than the item: workers' comp, of plain "insurance"
    name: str | None = None  # where there is no item
    record_unknown: bool = False
    only_after: date | None = None  # it counts only after this day, when the item has expired
    in_place_of: ItemRow | None = None  # the waiver that this one serves for
    fault: Fault | None = None  # where the hold names it, and not only "compliance"


class Citer:
    """Finds the citations of one payment."""

    def __init__(self, due: Due, implied: ImpliedItems, is_itemised: bool, context: Context) -> None:
        """`is_itemised` says that a table with a row for each requirement has the payee or the payment."""
        self._due, self._implied, self._is_itemised, self._context = due, implied, is_itemised, context
        self._payment, self._on_file = due.invoice.payment, due.on_file

    def by_reference(self, reference: str, *, may_be_unread: bool) -> list[Citation]:
        key = ref_key(reference)
        found = [Citation(item) for item in self._on_file.items if item.ref == key]
        return found or [Citation(None, name=reference, record_unknown=may_be_unread)]

    def by_reason(self, reason: Reason, line: int | None) -> Iterator[Citation]:
        for name in reason.references:
            yield from self._by_name(name, line)
        for asked in reason.asks:
            fault = reason.fault_of(asked)
            for one in self._by_requirement(asked, line):
                one.fault = fault
                yield one
        if reason.everything:
            everything = [
                self._of_line(one) for one in self._due.everything if not reason.excepts(one.wanted)
            ]
            yield from everything or [self._undetermined(line, EVERYTHING, "payee_not_listed")]
        yield from (self._undetermined(line, words, "no_requirement") for words in reason.unplaced)

    def every_open_item(self) -> list[Citation]:
        return _while_open(list(map(self._of_line, self._due.everything)))

    def _of_line(self, line: NeededItem) -> Citation:
        if line.served_by:
            return Citation(line.served_by, in_place_of=line.item)
        return Citation(self._implied.for_line(self._payment, self._on_file, line), line.wanted)

    def _by_name(self, name: str, line: int | None) -> list[Citation]:
        """By the item's reference, or by a class that both tables spell alike and the policy lacks."""
        items = self._on_file.items
        found = [item for item in items if item.ref == ref_key(name)] or [
            item for item in items if name_key(item.requirement.item_class) == name_key(name)
        ]
        if found:
            return list(map(Citation, found))
        if asked := self._context.requirements.exactly(name):
            return self._by_requirement(asked, line)
        return [Citation(None, name=name) if items else self._undetermined(line, name, "payee_not_listed")]

    def _by_requirement(self, asked: Requirement, line: int | None) -> list[Citation]:
        requirements, due = self._context.requirements, self._due
        of_class = self._on_file.of_class[asked.item_class]
        if requirements.is_periodic(asked.item_class):
            if lines := named_lines(asked, due, requirements):
                return list(map(self._of_line, lines))
            wanted = asked.for_period(asked.period or due.usual_period(asked))
            undated = [item for item in of_class if item.period is None and not item.is_through]
            if exact := [
                item
                for item in undated
                if item in self._on_file.standing
                and asked in (item.requirement, Requirement(asked.item_class))
            ]:
                return list(map(Citation, exact))  # the policy has it always due
            broader = [] if requirements.is_suppliers(asked) else _as_broad(undated, asked)
            return self._not_on_file(wanted, broader, line, is_tracked=len(undated) < len(of_class))
        exact = [item for item in of_class if asked.part in (None, item.requirement.part)]
        if exact:
            is_dated = any(item.period for item in exact)
            due_items = {one.item.id for one in due.everything if one.item} if is_dated else ()
            cited = list(map(Citation, [item for item in exact if item.id in due_items] or exact))
            return cited + self._main_coverage(asked, exact, line)
        return self._not_on_file(asked, _as_broad(of_class, asked), line)

    def _main_coverage(
        self, asked: Requirement, items: Sequence[ItemRow], line: int | None
    ) -> list[Citation]:
        """Plain "insurance" needs general liability, whatever other policies are listed."""
        main = self._context.requirements.exactly(MAIN_COVERAGE)
        if (
            not main
            or asked != Requirement(main.item_class)
            or self._payment.source not in self._context.sources("holds")
        ):
            return []
        is_listed = any(item.requirement.part in (None, main.part) for item in items)
        return [] if is_listed else self._not_on_file(main, [], line, is_tracked=True)

    def _not_on_file(
        self, asked: Requirement, broader: Sequence[ItemRow], line: int | None, *, is_tracked: bool = False
    ) -> list[Citation]:
        """No item is exactly what the memo names.

        A satisfied "insurance" does not show that workers' comp is in order, so the memo becomes an item too,
        until "insurance" expires.
        """
        on_file, policy = self._on_file, self._context.policy
        found = _while_open([Citation(item, asked) for item in broader])
        if any(item.is_flagged for item in broader):
            return found
        is_tracked |= any(kind.item_class == asked.item_class for kind in on_file.for_other_invoices)
        is_paperwork = asked.item_class not in policy.classes or asked.supplier is not None
        is_owed = is_tracked or (is_paperwork and self._payment.source in self._context.sources("holds"))
        if broader or is_owed or not self._is_itemised:
            until = min(filter(None, (item.lapses_after for item in broader)), default=None)
            return [*found, Citation(self._implied.for_memo(self._payment, on_file, asked, until, line))]
        elsewhere: Collection[Requirement] = [
            *on_file.for_other_jobs,
            *(item.requirement for item in on_file.unmatched),
        ]
        if any(kind.item_class == asked.item_class for kind in elsewhere):
            return [self._undetermined(line, asked.reference, "other_subcontract", asked)]
        if not all(self._context.requirements.exactly(item.requirement.item_class) for item in on_file.items):
            return [self._undetermined(line, asked.reference, "other_name", asked)]
        return [Citation(None, asked, asked.reference)]

    def _undetermined(
        self, line: int | None, name: str, cause: str, asked: Requirement | None = None
    ) -> Citation:
        said = f"The reason {quoted(name)} {_CAUSES[cause]}"
        self._context.report(self._payment.source, line, "error", f"reason_unplaced.{cause}", said)
        return Citation(None, asked, name, record_unknown=True)


def _as_broad(items: Sequence[ItemRow], asked: Requirement) -> list[ItemRow]:
    return [item for item in items if asked.part is None or item.requirement.part in (None, asked.part)]


def _while_open(citations: Sequence[Citation]) -> list[Citation]:
    """Keeps the flagged items, and each satisfied item from the day after it expires."""
    return [
        Citation(one.item, one.wanted, only_after=one.item.lapses_after, in_place_of=one.in_place_of)
        for one in citations
        if one.item and (one.item.is_flagged or one.item.lapses_after)
    ]
