"""Splits facts by file for an import, and joins the imports of several sources for a review."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from kit.domain.facts import TABLES, Facts
from kit.domain.formatting import count, day
from kit.domain.grouping import per_value
from kit.domain.imports import Import
from kit.domain.masks import is_true
from kit.domain.problems import Problem
from kit.workspace.texts import Renamed

OLD_AFTER_DAYS = 14  # a source that is further behind the latest hold report gets a warning


def of_files(facts: Facts, is_wanted: Callable[[str], bool]) -> Facts:
    """What some of the files say. `is_wanted` is asked about each file or sheet by its name in the facts."""
    own = facts.without_holds_of([name for name in facts.holds["source"].unique() if not is_wanted(name)])
    frames: dict[str, Any] = {name: getattr(own, name) for name in TABLES}
    for name in ("items", "receipts", "jobs", "contacts", "notes"):
        wanted = is_true(per_value(frames[name]["source"], is_wanted, "boolean"))
        frames[name] = frames[name][wanted].reset_index(drop=True)
    for name in ("source_tables", "problems", "questions"):
        frames[name] = tuple(one for one in getattr(facts, name) if is_wanted(one.source))
    return Facts(**frames, texts={name: lines for name, lines in facts.texts.items() if is_wanted(name)})


def joined(imported: Mapping[Import, Facts]) -> Facts:
    """The imports in force as one. Where two have a file of one name, the source's name is put before it."""
    parts: list[Facts] = []
    taken: set[str] = set()
    listed_at: dict[str, datetime] = {}
    for one, facts in imported.items():
        if twice := taken & _names(facts):
            facts = _renamed(facts, {name: f"{one.label}: {name}" for name in twice})
        taken |= _names(facts)
        listed_at |= dict.fromkeys(facts.holds["source"].unique().tolist(), one.imported_at)
        parts.append(facts)
    whole = Facts.join(parts)
    too_old = [
        Problem(table.source, table.header_line, "warning", said, "old_source")
        for one, facts in zip(imported, parts, strict=True)
        if (said := age_warning(one, list(imported)))
        for table in facts.source_tables[:1]
    ]
    return replace(whole, problems=(*whole.problems, *too_old), listed_at=listed_at)


def age_warning(last: Import, in_force: Sequence[Import]) -> str | None:
    newest = max((one.dated for one in in_force if one.is_hold_report), default=last.dated)
    only_jobs = {table.kind for table in last.tables} == {"jobs"}  # that list does not change by the week
    if (behind := (newest - last.dated).days) <= OLD_AFTER_DAYS or (only_jobs and not last.is_hold_report):
        return None
    return (
        f'The source "{last.label}" is dated {day(last.dated)}, {count(behind, "day")} before the latest '
        "hold report, so it may lack what has happened since. Import a newer one."
    )


def _names(facts: Facts) -> set[str]:
    return {*facts.holds["source"].unique().tolist(), *(table.source for table in facts.source_tables)}


def _renamed(facts: Facts, names: Mapping[str, str]) -> Facts:
    def new(name: str) -> str:
        return names.get(name, name)

    changed: dict[str, Any] = {}
    for table in ("holds", "items", "receipts", "jobs", "contacts", "notes"):
        frame = getattr(facts, table)
        changed[table] = frame.assign(source=per_value(frame["source"], new, "category"))
    for kind in ("source_tables", "problems", "questions"):
        changed[kind] = tuple(replace(one, source=new(one.source)) for one in getattr(facts, kind))
    return replace(facts, **changed, texts=Renamed(facts.texts, names))
