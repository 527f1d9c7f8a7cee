"""Where the shipped files are, and where the user's own are kept."""

import os
from pathlib import Path

from platformdirs import user_data_path

_PACKAGE = Path(__file__).resolve().parent

# A wheel carries these inside the package, a checkout beside it. Nothing writes here.
ROOT = _PACKAGE / "bundle" if (_PACKAGE / "bundle").is_dir() else _PACKAGE.parent
APP = ROOT / "streamlit_app.py"
DATA = ROOT / "data"
POLICY = DATA / "policy.json"
SAMPLE_CORPUS = DATA / "corpus"
RESULTS = ROOT / "results"


def is_installed(folder: Path) -> bool:
    """Whether the folder is inside the package, where nothing is written."""
    return folder.resolve().is_relative_to(_PACKAGE)


def user_home() -> Path:
    """The user's data folder, which may not exist yet."""
    from dotenv import dotenv_values

    chosen = os.environ.get("HOLD_REASON_HOME") or dotenv_values(".env").get("HOLD_REASON_HOME")
    return Path(chosen).expanduser() if chosen else user_data_path("hold-reason", appauthor=False)
