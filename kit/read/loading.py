"""From paths or uploads to a portfolio. One bad file never stops the rest."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from kit import resources
from kit.errors import OptionError, UnreadableError
from kit.policy import Policy
from kit.portfolio import Portfolio
from kit.problems import Problem
from kit.read.dates import DateOrder
from kit.read.duplicates import one_per_payment
from kit.read.holdfile import HoldFileReader
from kit.read.options import Progress, Reader, ReadOptions
from kit.read.reading import Document, Reading
from kit.read.sources import PathLike, Source, find_sources
from kit.text import decode


def load(
    paths: PathLike | Iterable[PathLike] | None = None,
    policy: Policy | None = None,
    *,
    regime: str | None = None,
    date_order: DateOrder | None = None,
    timezone: str | None = None,
    mapping: PathLike | None = None,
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
    mapping: PathLike | None = None,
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
    )
    return replace(options, progress=progress) if progress else options


def load_sources(sources: Sequence[Source], options: ReadOptions) -> Portfolio:
    rules = HoldFileReader(options)
    readings: dict[str, Reading] = {}
    for_model: list[Document] = []
    for done, source in enumerate(sources):
        options.progress("Reading files", done, len(sources))
        try:
            document = open_document(source)
        except UnreadableError as error:
            readings[source.name] = Reading([], [Problem(source.name, error.line, "error", str(error))])
            continue
        reading = readings[source.name] = rules.read(document)
        if _is_for_model(document, reading, options):
            for_model.append(document)
    options.progress("Reading files", len(sources), len(sources))
    if for_model:
        from kit.read.model import read_with_model

        readings.update(zip((d.name for d in for_model), read_with_model(for_model, options), strict=True))

    portfolio = Portfolio.from_records(
        [payment for reading in readings.values() for payment in reading.payments],
        options.policy,
        [problem for reading in readings.values() for problem in reading.problems],
        {name: reading.shown for name, reading in readings.items() if reading.payments},
    )
    unread = tuple(name for name, reading in readings.items() if not reading.payments)
    return one_per_payment(replace(portfolio, unread=unread))


def open_document(source: Source) -> Document:
    """A source's text, or UnreadableError."""
    return Document(source.name, decode(source.read()))


def documents_for_model(sources: Sequence[Source], options: ReadOptions) -> list[Document]:
    """The documents that `load_sources` would send to a model."""
    rules, documents = HoldFileReader(options), []
    for source in sources:
        try:
            document = open_document(source)
        except UnreadableError:
            continue
        if _is_for_model(document, rules.read(document), options):
            documents.append(document)
    return documents


def _is_for_model(document: Document, by_rules: Reading, options: ReadOptions) -> bool:
    wanted = options.reader == "model" or (options.reader == "auto" and not by_rules.payments)
    return wanted and bool(document.text.strip())


def _zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise OptionError(f'"{name}" is not a time zone. Use a name like America/Chicago.') from None
