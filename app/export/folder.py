"""Writing an export into a folder that may hold other people's files.

A record in the folder lists each file that an export wrote, with its checksum. Only a file that
still matches the record is ever replaced or removed.
"""

import hashlib
import json
import secrets
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from regression_geometry.app.export import ExportError

RECORD = ".regression-geometry-export.json"
VERSION = 1

Checksums = dict[str, list[str]]


def write_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write `files` in their order, then remove what is left of the export before."""
    folder = folder.resolve()
    if folder.exists() and not folder.is_dir():
        raise ExportError(f"{folder} is a file. Name a folder to export into.")
    old = _read_record(folder)
    new = {name: [_checksum(contents)] for name, contents in files.items()}
    both = {name: sorted({*old.get(name, ()), *new.get(name, ())}) for name in old | new}
    foreign = [name for name in files if not _is_free_or_ours(folder, name, both[name])]
    if foreign:
        listed = ", ".join(foreign[:5]) + (f" and {len(foreign) - 5} more" if foreign[5:] else "")
        raise ExportError(
            f"Nothing was written. In {folder}, the export would replace what it did not write, "
            f"or what has been edited since: {listed}. Move that away, or name another folder."
        )
    # Both sets are recorded first, so that an interrupted export can be run again.
    _write_record(folder, both)
    for name, contents in files.items():
        _write(folder / name, contents)
    for name in old.keys() - new.keys():
        if _is_free_or_ours(folder, name, old[name]):
            _remove(folder, name)
    _write_record(folder, new)


def _is_free_or_ours(folder: Path, name: str, checksums: list[str]) -> bool:
    path = folder / name
    if path.resolve() != path or not path.is_relative_to(folder):
        return False  # A link, or a name that leads out of the folder.
    if path.exists():
        return path.is_file() and _checksum(path.read_bytes()) in checksums
    return not any(parent.is_file() for parent in path.parents)


def _read_record(folder: Path) -> Checksums:
    path = folder / RECORD
    if not path.exists():
        return {}
    with suppress(ValueError):
        match json.loads(path.read_bytes()):
            case {"version": 1, "files": dict(files)} if all(
                isinstance(sums, list) and all(isinstance(one, str) for one in sums)
                for sums in files.values()
            ):
                return files
    raise ExportError(
        f"Nothing was written. {path} is damaged, or from a newer release. Name another folder."
    )


def _write_record(folder: Path, checksums: Checksums) -> None:
    _write(folder / RECORD, json.dumps({"version": VERSION, "files": checksums}, indent=1).encode())


def _write(path: Path, contents: bytes) -> None:
    """Whole or not at all. An unchanged file keeps its date, which web servers cache by."""
    if path.exists() and path.read_bytes() == contents:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{secrets.token_hex(8)}.partial")
    try:
        partial.write_bytes(contents)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _remove(folder: Path, name: str) -> None:
    (folder / name).unlink(missing_ok=True)
    with suppress(OSError):  # The first folder that is not empty ends it.
        for parent in Path(name).parents[:-1]:
            (folder / parent).rmdir()


def _checksum(contents: bytes) -> str:
    return hashlib.sha256(contents).hexdigest()
