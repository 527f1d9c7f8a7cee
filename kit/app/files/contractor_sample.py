"""The second sample: an invented contractor's four weeks, imported one after another."""

import hashlib
import shutil
import time
import weakref
from contextlib import suppress
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from uuid import uuid4

from kit import resources
from kit.app.actions.importing import import_files
from kit.app.actions.saving import save
from kit.app.files.loading import read_sources
from kit.app.files.questions import readings_confirmed
from kit.formats.environment import make_folder, user_home
from kit.formats.pages import Progress
from kit.read.mapping import Mapping
from kit.read.options import ReadOptions
from kit.read.sources import find_sources
from kit.workspace.database import WorkspaceError
from kit.workspace.history import History
from kit.workspace.workspace import Workspace

_FIRST_WEEK = date(2026, 12, 1)
_BY = "Sample"
_COMPANY = "Marlow Ridge Builders"
_ABANDONED_SECONDS = 24 * 60 * 60

_lock = Lock()


class ContractorSample:
    """One visitor's copy of the workspace, to record in freely. It is deleted with this object."""

    def __init__(self) -> None:
        self.path = sample_folder() / f"visit-{uuid4().hex}" / "workspace.sqlite"
        weakref.finalize(self, shutil.rmtree, self.path.parent, ignore_errors=True)

    def open(self, progress: Progress) -> Path:
        try:
            make_folder(self.path.parent)
            self.path.parent.touch()  # marks it as in use
            if not self.path.exists():
                with _lock:
                    self._fill(progress)
        except OSError as error:
            raise WorkspaceError(
                f"{sample_folder()}: the sample cannot be kept here ({error.strerror}). Set HOLD_REASON_HOME "
                "to a folder that you may write to."
            ) from None
        return self.path

    def _fill(self, progress: Progress) -> None:
        """Copies the shared build of the sample, which is rebuilt if it is missing, damaged or old."""
        built = sample_folder() / f"{_version()}.sqlite"
        try:
            Workspace(built)
        except WorkspaceError:
            with TemporaryDirectory(dir=self.path.parent) as folder:
                _import_weeks(Path(folder, built.name), progress)
                Path(folder, built.name).replace(built)
        save([built.read_bytes()], self.path)
        _remove_leftovers(built)


def sample_folder() -> Path:
    return user_home() / "sample"


def _version() -> str:
    """A hash of the sample's files and of the code, which can change without a new version number."""
    code, digest = Path(resources.__file__).parent.rglob("*.py"), hashlib.sha256()
    for path in sorted([*code, *resources.CONTRACTOR_WEEKS.glob("week*/**/*.*")]):
        digest.update(path.read_bytes())
    return f"contractor-{digest.hexdigest()[:16]}"


def _remove_leftovers(built: Path) -> None:
    """Remove other versions, and the copies that an app left behind when it was killed."""
    with suppress(OSError):  # another process removed it first or, on Windows, has it open
        for other in set(built.parent.glob("contractor-*.sqlite")) - {built}:
            other.unlink()
        for copy in built.parent.glob("visit-*"):
            if time.time() - copy.stat().st_mtime > _ABANDONED_SECONDS:
                shutil.rmtree(copy, ignore_errors=True)


def _import_weeks(path: Path, progress: Progress) -> None:
    weeks = sorted(resources.CONTRACTOR_WEEKS.glob("week*"))
    for number, folder in enumerate(weeks):
        progress("Importing the sample's weeks", number, len(weeks))
        options = ReadOptions(mapping=Mapping.empty().with_settings(regime="standard", company=_COMPANY))
        intake = read_sources(find_sources([folder]), options)
        workspace = import_files(path, intake, _BY, dated=_FIRST_WEEK + timedelta(weeks=number)).workspace
        workspace.change_mapping(partial(readings_confirmed, intake.portfolio.questions))
    History(Workspace(path)).trends()  # cached in the workspace, so no visitor waits for them
