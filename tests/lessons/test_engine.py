"""The engine and its conversation, on the flagship lesson."""

import json

import pytest

from regression_geometry.lessons.course.right_angle import RightAngle
from regression_geometry.lessons.engine.conversation import LONGEST_MESSAGE, Conversation, to_json
from regression_geometry.lessons.engine.work import entered, solves
from support.driver import Driver


def ask(conversation, message):
    conversation.receive(message if isinstance(message, str) else json.dumps(message))
    return json.loads(conversation.reply())


def merged(target, patch):
    result = dict(target)
    for key, value in patch.items():
        if value is None:
            del result[key]
        elif isinstance(value, dict) and isinstance(target.get(key), dict):
            result[key] = merged(target[key], value)
        else:
            result[key] = value
    return result


@pytest.fixture
def conversation():
    opened = Conversation()
    opened.first = ask(opened, {"do": "open", "lesson": "right-angle"})["whole"]
    return opened


def work(**values):
    return {"version": 1, "lesson": "right-angle", "step": "play", "states": {"free": values}}


def test_patches_add_up_to_the_frame(conversation):
    frame = conversation.first
    for action in [
        {"do": "move", "handle": "lift", "to": [5, 3, 0]},
        {"do": "drop", "handle": "lift", "to": [5, 3, 0]},
        {"do": "step", "to": "upright"},
        {"do": "show"},
        {"do": "step", "to": "pencil"},
    ]:
        frame = merged(frame, ask(conversation, action)["patch"])
        assert frame == json.loads(to_json(conversation.engine.frame))


def test_stale_moves_are_dropped_and_a_release_never_is(conversation):
    for number, verb in enumerate(["move", "move", "move", "drop", "move", "drop"]):
        message = {"do": verb, "handle": "point-0", "to": [0, number], "id": number}
        conversation.receive(json.dumps(message))
    assert [json.loads(conversation.reply())["id"] for _ in range(4)] == [2, 3, 4, 5]
    assert not conversation.waiting


@pytest.mark.parametrize(
    "message",
    [
        "",
        "{",
        "[]",
        "[" * 100_000,
        " " * (LONGEST_MESSAGE + 1),
        '{"do": "move", "handle": "lift", "to": [NaN, 0, 0]}',
        {"do": "fly"},
        {"do": "move", "handle": "point-9", "to": [0, 0]},
        {"do": "drop", "handle": "lift", "to": [0, 0]},
        {"do": "drop", "handle": "lift", "to": [0, 0, 1e50]},
        {"do": "set", "name": "name", "value": "x"},
        {"do": "set", "name": "squares", "value": "yes"},
        {"do": "set", "name": "y", "value": [1, 2]},
        {"do": "set", "name": "y", "value": [1, 2, 10**400]},
        {"do": "type", "name": "y", "row": -1, "text": "1"},
        {"do": "type", "name": "fitted", "row": 0, "text": "1"},
        {"do": "step", "to": ["play"]},
        {"do": "show"},
        {"do": "open", "lesson": "../app"},
        {"do": "open", "lesson": "right-angle", "work": work(y=[1, 2, "3"])},
        {"do": "open", "lesson": "right-angle", "work": work() | {"version": 2}},
        {"do": "open", "lesson": "r-squared", "work": work()},
    ],
    ids=lambda message: str(message)[:60],
)
def test_bad_messages_get_a_plain_error_and_change_nothing(conversation, message, caplog):
    before = ask(conversation, {"do": "nudge", "handle": "point-0", "by": [0, 3]})["work"]
    readouts = conversation.engine.frame["readouts"]
    reply = ask(conversation, message)
    assert reply["error"].endswith(".")
    assert conversation.engine.work.to_json() == before
    assert conversation.engine.frame["readouts"] == readouts
    assert not caplog.records


def test_a_fault_in_a_lesson_is_logged_and_not_shown(conversation, monkeypatch, caplog):
    monkeypatch.setattr(RightAngle, "notice", lambda lesson: "" if lesson.y[0] == 2 else 1 / 0)
    reply = ask(conversation, {"do": "nudge", "handle": "point-0", "by": [0, 1]})
    assert "Your work is as it was" in reply["error"]
    assert conversation.engine.lesson.y.tolist() == [2, 1, 6]
    assert "ZeroDivisionError" in caplog.text


def test_a_task_is_not_solved_by_changing_what_it_locks():
    step = RightAngle.find_step("upright")
    assert solves(entered(RightAngle, step, {"candidate": [2, 1]}))
    cheat = entered(RightAngle, step, {"y": [-1.5, -1.5, 4.5]})
    assert step.task.goal(cheat)
    assert not solves(cheat)


def test_snapping_on_release_only():
    page = Driver("right-angle")
    page.hold("point-1", 1.03, 2.437)
    assert (page.lesson.x[1], page.lesson.y[1]) == (1.03, 2.437)
    page.drag("point-1", 1.03, 2.437)
    assert (page.lesson.x[1], page.lesson.y[1]) == (1, 2.4)
    page.drag("point-0", 0.88, 2.52)
    assert (page.lesson.x[0], page.lesson.y[0]) == (1, 2.4), "drawn to another point's values"
