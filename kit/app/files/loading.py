"""From paths or uploads to a portfolio."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from kit import resources
from kit.app.files.intake import Intake, take_in
from kit.app.files.memos import memos_for_model
from kit.errors import OptionError
from kit.formats.pages import Progress
from kit.link.portfolio import Portfolio
from kit.policy import Policy
from kit.read.intake import model_requests, open_sources
from kit.read.mapping import Mapping
from kit.read.options import Reader, ReadOptions
from kit.read.sources import PathLike, Source, find_sources
from kit.text.dates import DateOrder


def load(
    paths: PathLike | Iterable[PathLike] | None = None,
    policy: Policy | None = None,
    *,
    regime: str | None = None,
    date_order: DateOrder | None = None,
    timezone: str | None = None,
    mapping: PathLike | Mapping | None = None,
    reader: Reader = "rules",
    progress: Progress | None = None,
) -> Portfolio:
    """Read files and folders; with none, the sample corpus. What could not be read is in `.problems`."""
    options = read_options(
        policy,
        regime=regime,
        date_order=date_order,
        timezone=timezone,
        mapping=mapping,
        reader=reader,
        progress=progress,
    )
    if paths is None or isinstance(paths, str | os.PathLike):
        paths = [resources.SAMPLE_CORPUS if paths is None else paths]
    return load_sources(find_sources(paths), options)


def read_options(
    policy: Policy | None = None,
    *,
    regime: str | None = None,
    date_order: DateOrder | None = None,
    timezone: str | None = None,
    mapping: PathLike | Mapping | None = None,
    reader: Reader = "rules",
    progress: Progress | None = None,
) -> ReadOptions:
    """Check what the user typed, and turn it into options."""
    policy = policy or Policy.load()
    if date_order not in (None, "mdy", "dmy"):
        raise OptionError(f'"{date_order}" is not a date order. Use mdy or dmy.')
    if reader not in ("rules", "model", "auto"):
        raise OptionError(f'"{reader}" is not a reader. Use rules, model or auto.')
    options = ReadOptions(
        policy=policy,
        regime=policy.require_regime(regime) if regime else None,
        date_order=date_order,
        timezone=_zone(timezone) if timezone else None,
        reader=reader,
        mapping=mapping if isinstance(mapping, Mapping) else Mapping.load(mapping),
    )
    return replace(options, progress=progress) if progress else options


def load_sources(sources: Sequence[Source], options: ReadOptions) -> Portfolio:
    return read_sources(sources, options).portfolio


def read_sources(sources: Sequence[Source], options: ReadOptions) -> Intake:
    return take_in(chain.from_iterable(open_sources(sources, options)), options)


def requests_for_model(sources: Sequence[Source], options: ReadOptions) -> list[tuple[str, str]]:
    """Each file or memo that `load_sources` would send to a model, with the request."""
    from kit.read.model import preview

    files = list(chain.from_iterable(open_sources(sources, options)))
    by_rules = take_in(files, replace(options, reader="rules"))
    memos = memos_for_model(by_rules.facts, by_rules.portfolio, options)
    return [
        *model_requests(files, options),
        *((f"{asked.source}:{asked.line}", preview(memo.prompt)) for asked, memo in memos.items()),
    ]


def _zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise OptionError(f'"{name}" is not a time zone. Use a name like America/Chicago.') from None
