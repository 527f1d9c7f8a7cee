"""hold-reason dashboard"""

import os
import runpy
import sys
from typing import Annotated

import typer

from kit import resources
from kit.cli import flags
from kit.errors import OptionError

# As in .streamlit/config.toml. Flags override a user's own Streamlit settings, as the app has no login.
SAFE_SERVER = (
    "--server.address=127.0.0.1",
    "--server.allowedHosts=localhost",
    "--server.allowedHosts=127.0.0.1",
    "--browser.gatherUsageStats=false",
    "--client.showSidebarNavigation=false",
)


def dashboard(
    paths: flags.Paths = None,
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, metavar="N", help="By default 8501, or the next free one.")
    ] = None,
    workspace: flags.WorkspaceFile = None,
    policy: flags.PolicyFile = None,
    regime: flags.Regime = None,
    date_order: flags.DateOrder = None,
    timezone: flags.Timezone = None,
    mapping: flags.MappingFile = None,
) -> None:
    """Open the app in a browser. It listens on this machine alone."""
    from kit.app.files.loading import read_options
    from kit.app.session.launch import Launch
    from kit.policy import Policy
    from kit.read.sources import find_sources
    from kit.workspace.workspace import Workspace, workspace_path

    # Check the paths and flags now, so that a mistake is reported here and not in the browser.
    find_sources(paths or [])
    if workspace and policy:
        raise OptionError(
            "A workspace keeps its own policy. Change it in the app, or with `import --policy`."
        )
    is_kept = workspace and workspace_path(workspace).exists()
    in_use = Workspace(workspace_path(workspace)).policy() if is_kept else Policy.load(policy)
    read_options(in_use, regime=regime, date_order=date_order, timezone=timezone, mapping=mapping)

    launch = Launch(
        paths=paths or [],
        workspace=workspace,
        policy=policy,
        regime=regime,
        date_order=date_order,
        timezone=timezone,
        mapping=mapping,
    )
    os.environ.update(launch.environment())
    sys.argv = [
        "streamlit",
        "run",
        str(resources.APP),
        *SAFE_SERVER,
        *([f"--server.port={port}"] if port else []),
    ]
    runpy.run_module("streamlit", run_name="__main__")
