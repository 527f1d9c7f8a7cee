"""Tells the column for a payee's suppliers from the payee's own."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import permutations
from statistics import mode

from kit.read.options import ReadOptions
from kit.read.tables.detect import content
from kit.read.tables.detect.columns import Candidate
from kit.read.tables.detect.headings import read_heading, requirement_in
from kit.read.tables.reshape.captions import Caption
from kit.read.vocabulary import words_of
from kit.text.firms import loose_key

_SUPPLIER = {"supplier", "suppliers", "vendor", "vendors"}
_OF_SUPPLIERS = re.compile(r"(?i)supplier|tier|prelim|notice|\bntos?\b|joint")
_A_TIER = re.compile(
    r"(?i)(?:(?:sub|contractor|supplier|vendor|prime|tier|lower|first|second|\d\w{0,2})\W*)+"
)


def tell_from_payee(columns: Sequence[Candidate], context: Sequence[str], options: ReadOptions) -> None:
    """A "Supplier" is the payee, unless another column is. Then it is the payee's supplier."""
    payees = [c for c in columns if c.field == "payee_name" and any(map(content.is_worded, c.cells))]
    words = _SUPPLIER if any(map(_OF_SUPPLIERS.search, context)) else {"supplier", "suppliers"}
    subs = [c for c in payees if c.is_mapped or words.isdisjoint(words_of(c.name)[:1])]
    subs = [c for c in subs if c.meaning and (c.meaning.obvious or c.name.lower() != "company")]
    subs = subs or [c for c in payees if not _says_supplier(c, options) and c.meaning and c.meaning.obvious]
    is_of_waivers = any(column.field in ("item_class", "period") for column in columns)
    for column in (c for c in columns if subs and c not in subs and not c.is_mapped):
        is_rival = column.field == "payee_name" and not words.isdisjoint(words_of(column.name)[:1])
        may_be = column.is_spare and (
            _says_supplier(column, options) or (is_of_waivers and _names_signers(column, subs[0]))
        )
        if is_rival or may_be or column.field == "supplier":
            is_taken = any(other.field == "supplier" for other in columns if other is not column)
            column.meaning = None
            if not is_taken and _has_suppliers(column, options):
                column.take_for("supplier")


def settle_if_alone(columns: Sequence[Candidate], captions: Iterable[Caption], options: ReadOptions) -> None:
    """A "Supplier" or "Claimant" with no other firm beside it is the payee, unless captions name those."""
    firms = [c for c in columns if c.field in ("payee_name", "supplier")]
    if len(firms) != 1 or (column := firms[0]).is_mapped:
        return
    is_sparse = 2 * len(column.cells) < len(column.by_row) and _says_supplier(column, options)
    if is_sparse and any("payee_name" in caption.values for caption in captions):
        column.take_for("supplier")
    elif column.field == "supplier" and all(
        _says_supplier(c, options) for c in columns if c.field == "payee_number"
    ):
        column.take_for("payee_name")


def find_own_firm(columns: Sequence[Candidate], are_payees: Callable[[content.Cells], bool]) -> str | None:
    """The office's own name, in a log that says who signed each waiver and who hired them.

    Whoever it hired is a payee, and whoever a payee hired is a supplier.
    """
    firms = [
        column
        for column in columns
        if (column.is_spare or (column.field in ("payee_name", "supplier") and not column.is_mapped))
        and content.mostly(column.cells[:9], content.is_worded)
    ]
    for hirer, signer in permutations(firms, 2):
        ours = mode(hirer.cells)
        others = [cell for cell in hirer.cells if cell != ours]
        hired = {firm for by, firm in zip(hirer.by_row, signer.by_row, strict=True) if by == ours}
        is_read = are_payees(others) if others else hirer.field == "payee_name" != signer.field
        is_ours = len(others) < len(hirer.cells) / 2 and len(hired) > 1 and not are_payees([ours])
        if is_ours and is_read and are_payees([*hired]):
            hirer.take_for("payee_name")
            signer.take_for("supplier")
            return ours
    return None


def _says_supplier(column: Candidate, options: ReadOptions) -> bool:
    return "supplier" in options.words.fields_hinted(column.name)


def _names_signers(column: Candidate, payees: Candidate) -> bool:
    """Whether it names a payee on some of that payee's rows, and another firm on others."""
    if not content.mostly(column.cells[:9], content.is_worded):
        return False
    pairs = {(loose_key(a), loose_key(b)) for a, b in set(zip(payees.by_row, column.by_row, strict=True))}
    return any(payee != signer and signer and payee and (payee, payee) in pairs for payee, signer in pairs)


def _has_suppliers(column: Candidate, options: ReadOptions) -> bool:
    stated = content.stated_in(column.cells, options)
    if read_heading(column.name, options).period or content.mostly(stated, _A_TIER.fullmatch):
        return False
    if not stated:
        return not requirement_in([column.name], options)
    is_marked = content.are_marks(stated, options) or content.are_periods(stated)
    has_names = content.mostly(stated, content.is_worded) and not is_marked
    return has_names or any(content.is_a_firm(cell.title()) for cell in stated)
