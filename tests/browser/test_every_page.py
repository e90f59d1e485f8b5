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
    ticks = """() => Bokeh.documents[0].roots().flatMap((root) => root.children)
      .map((figure) => Bokeh.index.find_one(figure))
      .filter((view) => view.el.getClientRects().length)
      .flatMap((view) => [...view.axis_views[0]._major_label_views.values()])
      .map((label) => label.model.text)"""
    student.open("collinearity")
    for step in ("dummies", "square"):
        student.go(step)
        views = Driver("collinearity", step).frame["views"].values()
        expected = [text for view in views for _, text in view.get("ticks", {}).get("x", ())]
        assert expected
        assert sorted(student.page.evaluate(ticks)) == sorted(expected)
