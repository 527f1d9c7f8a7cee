"""How a table was understood: its kind, and what each column gives. A mapping can override it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, Self

from kit.domain.facts import TableKind
from kit.domain.names import header_key, word_key
from kit.domain.records import State
from kit.read.mapping import Kind, Mapping
from kit.read.tables.fields import KIND_LABELS, PAYEE, Field, Role

# "holds_by_name" is the weaker sign: only the file's name says so.
Listing = Literal["holds", "holds_by_name", "unpaid"]

_NEEDED: dict[TableKind | None, list[Sequence[Field]]] = {
    "holds": [PAYEE],
    "items": [["item_class"], ["flag_status", "complied", "expires_on", "evidence_received"]],
    "register": [
        PAYEE,
        ["hold_set_on"],
        ["item_class"],
        ["flag_status", "complied", "expires_on"],
        ["last_verified"],
    ],
}


@dataclass(frozen=True, eq=False)
class Tracked:
    """One requirement of a tracker, for one period if it has any."""

    requirement: str  # in the header's words
    period: str | None
    columns: dict[Role, str]  # the header of each of its columns


@dataclass(frozen=True, eq=False)
class Layout:
    file: str
    source: str  # the file, and the sheet or table where it has several
    kind: TableKind | None  # None if the table was not recognised
    header_line: int  # the last, where the header has several
    headers: Sequence[str]
    columns: dict[Field, str]  # the header of the column that is read for each field
    tracked: Sequence[Tracked] = ()
    further: dict[str, Field] = field(default_factory=dict)  # by header: read with that field's own column
    possible_reasons: str | None = None  # a column that is not recognised, and may give the reasons
    listing: Listing | None = None  # what its title, tab or file's name says that its rows are
    ended: State | None = None  # they say that every row is paid, or released
    line_columns: Sequence[str] = ()  # they tell an invoice's lines apart, and are not read otherwise
    other_amounts: Sequence[str] = ()  # they may show whether an amount is a line's or the whole invoice's
    memos_are_reasons: bool = False  # their header says so, where a plain "Memo" may say anything
    aside: frozenset[str] = frozenset()  # columns that are understood, and of no use in this kind of table
    row_is_suppliers: bool = False  # the waivers on a row that names a supplier are that supplier's
    own_firm: str | None = None  # where this is the payee, the row's supplier is the real one
    given: dict[Field, str] = field(default_factory=dict)  # by the tab's name or a title, for every row
    captioned: frozenset[Field] = frozenset()  # given by captions, and not by a column
    nearest: Kind | None = None  # for a table that was not read: what it may be, or is said to be
    needs: Sequence[str] = ()  # what it lacks to be read as that, in words
    first_rows: Sequence[Sequence[str]] = field(default=(), repr=False)  # below the header, as they are

    @property
    def taken_for(self) -> str:
        if self.kind:
            return KIND_LABELS[self.kind]
        return (
            "table that is not needed"
            if self.nearest == "other"
            else "table whose columns are not recognised"
        )

    @property
    def has_payments(self) -> bool:
        return self.kind in ("holds", "register")

    @property
    def tracked_headers(self) -> list[str]:
        return list(dict.fromkeys(header for one in self.tracked for header in one.columns.values()))

    @property
    def unused(self) -> list[str]:
        used = {"", *self.columns.values(), *self.tracked_headers, *self.further}
        return [header for header in self.headers if header not in used]

    @property
    def lacking(self) -> list[Field]:
        """The important fields that neither a column nor a caption gives."""
        found = self.captioned | self.columns.keys()
        return [choices[0] for choices in _NEEDED.get(self.kind, ()) if found.isdisjoint(choices)]

    def field_of(self, header: str, mapping: Mapping) -> Field | None:
        """The field that the mapping gives this column, or else the one that was detected."""
        taken = next((one for one, name in self.columns.items() if name == header), self.further.get(header))
        return mapping.columns_for(self.headers).get(header_key(header), taken)

    def remapped(self, mapping: Mapping, header: str, field: Field | None, beside: Sequence[Self]) -> Mapping:
        """The mapping with this table's column giving that field, and the other tables as they were."""
        rivals = [name for name in self.headers if field and self.field_of(name, mapping) == field]
        changes: dict[str, Field | None] = {**dict.fromkeys(rivals), header: field}
        elsewhere = {
            word_key(name) for other in beside if other.headers != self.headers for name in other.headers
        }
        shared = any(word_key(name) in elsewhere for name in changes)
        return mapping.with_columns(
            changes, self.headers if shared or mapping.has_table(self.headers) else ()
        )
