"""The app is started with its sockets patched, and stopped before it serves. Nothing can leave."""

import json
import os
import subprocess
import sys

import pytest

from kit import resources

PROBE = """
import json, os, runpy, socket, sys

tried, opened = [], []

def refuse(*arguments, **_):
    tried.append(repr(arguments))
    raise OSError("The test allows no connection.")

socket.socket.connect = socket.socket.connect_ex = socket.socket.sendto = socket.getaddrinfo = refuse

import streamlit.cli_util, uvicorn
from streamlit.web.server.server_util import is_url_from_allowed_origins

def load_and_ask(config, load=uvicorn.Config.load):
    load(config)
    allowed = [is_url_from_allowed_origins(f"http://{host}") for host in ("localhost", "elsewhere.invalid")]
    print(json.dumps({"allowed": allowed, "tried": tried, "opened": len(opened)}), flush=True)
    os._exit(0)

uvicorn.Config.load, streamlit.cli_util.open_browser = load_and_ask, opened.append
runpy.run_module(sys.argv.pop(1), run_name="__main__")
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "headless"), [(["kit", "dashboard"], False), (["streamlit", "run", resources.APP], True)]
)
def test_another_site_is_refused_without_asking_any_outside_host(command, headless, home):
    settings = {"STREAMLIT_SERVER_HEADLESS": str(headless), "HOME": str(home)}
    ran = subprocess.run(
        [sys.executable, "-c", PROBE, *command],
        env=os.environ | settings,
        cwd=resources.ROOT,
        capture_output=True,
        text=True,
        timeout=120,
        check=True,
    )
    found = json.loads(ran.stdout.splitlines()[-1])
    assert found == {"allowed": [True, False], "tried": [], "opened": 0 if headless else 1}
