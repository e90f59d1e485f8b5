"""What `export` fetches and writes, and what it leaves alone."""

import gzip
import hashlib
import io
import json
import re
import shutil
import sys
import zipfile

import pytest

from regression_geometry.app.cli import main
from regression_geometry.app.export import ExportError, course, downloads, folder, runtime
from regression_geometry.app.export.folder import RECORD, write_folder
from regression_geometry.app.pages.render import page_names
from support.exported import exported_folder
from support.servers import ROOT


def contents_of(path):
    files = (file for file in path.rglob("*") if file.is_file() and file.name != RECORD)
    return {file.relative_to(path).as_posix(): file.read_bytes() for file in files}


def archive(name):
    index = json.loads((exported_folder() / "runtime.json").read_text())
    packed = (exported_folder() / index["files"][name]["path"]).read_bytes()
    return zipfile.ZipFile(io.BytesIO(gzip.decompress(packed)))


def test_every_page_is_there_and_names_only_files_beside_it():
    pages = {page.stem: page.read_text() for page in exported_folder().glob("*.html")}
    assert sorted(pages) == sorted(page_names())
    for name, html in pages.items():
        loaded = re.findall(r'<(?:script|link|img)\b[^>]*?(?:src|href)="([^"]+)"', html)
        linked = re.findall(r'<a\b[^>]*?href="(?!https?:)([^"#]+)', html)
        assert loaded
        for address in loaded + linked:
            assert not address.startswith("/"), (name, address)
            assert (exported_folder() / address).is_file(), (name, address)


def test_the_engine_is_unchanged_and_libraries_keep_licences_but_no_tests():
    engine = "lessons/engine/engine.py"
    assert archive("course").read(f"regression_geometry/{engine}") == (ROOT / engine).read_bytes()
    names = archive("numpy").namelist()
    assert any("LICENSE" in name for name in names)
    assert not any("/tests/" in name or name.endswith(".pyi") for name in names)


def test_the_command_refuses_to_replace_a_foreign_page(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(course, "course_files", lambda *_: contents_of(exported_folder()))
    (tmp_path / "index.html").write_text("My course")
    assert main(["export", str(tmp_path)]) == 1
    assert re.search("Nothing was written.*index.html", capsys.readouterr().err)
    assert [path.name for path in tmp_path.iterdir()] == ["index.html"]
    assert main(["export", str(tmp_path / "index.html")]) == 1
    assert "is a file" in capsys.readouterr().err


def test_a_new_export_replaces_and_removes_only_its_own_files(tmp_path):
    write_folder(tmp_path, {"index.html": b"1", "old/a.js": b"1", "kept/b.js": b"1", "same": b"1"})
    (tmp_path / "kept/b.js").write_bytes(b"edited")
    (tmp_path / "notes.txt").write_bytes(b"mine")
    untouched = (tmp_path / "same").stat().st_ino
    write_folder(tmp_path, {"index.html": b"2", "same": b"1"})
    expected = {"index.html": b"2", "same": b"1", "kept/b.js": b"edited", "notes.txt": b"mine"}
    assert contents_of(tmp_path) == expected
    assert not (tmp_path / "old").exists()
    assert (tmp_path / "same").stat().st_ino == untouched


@pytest.mark.parametrize(
    "meddle",
    [
        lambda site: (site / "index.html").write_bytes(b"edited"),
        lambda site: (site / "new").write_bytes(b"a file where a folder must go"),
        lambda site: (site / "new/a.js").mkdir(parents=True),
        lambda site: (site / "new").symlink_to(site.parent),
        lambda site: (site / RECORD).write_text("{"),
        lambda site: (site / RECORD).write_text('{"version": 2, "files": {}}'),
    ],
    ids=["edited", "file", "folder", "link", "damaged record", "newer record"],
)
def test_nothing_is_written_where_something_is_in_the_way(tmp_path, meddle):
    write_folder(tmp_path / "site", {"index.html": b"1"})
    meddle(tmp_path / "site")
    before = contents_of(tmp_path)
    with pytest.raises(ExportError, match="Nothing was written"):
        write_folder(tmp_path / "site", {"first": b"2", "index.html": b"2", "new/a.js": b"2"})
    assert contents_of(tmp_path) == before


def test_the_first_record_format_is_read_and_cannot_reach_outside(tmp_path):
    (site := tmp_path / "site").mkdir()
    shutil.copy(ROOT / "tests/fixtures/export-v1.json", site / RECORD)
    for path in (site / "index.html", tmp_path / "outside.txt"):
        path.write_bytes(b"1")
    write_folder(site, {"index.html": b"2"})
    assert contents_of(tmp_path) == {"site/index.html": b"2", "outside.txt": b"1"}


def test_an_interrupted_export_can_be_run_again(tmp_path, monkeypatch):
    write_folder(tmp_path, {"a": b"1", "b": b"1"})

    def disk_fills(path, contents, write=folder._write):
        if path.name == "b":
            raise OSError("No space left on device")
        write(path, contents)

    with monkeypatch.context() as patched, pytest.raises(OSError):
        patched.setattr(folder, "_write", disk_fills)
        write_folder(tmp_path, {"a": b"2", "b": b"2"})
    write_folder(tmp_path, {"a": b"3", "b": b"3"})
    assert contents_of(tmp_path) == {"a": b"3", "b": b"3"}


@pytest.fixture
def npm(tmp_path, monkeypatch):
    """No client but a script of the test's own, and a Pyodide that is the word "sound"."""
    pin = downloads.Pin("pyodide", "1", hashlib.sha256(b"sound\n").hexdigest())
    monkeypatch.setattr(downloads, "PYODIDE", pin)
    monkeypatch.setenv(downloads.CACHE_VARIABLE, str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(sys, "executable", str(tmp_path / "python"))

    def install(script):
        (tmp_path / "npm").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "npm").chmod(0o755)

    return install


@pytest.mark.parametrize(
    ("script", "words"),
    [
        (None, "needs npm"),
        ("echo 'no route' >&2; exit 1", "needs the network.\nno route"),
        ("echo tampered > pyodide.tgz", "checksum differs"),
    ],
)
def test_a_failed_fetch_says_why_and_keeps_nothing(npm, tmp_path, script, words):
    if script:
        npm(script)
    with pytest.raises(ExportError, match=words):
        downloads.fetch(downloads.PYODIDE, print)
    assert list(tmp_path.glob("cache/*")) == []


def test_a_download_is_kept_and_fetched_again_only_if_damaged(npm, tmp_path):
    npm("echo sound > pyodide.tgz")
    said = []
    for damage, fetches in ((False, 1), (False, 1), (True, 2)):
        if damage:
            (tmp_path / "cache/pyodide-1").write_text("rot")
        assert downloads.fetch(downloads.PYODIDE, said.append) == b"sound\n"
        assert len(said) == fetches


def test_missing_pip_is_named(npm, monkeypatch):
    monkeypatch.setattr(downloads, "find_spec", lambda name: None)
    with pytest.raises(ExportError, match="needs pip"):
        downloads.fetch(downloads.WHEELS["numpy"], print)


def test_a_library_that_cannot_be_carried_is_named():
    with pytest.raises(ExportError, match="'scipy'"):
        runtime.runtime_files(["scipy"], {}, print)
