"""The static export, as a teacher would host it. Import `exported_url` to use it as a fixture."""

import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import pytest

from regression_geometry.app.export.downloads import CACHE_VARIABLE
from support.servers import Server

# In the environment, so that it outlasts temporary homes. Several processes may share it.
RUNTIME_CACHE = Path(sys.prefix) / "runtime-cache"
SUBFOLDER = "courses/stat-101"


def export(folder, *options, env=None):
    command = [Path(sys.executable).with_name("regression-geometry"), "export", folder, *options]
    env = {**os.environ, CACHE_VARIABLE: str(RUNTIME_CACHE), **(env or {})}
    return subprocess.run(command, env=env, capture_output=True, text=True)


def exported_site(*options):
    """A temporary web root with a new export in its `SUBFOLDER`."""
    root = tempfile.TemporaryDirectory()
    finished = export(Path(root.name) / SUBFOLDER, *options)
    assert finished.returncode == 0, finished.stderr
    return root


_shared_site = cache(exported_site)


def exported_folder():
    """One export for each test process. Leave it unchanged."""
    return Path(_shared_site().name) / SUBFOLDER


@contextmanager
def hosted(root=None):
    """The address of an export under `python -m http.server`; by default, the shared one."""
    command = (sys.executable, "-m", "http.server", "--bind", "127.0.0.1", "{port}")
    with Server(*command, cwd=(root or _shared_site()).name) as host:
        yield f"{host.url}/{SUBFOLDER}"


@pytest.fixture(scope="session")
def exported_url():
    """Use it as `new_student(url=exported_url, exported=True)`."""
    with hosted() as url:
        yield url
