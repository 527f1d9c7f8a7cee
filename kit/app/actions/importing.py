"""Importing files into a workspace, and undoing an import."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import NamedTuple

from kit.app.actions.preview import Names, Preview, preview
from kit.app.actions.recording import person, tidy_note
from kit.app.files.intake import Intake
from kit.domain.entries import Entry
from kit.domain.formatting import count
from kit.domain.imports import Import, hold_reports
from kit.policy import Policy
from kit.read.mapping import Mapping
from kit.workspace.database import WorkspaceError
from kit.workspace.history import History
from kit.workspace.kept_standings import keep_standings
from kit.workspace.workspace import Delivery, Workspace


class Imported(NamedTuple):
    history: History
    imports: list[Import]  # empty if there was no export, or none had changed
    documents: int  # how many were new to the workspace
    letters: int = 0

    @property
    def workspace(self) -> Workspace:
        return self.history.workspace

    @property
    def payments(self) -> int | None:
        """None where no hold report was kept."""
        reports = [one.payments for one in self.imports if one.is_hold_report]
        return sum(reports) if reports else None

    @property
    def has_changes_to_show(self) -> bool:
        """Whether this imported the latest hold report, and there is an earlier one to compare it with."""
        reports = hold_reports(self.history.imports)
        return len(reports) > 1 and reports[-1].id in {one.id for one in self.imports}

    def __str__(self) -> str:
        parts = [count(self.payments, "payment")] if self.payments is not None else []
        parts += [f'the source "{one.label}"' for one in self.imports if not one.is_hold_report]
        parts += [count(self.documents, "new document")] if self.documents else []
        parts += [count(self.letters, "letter")] if self.letters else []
        if not parts:
            return "Nothing changed: these files say the same as the latest import."
        return f"Imported {' and '.join(parts)} into {self.workspace.path}."


def settings_for_import(path: Path, policy: Path | None, mapping: Path | None) -> tuple[Policy, Mapping]:
    """The policy given, or else the workspace's; and the workspace's answers with any that are given."""
    known = Workspace(path) if path.exists() else None
    chosen = known.policy() if known and not policy else Policy.load(policy)
    answers = Mapping.load(mapping)
    answers.check_against(chosen)
    return chosen, known.mapping().updated_by(answers).fitted_to(chosen) if known else answers


def import_files(
    path: Path, intake: Intake, by: str, source: Names = None, dated: date | None = None
) -> Imported:
    return keep(preview(path, intake, source, dated), by)


def keep(previewed: Preview, by: str) -> Imported:
    """Imports all that was previewed, or nothing. An unrecognised file is listed among the documents."""
    intake, options = previewed.intake, previewed.intake.options
    unchanged = previewed.known and options.policy == previewed.present.policy
    delivery = Delivery(
        exports=[(export.new, export.facts) for export in previewed.exports if export.is_changed],
        documents=intake.facts.documents,
        originals=intake.originals,
        dated=previewed.dated,
        policy=None if unchanged else options.policy,  # or it would overwrite one saved meanwhile
        answers=options.answers,
        by=person(by),
        letters=previewed.new_letters,
    )
    workspace = previewed.known or Workspace(previewed.path, create=True)
    imports, documents = workspace.add(delivery)
    with already_kept():
        history = History(workspace)
        if imports:  # a little each week, so that drawing the trends never has to read every import
            history.trends(history.report_days()[-2:])
        moments = {one.moment for one in imports}
        for moment in moments:
            keep_standings(workspace, moment)
        for moment in {one.moment for one in documents} - moments:
            keep_standings(workspace, moment, {one.document.key for one in documents})
    return Imported(history, imports, len(documents), len(delivery.letters))


@contextmanager
def already_kept() -> Iterator[None]:
    """For what follows an import's transaction, so that a failure there is not taken for the import's."""
    try:
        yield
    except (WorkspaceError, OSError) as error:
        raise WorkspaceError(f"The import was kept, but what it changed cannot be shown. {error}") from None


def undo_entries(
    imports: list[Import], import_id: int | None, *, by: str, note: str | None = None
) -> list[Entry]:
    """The entries that undo an import; by default the last one, with any that was made together with it."""
    standing = [one for one in imports if not one.undone_on]
    if import_id is None and not standing:
        raise WorkspaceError("There is no import to undo.")
    if import_id is None:
        chosen = [one for one in standing if one.imported_at == standing[-1].imported_at]
    elif not (chosen := [one for one in standing if one.id == import_id]):
        fault = "is already undone" if any(one.id == import_id for one in imports) else "does not exist"
        raise WorkspaceError(f"Import {import_id} {fault}. Check its number in the list of imports.")
    return [Entry(kind="undo", recorded_by=person(by), undoes=one.id, note=tidy_note(note)) for one in chosen]
