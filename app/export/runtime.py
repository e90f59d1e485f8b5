"""Python for the browser, as the files that assets/js/export/worker.js loads.

Large files are gzipped here and unpacked by the worker, so they travel compressed from any host.
Each is named after its contents, so a browser may keep it for good.
"""

import gzip
import hashlib
import io
import json
import re
import tarfile
import zipfile
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from regression_geometry import assets, geometry, lessons
from regression_geometry.app.export import ExportError
from regression_geometry.app.export.downloads import PYODIDE, WHEELS, fetch

INDEX = "runtime.json"
ALWAYS = ("numpy", "param")

_UNUSED_IN_WHEELS = re.compile(
    r"/(tests|testing|f2py|fft|include|_examples|_pyinstaller)/|/lapack_lite\."
    r"|\.(pyi|pxd|pyx|a)$|/RECORD$"
)
_UNUSED_IN_PYTHON = re.compile(
    r"(_pyrepl|unittest|multiprocessing|xmlrpc|wsgiref|sqlite3|dbm)/"
    r"|(pdb|doctest|pickletools|_pydecimal|_pydatetime|_pyio|imaplib|mailbox|smtplib|optparse)\.py"
)

Files = Mapping[str, bytes]


def runtime_files(
    libraries: Iterable[str], own_lessons: Files, report: Callable[[str], None]
) -> dict[str, bytes]:
    """The runtime, the course, the `libraries` that some pages add, and an index of them all."""
    optional = {name: _with_needs(name) for name in sorted(set(libraries) - set(ALWAYS))}
    wheels = dict.fromkeys([*ALWAYS, *(name for names in optional.values() for name in names)])
    with tarfile.open(fileobj=io.BytesIO(fetch(PYODIDE, report))) as archive:
        pyodide = {
            Path(member.name).name: file.read()
            for member in archive
            if (file := archive.extractfile(member))
        }
    parts = {
        "interpreter": pyodide["pyodide.asm.wasm"],
        "standard-library": _without(_UNUSED_IN_PYTHON.match, pyodide["python_stdlib.zip"]),
        **{
            name: _without(_UNUSED_IN_WHEELS.search, fetch(WHEELS[name], report)) for name in wheels
        },
        "course": _zipped(_course() | {f"own_lessons/{n}": c for n, c in own_lessons.items()}),
    }
    report("Packing Python for the browser…")
    # Scripts end in .js, because some hosts do not know .mjs; nor may a host unpack a .bin.
    scripts = {"loader": pyodide["pyodide.mjs"], "bindings": pyodide["pyodide.asm.mjs"]}
    with ThreadPoolExecutor() as threads:
        packed = threads.map(lambda contents: gzip.compress(contents, mtime=0), parts.values())
    files, index = {}, {}
    for name, contents in (scripts | dict(zip(parts, packed, strict=True))).items():
        digest = hashlib.sha256(contents).hexdigest()[:12]
        path = f"runtime/{name}-{digest}.{'js' if name in scripts else 'bin'}"
        files[path], index[name] = contents, {"path": path, "size": len(contents)}
    description = {
        "files": index,
        "packages": [*ALWAYS, "course"],
        "libraries": optional,
        "lock": {"info": json.loads(pyodide["pyodide-lock.json"])["info"], "packages": {}},
    }
    return files | {INDEX: json.dumps(description, indent=1).encode()}


def _with_needs(library: str) -> list[str]:
    if library not in WHEELS:
        raise ExportError(
            f"A lesson needs the library {library!r}, which an export cannot carry. "
            f"It can carry {', '.join(WHEELS)}."
        )
    return [library, *WHEELS[library].needs]


def _course() -> dict[str, bytes]:
    files = {}
    for package, pattern in ((geometry, "**/*.py"), (lessons, "**/*.*"), (assets, "data/*")):
        folder, name = Path(package.__path__[0]), package.__name__.replace(".", "/")
        for path in sorted({folder / "__init__.py", *folder.glob(pattern)}):
            if "__pycache__" not in path.parts:
                files[f"{name}/{path.relative_to(folder).as_posix()}"] = path.read_bytes()
    return files


def _without(is_unused: Callable[[str], object], zipped: bytes) -> bytes:
    with zipfile.ZipFile(io.BytesIO(zipped)) as archive:
        return _zipped({n: archive.read(n) for n in archive.namelist() if not is_unused(n)})


def _zipped(files: Files) -> bytes:
    """Stored and undated: compressing the whole is smaller, and the same files give one name."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, contents in files.items():
            archive.writestr(zipfile.ZipInfo(name), contents)
    return buffer.getvalue()
