"""Which data a visitor is looking at. Uploads, policy edits and trial entries stay in their session."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import Literal

import streamlit as st

from kit import resources
from kit.decide.review import AsOf
from kit.errors import HoldReasonError
from kit.launch import Launch
from kit.policy import Policy
from kit.portfolio import Portfolio
from kit.read.loading import load_sources, read_options
from kit.read.mapping import Mapping
from kit.read.options import ReadOptions
from kit.read.sources import Source, find_sources
from kit.workspace.log import Log, TrialLog
from kit.workspace.overlay import with_log
from kit.workspace.workspace import Workspace, workspace_path

Kind = Literal["workspace", "uploads", "launch", "sample"]

NAMES: dict[Kind, str] = {
    "workspace": "My workspace",
    "uploads": "Uploaded files",
    "launch": "Files given at launch",
    "sample": "Sample (invented)",
}


@dataclass(frozen=True)
class Data:
    kind: Kind
    portfolio: Portfolio  # with any log laid over it
    options: ReadOptions
    sources: Sequence[Source] = ()
    log: Log | None = None

    @property
    def policy(self) -> Policy:
        """The saved policy, which no preview touches."""
        return self.options.policy

    @property
    def now(self) -> AsOf:
        return "drawn" if self.kind == "sample" else date.today()


def kinds() -> list[Kind]:
    launch = Launch.received()
    available = {
        "workspace": launch.workspace or workspace_file().exists(),
        "uploads": "uploads" in st.session_state,
        "launch": launch.paths,
        "sample": True,
    }
    return [kind for kind in NAMES if available[kind]]


def kind() -> Kind:
    """The visitor's choice; else the one that their link names; else what the launch asked for."""
    launch, available = Launch.received(), kinds()
    wishes = [st.session_state.get("data_kind"), st.query_params.get("data")]
    wishes += ["launch", "workspace" if launch.workspace else "sample"]
    choose(next(kind for wish in wishes for kind in available if kind == wish))
    return st.session_state["data_kind"]  # type: ignore[no-any-return]


def choose(kind: Kind) -> None:
    st.session_state["data_kind"] = kind


def current() -> Data:
    match kind():
        case "workspace":
            path = workspace_file()
            return _workspace_data(path, _signature(str(path)))
        case "uploads":
            uploads: Data = st.session_state["uploads"]
            return uploads
        case "launch":
            return _files("launch", Launch.received().paths, _launch_options())
        case "sample":
            data = _files("sample", [resources.SAMPLE_CORPUS], ReadOptions(_own_policy()))
            log: TrialLog = st.session_state.setdefault("trial_log", TrialLog())
            return replace(data, portfolio=with_log(data.portfolio, log.entries()), log=log)


def use_uploads(sources: Sequence[Source], options: ReadOptions, portfolio: Portfolio) -> None:
    """Make these files what the review pages show."""
    st.session_state["uploads"] = Data("uploads", portfolio, options, sources)
    choose("uploads")


def saved_policy() -> Policy:
    """The policy to read new files with: the visitor's own, else the launch's, else the workspace's."""
    if "own_policy" not in st.session_state and not Launch.received().policy and (kept := workspace_if_any()):
        return kept.policy()
    return _own_policy()


def set_policy(policy: Policy) -> None:
    """For this visitor's files. A workspace takes it with the next import."""
    st.session_state["own_policy"] = policy
    if uploads := st.session_state.get("uploads"):
        options = replace(
            uploads.options, policy=policy, regime=None, mapping=uploads.options.mapping.fitted_to(policy)
        )
        st.session_state["uploads"] = replace(
            uploads, options=options, portfolio=replace(uploads.portfolio, policy=policy)
        )


def forget_policy() -> None:
    st.session_state.pop("own_policy", None)


def saved_mapping() -> Mapping:
    """The answers to start from: the launch's, else those that the workspace remembers."""
    path, kept = Launch.received().mapping, workspace_if_any()
    mapping = Mapping.load(path) if path else kept.mapping() if kept else Mapping.empty()
    return mapping.fitted_to(saved_policy())


def _launch_options() -> ReadOptions:
    launch, policy = Launch.received(), _own_policy()
    mapping = Mapping.load(launch.mapping) if launch.mapping else Mapping.empty()
    return read_options(
        policy,
        regime=launch.regime,
        date_order=launch.date_order,
        timezone=launch.timezone,
        mapping=mapping.fitted_to(policy),
    )


def workspace_file() -> Path:
    return workspace_path(Launch.received().workspace)


def _own_policy() -> Policy:
    policy: Policy = st.session_state.get("own_policy") or Policy.load(Launch.received().policy)
    return policy


def workspace_if_any() -> Workspace | None:
    path = workspace_file()
    try:
        kept = _workspace_data(path, _signature(str(path))).log
    except HoldReasonError:
        return None  # the review pages, and any import, say what is wrong with it
    return kept if isinstance(kept, Workspace) else None


def _files(kind: Kind, paths: Sequence[Path], options: ReadOptions) -> Data:
    sources = find_sources(paths)
    edition = hash(tuple((source, _signature(str(source.content))) for source in sources))
    settings = f"{options.policy.to_json()}{options.mapping.to_json()}{options.regime}{options.date_order}"
    return Data(kind, _read(edition, settings, sources, options), options, sources)


def _signature(path: str) -> tuple[int, ...] | None:
    """Changes whenever the file's content does."""
    try:
        status = Path(path).stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


@st.cache_resource(max_entries=4, show_spinner="Reading the files…", show_time=True)
def _read(edition: int, settings: str, _sources: Sequence[Source], _options: ReadOptions) -> Portfolio:
    return load_sources(_sources, _options)


@st.cache_resource(max_entries=2, show_spinner="Opening the workspace…")
def _workspace_data(path: Path, signature: tuple[int, ...] | None) -> Data:
    if signature is None:  # it is made by the first import, not by a look
        options = ReadOptions()
        return Data("workspace", Portfolio.from_records([], options.policy), options)
    workspace = Workspace(path)
    portfolio = workspace.portfolio()
    return Data("workspace", portfolio, ReadOptions(portfolio.policy), log=workspace)
