"""Present mode, on a projector of 1280 by 720."""

import pytest

PROJECTOR = {"viewport": {"width": 1280, "height": 720}}
WIDEST_LINE = """() => Math.max(...[...document.querySelectorAll('[data-view=vector] path')]
    .map(path => Number(path.getAttribute('stroke-width'))))"""


@pytest.fixture
def instructor(new_student):
    return new_student(PROJECTOR).open("right-angle")


def key(instructor, name):
    instructor.page.keyboard.press(name)
    instructor.settle()


def step(instructor):
    return instructor.page.get_attribute("article[data-step]:not([hidden])", "data-step")


def test_a_clicker_and_single_keys_run_the_lesson(instructor):
    page, start = instructor.page, instructor.column("y")
    key(instructor, "PageDown")
    assert step(instructor) == "play"
    thin = page.evaluate(WIDEST_LINE)
    instructor.press("present")
    assert page.evaluate(WIDEST_LINE) >= 1.5 * thin
    assert page.evaluate("document.documentElement.scrollHeight") == 720

    instructor.drag("point-0", 0, -60)
    dragged = instructor.column("y")
    assert dragged != start
    visited = []
    for name in ("ArrowRight", "PageDown", "PageUp", "ArrowLeft", "PageUp"):
        key(instructor, name)
        visited.append(step(instructor))
    assert visited == ["plane", "upright", "plane", "play", "play"]
    assert instructor.column("y") == dragged
    key(instructor, "r")
    assert instructor.column("y") == start
    key(instructor, "u")
    assert instructor.column("y") == dragged
    instructor.click("[data-camera=above]")
    key(instructor, "h")
    assert instructor.text("[data-camera][aria-pressed=true]") == "Home"

    instructor.keys("point-0", "ArrowUp")
    assert step(instructor) == "play"
    assert instructor.column("y")[0] > dragged[0]
    assert "present" not in page.url + page.input_value("#link")
    instructor.reload()
    assert page.locator("html[data-present]").count() == 1
    instructor.press("present")
    assert page.evaluate(WIDEST_LINE) == thin


def test_answers_wait_to_be_revealed(instructor):
    page = instructor.page
    answers = page.locator(".explanation, .solved, .hint, .help").locator("visible=true")
    instructor.go("still")
    instructor.click("[data-choice='0']")
    instructor.press("hint")
    instructor.press("show")
    assert instructor.solved()
    page.evaluate("window.heard = []; addEventListener('reveal', e => heard.push(e.detail))")
    instructor.press("present")
    assert answers.count() == 0

    key(instructor, "a")
    assert instructor.solved()
    assert instructor.text("[data-answer]") == "Along e"
    assert "leaves the shadow" in instructor.text(".explanation[data-right=true]")
    instructor.go("balanced")
    assert answers.count() == 0
    instructor.go("still")
    key(instructor, "a")
    assert answers.count() == 0
    assert page.evaluate("heard") == [{"step": "still"}]
