"""Every lesson at its worst: the handle or slider whose frames cost most, dragged in the browser.

All handles and sliders of all steps are first timed in the engine, which is quick, to find it.
"""

import time
from contextlib import suppress
from dataclasses import dataclass
from statistics import median

import numpy as np
import param
from playwright.sync_api import sync_playwright

from benchmarks.pointer import measure_drag, measure_slider
from benchmarks.report import Row
from regression_geometry.lessons.engine.conversation import to_json
from regression_geometry.lessons.refusal import Refusal
from support import chromium
from support.driver import SLUGS, STEPS, Driver
from support.exported import hosted
from support.servers import panel_serve
from support.student import Student


@dataclass(frozen=True, order=True)
class Gesture:
    milliseconds: float
    step: str
    name: str
    is_slider: bool


def _cost(driver, actions):
    times = []
    for action in actions:
        began = time.process_time()
        with suppress(Refusal):
            to_json(driver.engine.act(action))
        times.append(time.process_time() - began)
    driver.act("cancel")
    return 1000 * median(times)


def gestures(slug):
    rng = np.random.default_rng(0)
    for step in (key for owner, key in STEPS if owner == slug):
        driver = Driver(slug, step)
        for name in driver.free_handles():
            handle = driver.handle(name)
            count = len(handle.values)
            spots = handle.values + rng.normal(size=(9, count)) * handle.steps[:count] * 8
            moves = [
                {"do": "move", "handle": name, "to": handle.position(v).tolist()} for v in spots
            ]
            yield Gesture(_cost(driver, moves), step, name, False)
        for name in driver.lesson.step.controls:
            parameter = driver.lesson.parameters().get(name)
            # A slider of a few whole numbers cannot change on every move.
            if isinstance(parameter, param.Number) and not isinstance(parameter, param.Integer):
                values = rng.uniform(*(parameter.softbounds or parameter.bounds), 9).tolist()
                slides = [{"do": "slide", "name": name, "value": value} for value in values]
                yield Gesture(_cost(driver, slides), step, name, True)


def answered(browser, url, slug, gesture, exported=False):
    student = Student(browser, url, exported=exported).open(slug)
    if student.page.is_visible(f"[data-go='{gesture.step}']"):
        student.go(gesture.step)
    swing = measure_slider if gesture.is_slider else measure_drag
    shares = []
    for _ in range(3):
        shares.append(swing(student, gesture.name, 1.5).answered)
        # Or the handle would creep to its limit, where no move can change a readout.
        student.press("reset")
    student.context.close()
    return median(shares)


def measure():
    rows = []
    with panel_serve() as server, hosted() as export_url, sync_playwright() as playwright:
        browser = chromium.launch(playwright)
        for slug in SLUGS:
            timed = list(gestures(slug))
            worst = max(timed)
            detail = (
                f"slowest of {len(timed)}: {worst.name} in {worst.step}, "
                f"{worst.milliseconds:.1f} ms a frame"
            )
            share = answered(browser, server.url, slug, worst)
            rows.append(Row(f"{slug}: moves answered, served", share, 90, unit="%", detail=detail))
            share = answered(browser, export_url, slug, worst, exported=True)
            rows.append(Row(f"{slug}: moves answered, exported", share, 85, unit="%"))
    return rows
