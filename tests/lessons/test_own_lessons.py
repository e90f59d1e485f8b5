"""An instructor's own lessons, starting from the manual's example."""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from regression_geometry.app import own_lessons
from regression_geometry.lessons import catalogue
from regression_geometry.lessons.mistake import LessonMistake
from regression_geometry.lessons.own import load_folder
from support.driver import Driver
from support.servers import ROOT

EXAMPLE = ROOT / "docs" / "example"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(catalogue, "_added", {})
    monkeypatch.setattr(own_lessons, "_loaded", [])
    for file in EXAMPLE.glob("origin.*"):
        shutil.copy(file, tmp_path)
    return tmp_path


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


def test_the_manual_prints_the_example_and_it_is_short():
    manual = (ROOT / "docs" / "writing-lessons.md").read_text(encoding="utf-8")
    files = [file.read_text(encoding="utf-8") for file in EXAMPLE.glob("origin.*")]
    assert [text in manual for text in files] == [True, True]
    assert "".join(files).count("\n") < 80


def test_the_example_can_be_played(folder):
    load_folder(folder)
    assert catalogue.slugs()[-1] == "origin"
    page = Driver("origin", "balance")
    assert page.readouts["slope"] == pytest.approx(22 / 14)
    assert page.readouts["total"] == pytest.approx(11 - 6 * 22 / 14)
    assert not page.frame["solved"]
    page.drag("point-0", 1.2)
    assert page.readouts["total"] == pytest.approx(8.2 - 6 * 19.2 / 14)
    assert page.frame["solved"]


# The file, what is replaced and by what, the line that should be blamed, and part of the message.
MISTAKES = [
    ("py", "def line(self):", "def line(self)", "def line(self)", "SyntaxError"),
    ("py", "import numpy as np", "import numpyy as np", "numpyy", "No module named"),
    ("py", '"origin"', '"../origin"', "slug =", "needs a slug"),
    ("py", '"origin"', '"index"', "slug =", "is taken"),
    ("py", '"origin"', '"sandbox"', "slug =", "is taken"),
    ("py", '"origin"', '"plan-leverage"', "slug =", "is taken"),
    ("py", 'slug = "origin"', "pass", "class Through", "needs a slug"),
    ("py", "Vector([4, 3, 4])", "Vector([4, 3, 4e9])", "4e9", "must stay between"),
    ("py", "def draw_data", "def draw_dat", "views =", "needs a method draw_data"),
    ("py", 'Step("play", ["data"]', 'Step("play", "data"', 'Step("play"', "a list of names"),
    ("py", 'edits=["y"]', 'edits=["z"]', "edits=", "“z” is not among"),
    ("py", 'edits=["y"]', 'edit=["y"]', "Step(\n", "unexpected keyword"),
    ("py", 'edits=["y"]', 'start={"y": [1]}', '"balance"', "must hold 3 values"),
    ("py", '"x-dot-e": ', '"xe": ', "cards =", "gives no “x-dot-e”"),
    ("py", "< 0.1", "< 10", '"balance"', "solved before"),
    ("py", '{"y": [1, 2, 3]}', '{"y": [9, 2, 3]}', '"balance"', "does not meet its goal"),
    ("py", ".residuals.sum()", ".resid.sum()", "task=", "AttributeError"),
    ("py", "plot.points()", 'plot.points(); 1 / (self.step.key == "play")', "1 / (", "ZeroDiv"),
    ("py", "plot.points()", "plot.points(); 1 / int(self.y[0] == 4)", "1 / int", "ZeroDiv"),
    ("py", "return plot.drawing(", "plot.drawing(", "def draw_data", "must return a Drawing"),
    ("py", ".fitted)", '.fitted, "red")', "def draw_data", "the colour “red”"),
    ("py", "np.newaxis], self.y)", "np.newaxis], self.y[:2])", "return fit(", "ValueError"),
    ("md", "# A line", "A line", "A line", "must begin with"),
    ("md", "{#balance}", "{#balanse}", "balanse", "must end with one of"),
    ("md", "{#balance}", "{#play}", "Make them", "already has a heading"),
    ("md", "{total}", "{sum}", "{sum}", "gives no “sum”"),
    ("md", "[x]", "[ ]", "### Predict", "needs one"),
    ("md", "### Hint", "### Tip", "### Tip", "is not one of"),
    ("md", "Drag the first", "```\nDrag the first", "```", "never closed"),
    ("md", "Drag the first", "[See](lesson:levrage) the first", "levrage", "no lesson"),
    ("md", "the line.\n", "the line.\n## Code\n```r\n<<z>>\n```\n", "<<z>>", "not a parameter"),
]


@pytest.mark.parametrize(("kind", "old", "new", "blamed", "words"), MISTAKES)
def test_a_mistake_gives_its_file_and_line(folder, kind, old, new, blamed, words):
    file = folder / f"origin.{kind}"
    edit(file, old, new)
    line = file.read_text(encoding="utf-8").partition(blamed)[0].count("\n") + 1
    with pytest.raises(LessonMistake) as caught:
        load_folder(folder)
    assert str(caught.value).startswith(f"{file}, line {line}: ")
    assert words in str(caught.value)
    assert "origin" not in catalogue.slugs()


def test_missing_words_and_a_repeated_slug_are_refused(folder):
    shutil.copy(folder / "origin.py", folder / "second.py")
    with pytest.raises(LessonMistake, match=r"second\.py, line 13: the slug “origin” is taken"):
        load_folder(folder)
    edit(folder / "second.py", '"origin"', '"second"')
    with pytest.raises(LessonMistake, match=r"second\.md: the lesson's words belong here"):
        load_folder(folder)


def test_the_command_reports_a_mistake_without_a_traceback(folder):
    edit(folder / "origin.py", "plot.points()", "plot.pionts()")
    command = [Path(sys.executable).with_name("regression-geometry"), "grade", folder]
    finished = subprocess.run([*command, "--lessons", folder], capture_output=True, text=True)
    assert finished.returncode == 1
    (message,) = finished.stderr.splitlines()
    assert "origin.py, line 38: AttributeError" in message


def test_the_bundle_holds_what_lessons_need_and_nothing_else(folder):
    (folder / "data").mkdir()
    for name in ("gradebook.csv", "notes.md", "data/heights.csv", "data/.hidden"):
        (folder / name).write_text("1")
    (folder / "_shared.py").write_text("HEIGHTS = [4, 3, 4]")
    edit(folder / "origin.py", "import numpy", "from ._shared import HEIGHTS\nimport numpy")
    own_lessons.load_for_command(argparse.Namespace(lessons=folder))
    assert set(own_lessons.bundle()) == {"origin.py", "origin.md", "_shared.py", "data/heights.csv"}
