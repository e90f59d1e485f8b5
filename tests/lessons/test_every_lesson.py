"""What holds for every lesson in the catalogue."""

import base64
import json
import re
import zlib

import numpy as np
import pytest

from regression_geometry.lessons import catalogue
from regression_geometry.lessons.engine.conversation import to_json
from regression_geometry.lessons.engine.engine import Engine
from regression_geometry.lessons.prose import prose_of
from regression_geometry.lessons.refusal import Refusal
from regression_geometry.lessons.views import Card
from support.driver import SLUGS, STEPS, TASKS, Driver, script
from support.random_play import play

UGLY = re.compile(r"\bnan\b|\binf\b|\bNone\b|\de[-+]\d|[-−]0(?![.\d])|\+ ?[-−]|− −", re.IGNORECASE)


def shown_words(frame):
    yield frame["notice"]
    for readout in frame["readouts"].values():
        kind = readout[0]
        if kind == "formula":
            yield "".join(span[0] for span in readout[1])
        elif kind == "bar":
            yield from (part[1] for part in readout[1])
        elif kind == "table":
            yield from (cell for row in readout[2] for cell in row)
        else:
            yield readout[1]
    for view in frame["views"].values():
        yield view["description"]
        yield from (m["text"] for m in view["marks"].values() if isinstance(m.get("text"), str))


def named_readouts(lesson):
    step = lesson.step
    words = prose_of(type(lesson)).steps[step.key]
    texts = [words.text, words.goal, words.hint, words.solved, words.question]
    for panel in [lesson.views[v] for v in step.views] + [lesson.cards[c] for c in step.cards]:
        texts += [*(panel.lines if isinstance(panel, Card) else [panel.caption]), panel.subtitle]
    return set(re.findall(r"\{([\w-]+)\}", " ".join(texts)))


def check_frame(driver):
    frame = driver.frame
    to_json(frame)
    assert [words for words in shown_words(frame) if UGLY.search(words.replace("none", ""))] == []
    assert named_readouts(driver.lesson) <= frame["readouts"].keys()
    for name, readout in frame["readouts"].items():
        if readout[:2] == ("number", "undefined"):
            assert frame["notice"] or readout[3:] > ("",), f"{name} is undefined with no reason"
    for view in frame["views"].values():
        for item in [*view["marks"].values(), *view["handles"].values()]:
            points = np.frombuffer(base64.b64decode(item["at"]))
            lifts_pen = item.get("kind") in ("line", "area")
            assert np.isfinite(points[~np.isnan(points)] if lifts_pen else points).all(), item
        if "box" in view:
            assert np.all(np.diff(view["box"])[::2] > 0)
    script(driver.lesson.slug).check_identities(driver)


@pytest.mark.parametrize("slug", catalogue.NUMBERED)
def test_a_numbered_lesson_has_three_tasks_and_ends_with_its_limits(slug):
    steps = catalogue.lesson_class(slug).steps
    assert sum(step.task is not None for step in steps) >= 3
    assert steps[0].task is None
    assert steps[-1].key == "limits"


@pytest.mark.parametrize("slug", SLUGS)
def test_it_opens_with_a_handle_that_changes_a_readout(slug):
    driver = Driver(slug)
    before, name = driver.readouts, driver.free_handles()[0]
    driver.act("nudge", handle=name, by=[5] * len(driver.handle(name).values))
    assert driver.readouts != before


@pytest.mark.parametrize(("slug", "step"), TASKS)
def test_a_task_starts_unsolved_and_show_me_solves_it(slug, step):
    driver = Driver(slug, step)
    assert not driver.frame["solved"]
    for part in (0.1, 0.5, 0.9):
        driver.act("approach", part=part)
        check_frame(driver)
    assert driver.act("show")["solved"]
    check_frame(driver)
    assert not driver.act("reset")["solved"]


@pytest.mark.parametrize(("slug", "step"), TASKS)
def test_a_task_can_be_solved_with_what_its_page_offers(slug, step):
    driver = Driver(slug, step)
    script(slug).ROUTES[step](driver)
    assert driver.frame["solved"]


@pytest.mark.parametrize(("slug", "step"), STEPS)
def test_free_handles_and_controls_change_only_what_the_step_allows(slug, step):
    driver = Driver(slug, step)
    lesson = driver.lesson
    for name in driver.free_handles():
        handle = driver.handle(name)
        assert all(map(lesson.may_edit, handle.move(*handle.nudged([1] * len(handle.values))))), (
            name
        )
    assert all(name in lesson.buttons or lesson.may_edit(name) for name in lesson.step.controls)


@pytest.mark.parametrize(("slug", "step"), STEPS)
def test_random_play_breaks_nothing_and_reopens_exactly(slug, step):
    rng = np.random.default_rng(zlib.crc32(f"{slug}/{step}".encode()))
    for _ in range(2):
        driver = Driver(slug, step)
        check_frame(driver)
        for _ in play(driver, rng, rounds=2):
            check_frame(driver)
        stored = json.loads(json.dumps(driver.engine.work.to_json()))
        reopened = Engine(type(driver.lesson), stored)
        assert reopened.work.to_json() == stored
        assert reopened.frame["solved"] == driver.frame["solved"]


@pytest.mark.parametrize(("slug", "step"), STEPS)
def test_extreme_typed_values_are_shown_or_refused(slug, step):
    driver = Driver(slug, step)
    table = driver.frame["table"]
    for name, _, _, editable in table["columns"]:
        for text in ("1000000", "-0.000001", "0") if editable else ():
            for row in table["rows"][:8]:
                try:
                    to_json(driver.act("type", name=name, row=row, text=text))
                except Refusal:
                    continue
                assert not any(
                    UGLY.search(w.replace("none", "")) for w in shown_words(driver.frame)
                )
        driver.act("reset")


@pytest.mark.parametrize(("slug", "step"), STEPS)
def test_a_dragged_handle_goes_where_it_is_put_and_the_framing_stands_still(slug, step):
    for name in Driver(slug, step).free_handles():
        driver = Driver(slug, step)
        handle = driver.handle(name)
        views = driver.frame["views"]
        framing = {(v, key): views[v].get(key) for v in views for key in ("box", "keep", "cameras")}
        values = handle.clamped(
            np.add(handle.values, np.multiply(0.4, handle.steps[: len(handle.values)]))
        )
        driver.hold(name, *values)
        views = driver.frame["views"]
        assert {(v, key): views[v].get(key) for v, key in framing} == framing
        slack = max(
            np.abs(np.multiply(s, a)).max()
            for s, a in zip(handle.steps, handle.along, strict=False)
        )
        assert driver.handle(name).position() == pytest.approx(
            handle.position(values), abs=slack / 2
        ), name
