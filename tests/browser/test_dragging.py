"""The main job: each picture drives the other, during the drag."""

import numpy as np
import pytest

from support.firefox import firefox_student
from support.student import LAPTOP, PHONE

FLAGSHIPS = ["right-angle", "r-squared"]


def assert_readouts_fit_the_data(student):
    shown, x, y = student.readouts(), student.column("x"), student.column("y")
    (slope, intercept), (rss,), *_ = np.polyfit(x, y, 1, full=True)
    expected = {"n": 3, "intercept": intercept, "slope": slope, "rss": rss}
    assert {name: shown[name] for name in expected} == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("slug", FLAGSHIPS)
@pytest.mark.parametrize("device", [LAPTOP, PHONE], ids=["mouse", "touch"])
def test_each_handle_does_its_job_before_it_is_released(new_student, slug, device):
    check_each_handle(new_student(device).open(slug))


@pytest.mark.outside
def test_the_same_in_firefox(server):
    with firefox_student(server.url) as student:
        for slug in FLAGSHIPS:
            check_each_handle(student.open(slug))
            height = student.column("y")[0]
            student.keys("point-0", "ArrowUp", 3)
            assert student.column("y")[0] == pytest.approx(height + 0.3, abs=0.05)
            before = student.readouts()
            student.page.goto("about:blank")
            assert student.open(slug).readouts() == before
        assert student.problems == []


def check_each_handle(student):
    tip, before = student.centre("lift"), student.column("y")
    student.hold("point-1", -15, -25)
    assert student.column("y")[1] > before[1]
    assert student.column("x")[1] < 1
    assert student.centre("lift")[1] > tip[1] + 3, "a smaller residual lowers the arrow's tip"
    assert_readouts_fit_the_data(student)
    student.let_go()

    before, point = student.readouts(), student.centre("point-1")
    student.hold("lift", 9, -14)
    during = student.readouts()
    assert during["rss"] > before["rss"]
    for name in ("intercept", "slope"):
        assert during[name] == pytest.approx(before[name], abs=1e-12)
    assert student.centre("point-1")[1] > point[1] + 2
    assert_readouts_fit_the_data(student)
    student.let_go()

    residuals, slope = student.column("residual"), student.readouts()["slope"]
    student.hold("slide", -25, 6)
    assert student.readouts()["slope"] != pytest.approx(slope)
    assert student.column("residual") == pytest.approx(residuals, abs=1e-12)
    assert_readouts_fit_the_data(student)
    student.let_go()
    assert student.column("residual") == pytest.approx(residuals, abs=1e-12)


def test_keys_move_handles_and_a_run_of_them_is_one_undo(student):
    student.open("right-angle")
    student.keys("point-0", "ArrowUp", 3)
    assert student.column("y") == [2.3, 1, 6]
    student.keys("point-2", "Shift+ArrowLeft")
    assert student.column("x") == [-1, 1, 2]
    assert_readouts_fit_the_data(student)
    student.page.keyboard.press("Control+z")
    student.page.keyboard.press("Control+z")
    student.settle()
    assert (student.column("x"), student.column("y")) == ([-1, 1, 3], [2, 1, 6])


def test_moving_x_in_the_plane_keeps_the_fit(student):
    student.open("right-angle")
    student.hold("x", 40, 12)
    assert student.column("x") != pytest.approx([-1, 1, 3])
    assert student.column("fitted") == pytest.approx([1, 3, 5], abs=1e-12)
    student.page.keyboard.press("Escape")
    student.let_go()
    assert student.column("x") == [-1, 1, 3]


def test_the_right_angle_looks_right_after_a_drag(student):
    student.open("right-angle").drag("point-0", 30, -150)
    origin = student.page.locator("[data-view=vector] path.ink").last.bounding_box()
    foot, tip = student.centre("slide"), student.centre("lift")
    assert tip[0] == pytest.approx(foot[0], abs=0.5)
    assert origin["y"] + origin["height"] / 2 == pytest.approx(foot[1], abs=0.5)


def test_handles_sit_on_bokehs_own_marks_through_a_resize(student):
    student.open("right-angle")
    where = """() => {
      const view = Bokeh.index.find_one(Bokeh.documents[0].get_model_by_name("figure-data"));
      const { x, y } = view.model.renderers.at(-1).data_source.data;
      const { left, top } = view.el.getBoundingClientRect();
      const { x_scale, y_scale } = view.frame;
      return [left + x_scale.compute(x.at(-1)), top + y_scale.compute(y.at(-1))];
    }"""
    for size in ({"width": 1100, "height": 640}, {"width": 390, "height": 780}):
        student.page.set_viewport_size(size)
        student.settle()
        student.settle()
        assert student.centre("point-2") == pytest.approx(student.page.evaluate(where), abs=0.6)


def test_a_drag_stops_at_the_frame_and_the_axes_make_room_afterwards(student):
    student.open("right-angle")
    still = student.centre("point-0")
    student.hold("point-2", 0, -400)
    assert student.column("y")[2] == pytest.approx(8)
    assert student.centre("point-0") == still
    student.let_go()
    student.drag("point-2", 0, -30)
    assert student.column("y")[2] > 8


def test_cameras_and_an_edge_on_handle(student):
    student.open("right-angle")
    height = student.centre("slide")[1] - student.centre("lift")[1]
    student.click("[data-zoom='1.25']")
    assert student.centre("slide")[1] - student.centre("lift")[1] == pytest.approx(
        1.25 * height, abs=1
    )
    student.click("[data-camera=above]")
    assert student.centre("lift") == pytest.approx(student.centre("slide"), abs=0.5)
    student.click("[data-camera=triangle]")
    student.drag("slide", 30, 30)
    assert "Press Home" in student.text("#message")
    assert student.column("y") == [2, 1, 6]
    student.click("[data-camera=home]")
    before = student.centre("x")
    student.page.mouse.move(900, 150)
    student.page.mouse.down()
    student.page.mouse.move(980, 180)
    student.page.mouse.up()
    student.settle()
    assert student.centre("x") != pytest.approx(before, abs=5)


def test_handles_on_one_spot_are_counted_and_a_tap_cycles_them(student):
    student.open("right-angle")
    student.drag("lift", 0, student.centre("slide")[1] - student.centre("lift")[1] - 3)
    assert student.readouts()["rss"] == 0
    assert "y is in the plane" in student.text("#notice")
    assert student.page.get_attribute("[data-handle=lift]", "data-stack") == "2"
    student.page.mouse.click(*student.centre("lift"))
    student.drag("lift", -30, -10)
    assert student.readouts()["rss"] == 0
    assert student.column("y") != pytest.approx([1, 3, 5], abs=0.1)


def test_pointing_at_an_observation_lights_it_up_elsewhere(student):
    student.open("right-angle").page.hover("[data-handle=point-1]")
    student.settle()
    assert student.page.locator(".card [data-pointed]").all_inner_texts() == ["−2", "−2"]
    assert student.page.locator("[data-view=vector] text", has_text="y₂ up").is_visible()


def test_a_lesson_needs_no_bokeh_socket(student):
    sockets = []
    student.page.on("websocket", lambda socket: sockets.append(socket.url))
    student.open("r-squared", "origin").click("[data-control=intercept] input")
    student.drag("point-0", 0, -40)
    assert_readouts_fit_the_data(student)
    assert [url.rsplit("/", 1)[1] for url in sockets] == ["live"]
