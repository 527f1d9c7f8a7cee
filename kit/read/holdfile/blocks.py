"""The Compliance Item blocks of one payment."""

from datetime import date

from kit.domain.names import with_hyphens
from kit.domain.records import ITEM_VALUES, Item
from kit.read.holdfile.outline import LabelledValues
from kit.read.holdfile.stated import HoldFile, Stated

_DATES = ("last_verified", "evidence_received")


def read_blocks(blocks: list[LabelledValues], file: HoldFile, drawn_on: date | None) -> dict[str, Item]:
    """The items by `ref_key`. If two blocks for one reference disagree, its values are unknown."""
    items: dict[str, Item] = {}
    for block in blocks:
        item = _read_block(block, file, drawn_on)
        key = item.item_ref.upper()
        first = items.setdefault(key, item)
        if first is item:
            continue
        if all(getattr(first, name) == getattr(item, name) for name in (*ITEM_VALUES, "unknown")):
            file.report(
                item.line,
                "warning",
                "repeated_item",
                f"{item.item_ref} repeats the block at line {first.line}. Remove one.",
            )
        else:
            items[key] = first.with_unknown_values()
            file.report(
                item.line,
                "error",
                "repeated_item",
                f"{item.item_ref} has another block at line {first.line} that disagrees, so all its values "
                "are unknown. Keep the right block.",
            )
    return items


def _read_block(block: LabelledValues, file: HoldFile, drawn_on: date | None) -> Item:
    reference = with_hyphens(file.lines[block.line].content)
    stated = Stated(file, block, reference)
    if drawn_on:
        stated.refuse_after(drawn_on, _DATES)
    return Item(
        item_ref=reference,
        source=file.source,
        line=block.line,
        lines=block.lines,
        unknown=stated.unknown,
        **stated.values,
    )
