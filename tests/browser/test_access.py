"""Every page passes axe's WCAG 2.2 AA checks, and stays usable at 200% zoom."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from regression_geometry.app.pages.render import page_names
from regression_geometry.lessons import catalogue
from support.student import LAPTOP, PHONE

ZOOMED = {"viewport": {"width": 683, "height": 384}, "device_scale_factor": 2}
RULES = {"resultTypes": ["violations"], "rules": {"target-size": {"enabled": True}}}
# One plan stands for all, since they share a template.
PAGES = [name for name in page_names() if not name.startswith("plan-") or "right-angle" in name]


def violations(student):
    found = Axe().run(student.page, options=RULES).response["violations"]
    return [
        f"{violation['id']}: {node['target']} {node['failureSummary']}"
        for violation in found
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]


@pytest.mark.parametrize("name", PAGES)
def test_a_page_in_light_and_dark(student, name):
    is_lesson = name in catalogue.slugs()
    if is_lesson:
        student.open(name)
    else:
        student.page.goto(f"{student.base_url}/app?lesson={name}")
    assert violations(student) == []
    student.page.emulate_media(color_scheme="dark")
    student.page.wait_for_selector("html[data-theme=dark]")
    if is_lesson:
        steps = catalogue.lesson_class(name).steps
        task = next((step for step in steps if step.task), None)
        if task:
            student.go(task.key)
            student.click("[data-choice='0']")
            student.press("show")
    assert violations(student) == []


@pytest.mark.parametrize("device", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_the_drawers(new_student, device):
    student = new_student(device).open("right-angle")
    assert violations(student) == []
    for drawer in ("data", "code", "share"):
        student.page.evaluate(f"document.querySelector('[data-opens={drawer}]').click()")
        assert student.page.is_visible(f"#{drawer}")
        assert violations(student) == []


def test_results_are_announced_on_release_and_not_before(student):
    student.open("right-angle").hold("point-0", 0, -48)
    assert student.page.text_content("#announcement") == ""
    student.let_go()
    assert "slope 0.75" in student.page.text_content("#announcement")
    assert "(−1, 3)" in student.page.get_attribute("[data-view=data] svg", "aria-label")


def test_at_double_zoom_everything_is_reached_by_scrolling_down(new_student):
    student = new_student(ZOOMED).open("right-angle")
    assert student.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    student.drag("lift", 0, -15)
    assert student.readouts()["rss"] > 6
    student.press("next")
    assert "point on the plane" in student.text("[data-step] h2")
