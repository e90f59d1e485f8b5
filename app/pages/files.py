"""The scripts and styles that pages load, served or exported."""

import hashlib
from functools import cache
from pathlib import Path

from bokeh.settings import settings

from regression_geometry import assets

_ASSETS = Path(assets.__file__).parent


@cache
def page_files() -> dict[str, Path]:
    """Each file by the address that a page uses for it."""
    own = sorted(path for path in _ASSETS.rglob("*") if path.suffix in (".js", ".css", ".svg"))
    bokeh = settings.bokehjs_path() / "js" / "bokeh.min.js"
    return {path.relative_to(_ASSETS).as_posix(): path for path in own} | {bokeh.name: bokeh}


@cache
def files_version() -> str:
    """A folder name that changes with any file, so that browsers may cache them for good."""
    digest = hashlib.sha256()
    for name, path in page_files().items():
        digest.update(name.encode() + path.read_bytes())
    return digest.hexdigest()[:12]
