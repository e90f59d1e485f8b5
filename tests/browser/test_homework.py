"""From the assignment link to the gradebook: served, and from the static export."""

import csv
import json
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from support.exported import exported_site, hosted
from support.page_driver import PointerDriver
from support.servers import ROOT, Server

COMMAND = Path(sys.executable).with_name("regression-geometry")
OWN = ("--lessons", ROOT / "docs" / "example")
STORED = json.loads((ROOT / "tests/fixtures/teaching-v1.json").read_bytes())
SAMPLE = json.loads((ROOT / "tests/fixtures/result-v1.json").read_bytes())


@contextmanager
def site(exported):
    if exported:
        with hosted(exported_site(*OWN)) as url:
            yield url
        return
    options = ("--port", "{port}", "--num-procs", "2", "--no-browser", *OWN)
    with Server(COMMAND, "serve", *options) as server:
        yield server.url
        assert "Traceback" not in server.log


def hand_in(page, folder):
    with page.expect_download() as download:
        page.click("#hand-in button")
    path = folder / download.value.suggested_filename
    download.value.save_as(path)
    return path


@pytest.mark.parametrize(
    "exported",
    [
        pytest.param(False, id="served"),
        pytest.param(True, id="exported", marks=pytest.mark.xdist_group("export")),
    ],
)
def test_from_assignment_link_to_gradebook(new_student, tmp_path, exported):
    with site(exported) as url:
        maker = new_student(url=url).page
        maker.goto(f"{url}/{'assignment.html' if exported else 'app?lesson=assignment'}")
        maker.fill("#title", "Week <b>3</b>")
        for task in ("right-angle/upright", "right-angle/balanced"):
            maker.check(f"[data-task='{task}']")
        maker.check("[data-whole=origin]")
        link = maker.input_value("#link")

        student = new_student(url=url, exported=exported)
        page = student.page
        page.goto(link)
        assert student.text("h1") == "Week <b>3</b>"
        page.click("#tasks a >> nth=0")
        student.wait_for_engine()
        assert not page.is_visible("[data-step=upright] [data-action=show]")
        student.click("[data-step=upright] [data-choice='0']")
        student.click("[data-step=upright] [data-choice='1']")
        PointerDriver(student, "right-angle", "upright").drag("own", 2, 1)
        page.fill("[data-step=upright] textarea", "=It stands upright, at 90°.")
        student.click(".homework a")
        student.click("[data-step=balanced] [data-choice='1']")
        student.keys("own", "ArrowUp")

        with page.expect_navigation():
            page.click("[data-step=balanced] .homework a")
        student.wait_for_engine()
        assert student.text(".homework .place") == "3 of 3"
        student.keys("point-0", "Shift+ArrowDown", 3)
        student.keys("point-0", "ArrowUp", 2)
        assert student.solved()
        page.click("[data-step=balance] .homework a")
        page.fill("#name", "Zoë O'Example")
        assert student.text("#tasks .ticks") == "✓ predicted ✓ solved ✓ explained"
        file = hand_in(page, tmp_path)
        page.goto("about:blank")

    result = json.loads(file.read_bytes())
    assert result.keys() == SAMPLE.keys()
    assert result["answers"][1]["state"]["candidate"] != [-1, 1.5]
    subprocess.run([COMMAND, "grade", tmp_path, "--assignment", link, *OWN], check=True)
    with (tmp_path / "gradebook.csv").open(encoding="utf-8-sig", newline="") as stream:
        (row,) = csv.DictReader(stream)
    assert list(row.values())[:17] == [
        *("Zoë O'Example", "2", "3", "1", "1"),
        *("1", "Along x", "0", "'=It stands upright, at 90°."),
        *("0", "Not always", "1", ""),
        *("1", "", "", ""),
    ]


def test_version_1_links_and_answers_still_open(student, tmp_path):
    page, link = student.page, f"{student.base_url}/{STORED['assignment link']}"
    page.goto(link[:-20])
    assert "damaged or incomplete" in student.text("#problem")
    for name, record in STORED["localStorage"].items():
        page.evaluate("([name, text]) => localStorage[name] = text", [name, json.dumps(record)])
    page.goto(f"{student.base_url}/app?lesson=assignment")
    assert page.input_value("#link") == link
    page.goto(link)
    result = json.loads(hand_in(page, tmp_path).read_bytes())
    assert (result["name"], result["assignment"]) == (SAMPLE["name"], SAMPLE["assignment"])
    assert result["answers"][0]["sentence"] == "It stands upright."
    assert result["answers"][1]["state"] == SAMPLE["answers"][1]["state"]

    student.open("right-angle", "still")
    assert student.text(".homework .place") == "3 of 3"
    page.click("#homework-list")
    page.wait_for_selector("#assignment:not([hidden])")
    page.click("#put-away")
    student.open("right-angle")
    assert page.locator(".homework").count() == 0
