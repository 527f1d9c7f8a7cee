"""One visitor of the app: which data they look at, their uploads, and their changes to the policy."""

from collections import abc
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import reduce
from pathlib import Path

from kit import resources
from kit.app.actions.importing import Imported, keep
from kit.app.actions.policy_editing import with_added
from kit.app.actions.preview import Preview, preview
from kit.app.actions.recording import TrialLog, person
from kit.app.actions.sources import proposed_sources
from kit.app.files.cache import file_data, workspace_data
from kit.app.files.contractor_sample import ContractorSample
from kit.app.files.draft import DraftImport, settings_in
from kit.app.files.intake import Intake
from kit.app.session.choices import Choices
from kit.app.session.data import Data, Kind
from kit.app.session.launch import Launch
from kit.app.session.unsaved import store_policy, stored_policy
from kit.app.session.view import View
from kit.errors import HoldReasonError, OptionError
from kit.formats.pages import Progress
from kit.policy import Policy
from kit.read.mapping import Given, Mapping
from kit.read.options import ReadOptions, silent
from kit.read.sources import uploaded_sources
from kit.workspace.workspace import Workspace, workspace_path

NAMES: dict[Kind, str] = {
    "workspace": "My workspace",
    "uploads": "Uploaded files",
    "launch": "Files given at launch",
    "sample": "Sample: hold files",
    "contractor": "Sample: a contractor",
}
_DEFAULT_ORDER: tuple[Kind, ...] = ("launch", "workspace", "sample")
_OWN: tuple[Kind, ...] = ("uploads", "launch", "workspace")

Change = Callable[[Mapping], Mapping]


@dataclass
class Visit:
    launch: Launch = field(default_factory=Launch.received)
    chosen: Kind | None = None
    _choices: dict[Kind, Choices] = field(default_factory=dict)
    _lost_uploads: bool = False
    _own_policy: Policy | None = None  # saved for this visit alone, where no workspace keeps it
    _draft: DraftImport | None = None
    _preview: tuple[object, Preview] | None = None  # the last arguments and result, as a cache
    _launch_answers: Mapping | None = None
    _contractor: ContractorSample | None = None
    _trial_log: TrialLog = field(default_factory=TrialLog)
    _with_log: tuple[Data, Data] | None = None  # the sample as it was read, and with the trial log

    @property
    def workspace_file(self) -> Path:
        return workspace_path(self.launch.workspace)

    @property
    def workspace(self) -> Workspace | None:
        try:
            return workspace_data(self.workspace_file).workspace
        except HoldReasonError:
            return None  # the review pages, and any import, say what is wrong with it

    @property
    def kinds(self) -> list[Kind]:
        available = {
            "workspace": self.launch.workspace or self.workspace_file.exists(),
            "uploads": self._draft and self._draft.sources,
            "launch": self.launch.paths,
        }
        return [kind for kind in NAMES if available.get(kind, True)]

    def kind(self) -> Kind:
        return self.chosen if self.chosen and self.chosen in self.kinds else self._default_kind

    @property
    def _default_kind(self) -> Kind:
        """The visitor's own data, whenever they have any."""
        return next(kind for kind in _DEFAULT_ORDER if kind in self.kinds)

    @property
    def choices(self) -> Choices:
        return self._choices.setdefault(self.kind(), Choices())

    def restore_from_address(self, query: abc.Mapping[str, Sequence[str]]) -> None:
        """Restores the choices that the first page's URL carries."""
        named = query.get("data", ())
        self.chosen = next((kind for kind in self.kinds if kind in named), None)
        self._lost_uploads = "uploads" in named
        self._own_policy = stored_policy(query.get("policy", ()))
        if self.chosen or not named:
            self._choices[self.kind()] = Choices.from_address(query)

    def address(self, *, names_data: bool) -> dict[str, list[str]]:
        """The URL parameters. Default data goes unnamed, so that a bookmark opens a later workspace."""
        query = self.choices.address()
        if keys := store_policy(self._own_policy):
            query["policy"] = keys
        is_named = names_data or query or self.kind() != self._default_kind
        return {"data": [self.kind()], **query} if is_named else query

    def pop_lost_uploads(self) -> bool:
        """True once, if the URL named uploads that a reload has lost."""
        lost, self._lost_uploads = self._lost_uploads, False
        return lost

    def view(self, data: Data) -> View:
        choices = self.choices
        choices.follow(data.policy)
        return View(data, choices.trial_policy(data.policy), choices.day or data.now, choices.filters)

    def data(self, progress: Progress = silent, kind: Kind | None = None) -> Data:
        match kind or self.kind():
            case "workspace":
                data = workspace_data(self.workspace_file)
                return data if data.workspace else replace(data, options=ReadOptions(self._policy_for_files))
            case "uploads":
                return self.uploads(progress)
            case "launch":
                policy = self._policy_for_files
                options = ReadOptions(policy, mapping=self._launch_mapping.fitted_to(policy))
                return file_data("launch", self.launch.paths, options, progress)
            case "contractor":
                self._contractor = self._contractor or ContractorSample()
                return workspace_data(self._contractor.open(progress), "contractor")
            case "sample":
                options = ReadOptions(self._policy_for_files)
                return self._with_trial_log(file_data("sample", [resources.SAMPLE_CORPUS], options, progress))

    def own_data(self, progress: Progress = silent) -> Data | None:
        """What Your data asks about: any uploads, or else the visitor's other data. Never a sample."""
        kinds: list[Kind] = ["uploads", self.kind(), self._default_kind]
        kind = next((kind for kind in kinds if kind in self.kinds and kind in _OWN), None)
        return (
            None
            if kind is None or (kind == "workspace" and not self.workspace)
            else self.data(progress, kind)
        )

    def answer(self, data: Data, change: Change) -> None:
        if data.kind == "launch":
            self._launch_answers = change(self._launch_mapping)
        elif data.workspace:
            data.workspace.change_mapping(change)
            if self._draft:
                self._draft.mapping = change(self._draft.mapping)
        else:
            before, self.draft.mapping = self.draft.mapping, change(self.draft.mapping)
            self._take_back_in_workspace(before.taken_back_in(self.draft.mapping))

    def _take_back_in_workspace(self, taken_back: Sequence[Given]) -> None:
        """At once, since an import only adds to the workspace's answers."""
        if taken_back and (workspace := self.workspace):
            workspace.change_mapping(lambda stored: reduce(Mapping.without, taken_back, stored))

    # Uploads

    @property
    def draft(self) -> DraftImport:
        """It starts from the answers that the command's `import` would use."""
        if self._draft is None:
            stored = self.workspace.mapping() if self.workspace else Mapping.empty()
            self._draft = DraftImport(
                self._with_flags(stored.updated_by(Mapping.load(self.launch.mapping))), stored.letters
            )
        return self._draft

    @property
    def policy_for_uploads(self) -> Policy:
        """The workspace's, where there is one, so that no import changes it."""
        return self.workspace.policy() if self.workspace else self._policy_for_files

    def uploads(self, progress: Progress = silent) -> Data:
        if self.workspace:
            self.draft.follow(self.workspace.mapping())
        return self.draft.read(self.policy_for_uploads, progress)

    def add_uploads(self, uploads: Iterable[tuple[str, bytes]]) -> list[HoldReasonError]:
        """Take in files, policies and mappings, and return what was wrong with them."""
        draft, faults = self.draft, []
        for source in uploaded_sources(uploads, draft.sources.values()):
            try:
                match settings_in(source):
                    case Policy() as policy:
                        self._take_policy(policy)
                    case Mapping() as mapping:
                        draft.mapping = draft.mapping.updated_by(mapping)
                    case None:
                        draft.add(source)
                        self.chosen = "uploads"
            except HoldReasonError as error:
                faults.append(error)
        try:  # only now, as the policy may have come in the same drop
            draft.mapping.check_against(self.policy_for_uploads)
        except HoldReasonError as error:
            faults.append(OptionError(f"{error} The answers that do not fit are left out."))
            draft.mapping = draft.mapping.fitted_to(self.policy_for_uploads)
        return faults

    def preview(
        self, intake: Intake, names: dict[str, str] | None = None, dated: date | None = None
    ) -> Preview:
        """By default each file goes to the source that its columns suggest."""
        names = names or proposed_sources(intake, self.workspace.imports() if self.workspace else [])
        asked = intake, names, dated, workspace_data(self.workspace_file)
        if self._preview is None or self._preview[0] != asked:
            self._preview = (
                asked,
                preview(self.workspace_file, self._with_workspace_settings(intake), names, dated),
            )
        return self._preview[1]

    def keep(self, previewed: Preview, by: str) -> Imported:
        """Imports the files into the workspace, and switches to it."""
        imported = keep(previewed, by)
        self._switch_to_workspace()
        return imported

    def _with_workspace_settings(self, intake: Intake) -> Intake:
        """Files given at launch were read without the workspace's policy and answers, which must be kept."""
        if not self.workspace or (self._draft and self._draft.sources and intake is self.uploads().intake):
            return intake
        policy, stored = self.workspace.policy(), self.workspace.mapping()
        mapping = stored.updated_by(intake.options.answers).fitted_to(policy)
        return replace(intake, options=ReadOptions(policy, mapping=mapping))

    def _switch_to_workspace(self) -> None:
        """After an import. The list of uploads empties, so that next week's files come alone."""
        self._draft, self._own_policy, self.chosen = None, None, "workspace"
        self._preview = None

    # The policy

    @property
    def keeps_policy_in_workspace(self) -> bool:
        return self.kind() in ("workspace", "uploads") and self.workspace is not None

    def save_policy(self, policy: Policy, by: str) -> None:
        self._keep_policy(self.kind(), policy, by)
        self.choices.edit(None)

    def add_requirement(self, data: Data, name: str, by: str) -> None:
        self._keep_policy(data.kind, with_added(data.policy, "classes", name), by)

    def _keep_policy(self, kind: Kind, policy: Policy, by: str) -> None:
        if kind in ("workspace", "uploads") and self.workspace:
            self.workspace.set_policy(policy, person(by))
        elif kind == "contractor" and self._contractor:
            Workspace(self._contractor.path).set_policy(policy, "Visitor")
        else:
            self._own_policy = policy

    def _take_policy(self, policy: Policy) -> None:
        """A policy file that was dropped in. It is only a preview where it would replace a saved one."""
        if not self.workspace:
            self._own_policy = policy
        elif policy != self.workspace.policy():
            self.chosen = "uploads" if self.draft.sources else "workspace"
            for kind in ("workspace", "uploads"):
                choices = self._choices.setdefault(kind, Choices())
                choices.follow(self.workspace.policy())
                choices.edit(policy)

    @property
    def _policy_for_files(self) -> Policy:
        return self._own_policy or Policy.load(self.launch.policy)

    @property
    def _launch_mapping(self) -> Mapping:
        return self._launch_answers or self._with_flags(Mapping.load(self.launch.mapping))

    def _with_flags(self, mapping: Mapping) -> Mapping:
        flags = self.launch.model_dump(include={"regime", "date_order", "timezone"}, exclude_none=True)
        return mapping.with_settings(**flags)

    def _with_trial_log(self, data: Data) -> Data:
        known, entries = self._with_log, tuple(self._trial_log.entries())
        if known is None or known[0] is not data or known[1].facts.entries != entries:
            known = self._with_log = data, data.with_log(self._trial_log)
        return known[1]
