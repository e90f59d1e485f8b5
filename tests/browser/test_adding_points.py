"""Points come and go by mouse, touch and keyboard."""

import pytest

from support.student import LAPTOP, PHONE


@pytest.mark.parametrize("device", [LAPTOP, PHONE], ids=["mouse", "touch"])
def test_a_tap_adds_a_point_and_a_double_tap_removes_one(new_student, device):
    student = new_student(device).open("best-line")
    page = student.page
    spot = student.centre("point-0")[0], student.centre("point-4")[1]
    (page.touchscreen.tap if student.touch else page.mouse.click)(*spot)
    student.settle()
    assert (student.column("x")[5:], student.column("y")[5:]) == ([0], [8])
    x, y = student.centre("point-1")
    if student.touch:
        page.touchscreen.tap(x, y)
        page.touchscreen.tap(x, y)
    else:
        page.mouse.dblclick(x, y)
    student.settle()
    assert student.column("x") == [0, 2, 3, 4, 0]


def test_keys_add_and_remove_points_down_to_two(new_student):
    student = new_student(LAPTOP).open("best-line")
    student.page.locator("[data-control=add] button").press("Enter")
    student.settle()
    assert len(student.column("x")) == 6
    for _ in range(5):
        student.keys("point-0", "Delete")
    assert student.column("x") == [4, 0.5]
    assert student.page.get_by_text("A line needs two points").first.is_visible()
