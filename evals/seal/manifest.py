"""seal.json: the SHA-256 of every document, of gold, of the policy and of the gate's rules."""

import hashlib
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ValidationError

from evals.datasets.dataset import Dataset, case_files
from evals.errors import DatasetError
from evals.label.agreement import AGREEMENT
from evals.seal.gate_rules import GATE_RULES, GateRules
from evals.seal.overlap import fingerprint, overlaps
from kit import resources

SEAL = "seal.json"
POLICY = "policy.json"
_LEFT_BY_FILE_BROWSERS = (".DS_Store", "Thumbs.db", "desktop.ini")


class Seal(BaseModel, frozen=True):
    format: Literal[1] = 1
    version: int
    replaces: str | None = None  # the `sha256` of the version before
    sha256: str = ""  # of the rest of this file, so that edits to the seal itself are detected
    files: dict[str, str]
    fingerprints: dict[str, str]

    @classmethod
    def read(cls, folder: Path) -> Self:
        path = folder / SEAL
        if not path.is_file():
            raise DatasetError(f"The dataset has no {SEAL}. Seal it with python -m evals.seal DIR, then run.")
        data = path.read_bytes()
        try:
            seal = cls.model_validate_json(data)
        except ValidationError:
            seal = None
        if seal is None or seal.to_bytes() != data:
            raise DatasetError(
                f"{SEAL} was changed, or is of a later format. Restore it, or upgrade hold-reason."
            )
        return seal

    def to_bytes(self) -> bytes:
        own = sha256(self.model_dump_json(exclude={"sha256"}).encode())
        return self.model_copy(update={"sha256": own}).model_dump_json(indent=1).encode() + b"\n"

    def changes(self, folder: Path) -> list[str]:
        """Each way in which the folder differs from what was sealed."""
        now = _hashes(folder)
        return [
            f"{name} was {'added' if name not in self.files else 'changed' if name in now else 'removed'} "
            "after sealing."
            for name in sorted(self.files.keys() | now.keys())
            if self.files.get(name) != now.get(name)
        ]


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def write_seal(folder: Path, new_version: bool = False) -> Seal:
    """Seal a dataset, with today's policy and the default rules if it has none of its own."""
    dataset = Dataset.open(folder)
    earlier = Seal.read(folder) if (folder / SEAL).exists() else None
    if earlier and not earlier.changes(folder):
        return earlier
    if earlier and not new_version:
        raise DatasetError(
            f"{folder}: {earlier.changes(folder)[0]} A seal is never rewritten: restore the file, "
            "or seal the correction with --new-version and run again."
        )
    if resources.is_installed(folder) or dataset.folder == resources.DATA:
        raise DatasetError(f"{folder}: is shipped with hold-reason. Copy the dataset, and seal the copy.")
    if shared := overlaps(dataset):
        raise DatasetError("\n".join([*shared[:10], "Nothing was sealed. Remove these overlaps first."]))
    fingerprints = {gold.id: fingerprint(dataset, gold) for gold in dataset.gold.values()}

    rules = GateRules.default_for(dataset)
    defaults = {POLICY: dataset.policy.to_json(), GATE_RULES: rules.model_dump_json(indent=2)}
    for name, text in defaults.items():
        if not (folder / name).exists():
            (folder / name).write_bytes(f"{text.rstrip()}\n".encode())
    GateRules.load(folder)  # check them now: they cannot be corrected once sealed
    seal = Seal(
        version=earlier.version + 1 if earlier else 1,
        replaces=earlier.sha256 if earlier else None,
        files=_hashes(folder),
        fingerprints=fingerprints,
    )
    (folder / SEAL).write_bytes(seal.to_bytes())
    return Seal.read(folder)


def _hashes(folder: Path) -> dict[str, str]:
    paths = [folder / name for name in ("gold.jsonl", POLICY, GATE_RULES, AGREEMENT)]
    paths += case_files(folder)
    kept = [path for path in paths if path.is_file() and path.name not in _LEFT_BY_FILE_BROWSERS]
    return dict(sorted((path.relative_to(folder).as_posix(), sha256(path.read_bytes())) for path in kept))
