"""The Compliance Item blocks of one payment."""

from datetime import date

from kit.names import ref_key
from kit.read.holdfile.sections import Section
from kit.read.holdfile.stated import FileContext, Stated
from kit.records import ITEM_VALUES, Item

_DATES = ("last_verified", "evidence_received")


def read_blocks(
    blocks: list[Section], file: FileContext, drawn_on: date | None, hold_set_on: date | None
) -> dict[str, Item]:
    """The items by `ref_key`. Two blocks for one reference collapse if they agree."""
    items: dict[str, Item] = {}
    for block in blocks:
        key = ref_key(block.reference)
        item = _read_block(block, file, drawn_on, hold_set_on)
        first = items.setdefault(key, item)
        if first is item:
            continue
        if all(getattr(first, name) == getattr(item, name) for name in (*ITEM_VALUES, "unknown")):
            file.report(
                item.line, "warning", f"{item.item_ref} repeats the block at line {first.line}. Remove one."
            )
        else:
            items[key] = first.model_copy(
                update=dict.fromkeys(ITEM_VALUES) | {"unknown": frozenset(ITEM_VALUES)}
            )
            file.report(
                item.line,
                "error",
                f"{item.item_ref} has another block at line {first.line} that disagrees, so all its values "
                "are unknown. Keep the right block.",
            )
    return items


def _read_block(block: Section, file: FileContext, drawn_on: date | None, hold_set_on: date | None) -> Item:
    stated = Stated(file, block.reference)
    for name in ITEM_VALUES:
        if name in block.labels:
            stated.read(block, name)
        else:
            stated.miss(name, block.line)
    if drawn_on:
        stated.refuse_after(drawn_on, _DATES)
    checked = stated.values.get("last_verified")
    if checked and hold_set_on and (checked - hold_set_on).days > 365:
        file.report(
            stated.lines["last_verified"],
            "warning",
            f"{block.reference} was checked on {checked}, over a year after the hold. Is the year right?",
        )
    return Item(
        item_ref=_with_hyphens(block.reference),
        source=file.source,
        line=block.line,
        lines=stated.lines,
        unknown=frozenset(stated.unknown),
        **stated.values,
    )


def _with_hyphens(reference: str) -> str:
    return reference if reference.isascii() else ref_key(reference)
