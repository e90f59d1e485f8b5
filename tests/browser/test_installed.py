"""The command works away from the checkout, installed from a wheel and from a git URL."""

import shutil
import subprocess
import sys
import sysconfig

import pytest

from support.servers import ROOT, Server

PARTS = ("app", "assets", "geometry", "lessons")


def run(*command, **options):
    finished = subprocess.run(command, capture_output=True, text=True, **options)
    assert finished.returncode == 0, finished.stderr
    return finished.stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_installed_command_serves_a_lesson(tmp_path, new_student, source):
    clone, home = tmp_path / "clone", tmp_path / "home"
    for part in PARTS:
        shutil.copytree(ROOT / part, clone / part, ignore=shutil.ignore_patterns("__pycache__"))
    shipped = {path.relative_to(clone) for path in clone.rglob("*.*")}
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, clone)
    pip = (sys.executable, "-m", "pip")
    if source == "wheel":
        run(*pip, "wheel", "--no-deps", "-w", tmp_path, clone)
        target = next(tmp_path.glob("*.whl"))
    else:
        git = ("git", "-c", "user.name=test", "-c", "user.email=test@example.org")
        for step in (["init"], ["add", "."], ["commit", "-m", "copy"]):
            run(*git, *step, cwd=clone)
        target = f"git+{clone.as_uri()}"
    run(sys.executable, "-m", "venv", "--without-pip", home)
    run(*pip, "--python", home / "bin" / "python", "install", "--no-deps", target)
    shutil.rmtree(clone)

    # The dependencies are borrowed. A path file does not bring the checkout's own install along.
    (packages,) = home.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    missing = [path for path in shipped if not (packages / "regression_geometry" / path).exists()]
    assert [path for path in missing if path.suffix != ".ts"] == []
    assert not any((packages / part).exists() for part in PARTS)
    command = (home / "bin" / "regression-geometry", "serve", "--no-browser", "--port", "{port}")
    with Server(*command, cwd=tmp_path) as server:
        student = new_student(url=server.url).open("right-angle")
        student.keys("point-0", "Shift+ArrowUp")
        assert student.readouts()["slope"] == pytest.approx(0.75)
