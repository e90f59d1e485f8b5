"""Every lesson, on the real page."""

from pathlib import Path

import pytest

from regression_geometry.lessons import catalogue
from support.driver import SLUGS, script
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
