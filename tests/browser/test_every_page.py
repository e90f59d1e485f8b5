"""Every lesson, on the real page."""

from pathlib import Path

import pytest

from regression_geometry.lessons import catalogue
from support.driver import SLUGS, Driver, script
from support.page_driver import KeyboardDriver, PointerDriver
from support.student import LAPTOP, PHONE

LAYOUT_FAULTS = (Path(__file__).parent / "layout_faults.js").read_text()
WAYS = {"touch": (PHONE, PointerDriver), "keyboard": (LAPTOP, KeyboardDriver)}


@pytest.mark.parametrize("slug", SLUGS)
@pytest.mark.parametrize("way", WAYS)
def test_every_step_is_tidy_and_every_task_can_be_solved(new_student, slug, way):
    device, driver = WAYS[way]
    student = new_student(device).open(slug)
    faults = []
    for index, step in enumerate(catalogue.lesson_class(slug).steps):
        if index:
            student.press("next")
        faults += [f"{step.key}: {fault}" for fault in student.page.evaluate(LAYOUT_FAULTS)]
        if step.task:
            assert not student.solved()
            script(slug).ROUTES[step.key](driver(student, slug, step.key))
            assert student.solved(), f"{step.key}: {student.readouts()}"
            faults += [f"{step.key}, solved: {f}" for f in student.page.evaluate(LAYOUT_FAULTS)]
    assert faults == []


def test_named_ticks_keep_up_with_the_step(student):
    student.page.add_init_script(
        """const pen = CanvasRenderingContext2D.prototype, { clearRect, fillText } = pen;
        pen.clearRect = function (...all) { this.canvas.words = []; clearRect.apply(this, all) };
        pen.fillText = function (...all) {
          this.canvas.words.push(all[0]);
          fillText.apply(this, all);
        };
        """
    )
    student.open("collinearity")
    for step in ("bowl", "inflate", "dummies", "square"):
        student.go(step)
        canvases = student.page.locator("canvas >> visible=true")
        painted = canvases.evaluate_all("all => all.flatMap((canvas) => canvas.words ?? [])")
        views = Driver("collinearity", step).frame["views"].values()
        expected = {text for view in views for _, text in view.get("ticks", {}).get("x", ())}
        assert expected <= set(painted)
    assert expected
