"""The direction of imports: geometry, then lessons, then app."""

import ast
import subprocess
import sys

import pytest

from support.servers import ROOT

ALLOWED = {
    "geometry": {"numpy", "regression_geometry.geometry"},
    "lessons": {"numpy", "param"}
    | {f"regression_geometry.{part}" for part in ("geometry", "lessons", "assets")},
}
LAZY = {"geometry": set(), "lessons": {"chardet", "openpyxl"}}


def imported(node):
    names = [alias.name for alias in node.names]
    for name in names if isinstance(node, ast.Import) else [f"{node.module}.{n}" for n in names]:
        first, *rest = name.split(".")
        if first not in sys.stdlib_module_names:
            yield f"{first}.{rest[0]}" if first == "regression_geometry" else first


@pytest.mark.parametrize("folder", ALLOWED)
def test_a_folder_imports_only_what_it_may(folder):
    for path in (ROOT / folder).rglob("*.py"):
        tree = ast.parse(path.read_text())
        for node in ast.walk(tree):
            if isinstance(node, ast.Import | ast.ImportFrom):
                allowed = ALLOWED[folder] | (set() if node in tree.body else LAZY[folder])
                assert set(imported(node)) <= allowed, f"{path}, line {node.lineno}"


def test_help_imports_nothing_heavy():
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-c",
        "from regression_geometry.app.cli import main; main(['--help'])",
    ]
    finished = subprocess.run(command, capture_output=True, text=True, check=True)
    modules = {line.rsplit("|", 1)[-1].strip() for line in finished.stderr.splitlines()}
    assert "argparse" in modules
    assert not modules & {"panel", "bokeh", "numpy", "tornado"}
