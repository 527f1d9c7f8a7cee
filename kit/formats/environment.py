"""Settings from the environment and the .env file, and the user's data folder."""

import io
import os
import stat
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path

from kit.errors import OptionError, UnreadableError
from kit.formats.text import decode


def env_file() -> dict[str, str]:
    """The settings in the working folder's .env file, which Windows PowerShell writes as UTF-16."""
    path = Path(".env")
    if not path.is_file():
        return {}
    from dotenv import dotenv_values

    try:
        text = decode(path.read_bytes())
    except (OSError, UnreadableError):
        raise OptionError(".env cannot be read. Save it as plain text in UTF-8.") from None
    settings = dotenv_values(stream=io.StringIO(text, newline=None))
    return {name: value for name, value in settings.items() if value}


def user_home() -> Path:
    """The user's data folder, which may not exist yet."""
    chosen = os.environ.get("HOLD_REASON_HOME") or env_file().get("HOLD_REASON_HOME")
    return Path(chosen).expanduser() if chosen else user_data_path("hold-reason", appauthor=False)


def make_folder(folder: Path) -> None:
    """Makes it if need be. If it is in the data folder, that becomes its owner's alone."""
    folder.mkdir(parents=True, exist_ok=True)
    home = user_home().resolve()
    if not folder.resolve().is_relative_to(home):
        return
    # HOLD_REASON_HOME may name a folder that has other uses, such as the temporary folder.
    is_general = home.stat().st_mode & stat.S_ISVTX or Path.home().resolve().is_relative_to(home)
    if not is_general:
        with suppress(OSError):  # another account's folder, or a disk without permissions
            home.chmod(0o700)
