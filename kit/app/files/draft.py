"""The files that a visitor has uploaded, and their answers, before they are imported."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import chain

from kit.app.files.intake import take_in
from kit.app.session.data import Data
from kit.domain.letters import LetterReading
from kit.formats.pages import Progress
from kit.policy import Policy
from kit.read.intake import Arrival, open_sources
from kit.read.mapping import Mapping
from kit.read.options import ReadOptions
from kit.read.sources import Source

_COPY = re.compile(r" \(\d+\)(?=(?:\.\w+)?$)")


@dataclass
class DraftImport:
    mapping: Mapping
    letters_kept: dict[str, LetterReading] = field(default_factory=dict)  # as the workspace last had them
    sources: dict[str, Source] = field(default_factory=dict)
    _opened: dict[str, list[Arrival]] = field(default_factory=dict)
    _read: Data | None = None

    def add(self, source: Source) -> None:
        self.sources[source.name], self._read = source, None

    @property
    def namesakes(self) -> list[str]:
        """The files that were numbered, since another of their name is here."""
        return [
            name for name in self.sources if (first := _COPY.sub("", name)) != name and first in self.sources
        ]

    def follow(self, stored: Mapping) -> None:
        """Takes over the readings of letters that the workspace has gained, so none is written over."""
        newer = {key: one for key, one in stored.letters.items() if self.letters_kept.get(key) != one}
        self.mapping, self.letters_kept = self.mapping.with_letters(newer), stored.letters

    def remove(self, names: Iterable[str]) -> None:
        for name in list(names):
            self.sources.pop(name, None)
            self._opened.pop(name, None)
        self._read = None

    def read(self, policy: Policy, progress: Progress) -> Data:
        """Each file is opened once, and read again only when a file, an answer or the policy has changed."""
        mapping = self.mapping.fitted_to(policy)
        if self._read is None or (self._read.policy, self._read.options.mapping) != (policy, mapping):
            options = ReadOptions(policy, mapping=mapping)
            new = [source for name, source in self.sources.items() if name not in self._opened]
            opened = open_sources(new, replace(options, progress=progress))
            for source, arrivals in zip(new, opened, strict=True):
                self._opened[source.name] = arrivals
            intake = take_in(chain.from_iterable(map(self._opened.__getitem__, self.sources)), options)
            self._read = Data.of_files("uploads", list(self.sources.values()), intake)
        return self._read


def settings_in(source: Source) -> Policy | Mapping | None:
    """A .json file is a policy if it has classes, and otherwise a mapping. Any other file is neither."""
    if not source.name.lower().endswith(".json"):
        return None
    data = source.read()
    is_policy = b'"classes"' in data.replace(b"\0", b"")  # UTF-16 has a zero beside each letter
    return (Policy if is_policy else Mapping).from_bytes(data, source.name)
