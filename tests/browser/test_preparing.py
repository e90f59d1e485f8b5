"""Links that keep the look, embeds, figures for slides, and printed plans."""

import json
import re
import struct
from xml.etree import ElementTree

import numpy as np
import pytest

from regression_geometry.lessons import catalogue
from support.servers import ROOT

STORED = json.loads((ROOT / "tests/fixtures/teaching-v1.json").read_bytes())
SVG = "{http://www.w3.org/2000/svg}"


def shown(page):
    panels = page.locator("[data-view], [data-card]").locator("visible=true").all()
    return [p.get_attribute("data-view") or p.get_attribute("data-card") for p in panels]


def test_a_link_keeps_the_data_step_camera_and_panels(new_student):
    instructor = new_student().open("right-angle", "normal")
    instructor.drag("point-1", 0, -40)
    instructor.page.locator("[data-orbits]").press("ArrowLeft")
    instructor.click("[data-zoom='0.8']")
    instructor.press("share")
    for name in ("view:data", "card:angles", "text", "controls"):
        instructor.page.uncheck(f"[name='{name}']")
    assert instructor.page.is_disabled("[name='view:vector']")
    instructor.settle()

    student = new_student()
    student.visit(instructor.page.input_value("#link"))
    assert shown(student.page) == ["vector", "perpendicular"]
    assert not student.page.is_visible("article[data-step=normal]")
    assert student.column("y") == instructor.column("y")
    for handle in ("lift", "slide", "x"):
        assert student.centre(handle) == pytest.approx(instructor.centre(handle), abs=1)


def test_a_version_1_look_opens_and_a_damaged_one_says_so(student):
    student.visit(f"{student.base_url}/{STORED['look link']}")
    assert shown(student.page) == ["data", "vector", "perpendicular"]
    assert student.text("[data-camera][aria-pressed=true]") == "From above"
    student.visit(f"{student.base_url}/{STORED['look link'][:-12]}")
    assert "could not be read" in student.text("#message")
    assert "pythagoras" in shown(student.page)


def test_an_embedded_figure_leaves_saved_work_alone(student):
    page = student.open("right-angle", "still").page
    student.press("share")
    snippet = page.input_value("#snippet")
    student.drag("lift", 0, -30)
    saved = page.evaluate("({...localStorage})")

    page.goto(f"{student.base_url}/app?lesson=plans")
    page.evaluate("html => document.body.innerHTML = html", snippet)
    frame = page.frame_locator("iframe")
    frame.locator("html[data-engine=server]").wait_for()
    height = frame.locator("[data-readout=y-0]")
    assert height.get_attribute("data-value") == "2"
    assert not frame.locator(".lesson-name").is_visible()
    frame.locator("[data-step=still] [data-choice='0']").click()
    frame.locator("[data-handle=point-0]").press("ArrowUp")
    frame.locator("[data-readout=y-0][data-value='2.1']").wait_for(state="attached")
    assert page.evaluate("({...localStorage})") == saved


def test_figures_download_as_files_that_stand_alone(student):
    def downloaded(view, kind):
        with student.page.expect_download() as download:
            student.click(f"[data-figure-of={view}] [data-downloads={kind}]")
        assert download.value.suggested_filename == f"right-angle-play-{view}.{kind}"
        return download.value.path().read_bytes()

    student.open("right-angle").press("share")
    stage, plot = downloaded("vector", "svg"), downloaded("data", "svg")
    assert not re.search(rb"class=|var\(|currentcolor|href", stage + plot, re.IGNORECASE)
    assert "90°" in "".join(ElementTree.fromstring(stage).itertext())

    # Read against the file's own ticks, the blue line is y = 2 + x.
    root = ElementTree.fromstring(plot)
    ticks = [t for t in root.find(f"{SVG}g").iter(f"{SVG}text") if t.text[-1].isdigit()]

    def scale(letter, anchor):
        own = [tick for tick in ticks if tick.get("text-anchor") == anchor]
        values = [float(tick.text.replace("−", "-")) for tick in own]
        return np.poly1d(np.polyfit([float(tick.get(letter)) for tick in own], values, 1))

    line = next(p for p in root.iter(f"{SVG}path") if p.get("stroke") == "rgb(11, 98, 196)")
    x, y = np.array(re.findall(r"[\d.]+", line.get("d")), float).reshape(2, 2).T
    assert scale("y", "end")(y) == pytest.approx(2 + scale("x", "middle")(x), abs=0.15)

    png = downloaded("data", "png")
    assert png.startswith(b"\x89PNG")
    assert max(struct.unpack(">II", png[16:24])) == 2400


def test_every_plan_prints_on_one_page(student):
    for slug in catalogue.slugs():
        student.page.goto(f"{student.base_url}/app?lesson=plan-{slug}")
        assert not re.search(r"\{[\w-]+\}", student.text(".plan")), slug
        # Letter is the shorter, and A4 the narrower.
        for paper in ("Letter", "A4"):
            assert len(re.findall(rb"/Type /Page\b", student.page.pdf(format=paper))) == 1, slug
    student.page.goto(f"{student.base_url}/app?lesson=plan-right-angle")
    row = student.text("tbody tr:nth-child(3)")
    for words in ("min", "Drag: Your line", "Wrong: Along x", "Answer: Upright", "Task: Move"):
        assert words in row
