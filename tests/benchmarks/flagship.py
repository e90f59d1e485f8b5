"""The flagship lesson beside the baseline page: one student dragging, and then a class."""

import asyncio
from statistics import median

from playwright.sync_api import sync_playwright

from benchmarks.crowd import BaselineClient, OurClient, updates_each
from benchmarks.pointer import measure_latency
from benchmarks.report import Row
from support import chromium
from support.servers import panel_serve
from support.student import Student

ROUNDS = 3
_BASELINE_POINT = """() => {
  const view = Bokeh.index.find_one(Bokeh.documents[0].get_model_by_name("scatter"));
  const { left, top } = view.el.getBoundingClientRect();
  return [left + view.frame.x_scale.compute(1), top + view.frame.y_scale.compute(1)];
}"""


def drag_ours(browser, url):
    student = Student(browser, url).open("right-angle")
    page = student.page
    result = measure_latency(page, student.centre("point-1"), page.evaluate_handle("document"))
    student.context.close()
    return result


def drag_baseline(browser, url):
    student = Student(browser, url)
    page = student.page
    page.goto(f"{url}/baseline")
    page.wait_for_function("window.Bokeh?.documents[0]?.is_idle")
    page.wait_for_timeout(500)
    root = page.locator("[data-readout]").evaluate_handle("node => node.getRootNode()")
    result = measure_latency(page, page.evaluate(_BASELINE_POINT), root)
    student.context.close()
    return result


def measure():
    with panel_serve() as server, panel_serve(app="tests/benchmarks/baseline") as plain:
        with sync_playwright() as playwright:
            browser = chromium.launch(playwright)
            pairs = [
                (drag_ours(browser, server.url), drag_baseline(browser, plain.url))
                for _ in range(ROUNDS)
            ]
        class_rate = asyncio.run(updates_each(OurClient, server.url, 30, 6))
        plain_rate = asyncio.run(updates_each(BaselineClient, plain.url, 30, 6))

    def middle(side, field):
        return median(getattr(pair[side], field) for pair in pairs)

    return [
        Row(
            "right-angle: moves answered",
            middle(0, "answered"),
            95,
            unit="%",
            detail=f"baseline {middle(1, 'answered'):.0f}%",
        ),
        Row("right-angle: moves painted", middle(0, "painted"), 95, unit="%"),
        Row(
            "Pointer to readout, p95, against the baseline",
            middle(0, "p95") / middle(1, "p95"),
            0.5,
            higher_is_better=False,
            detail=f"{middle(0, 'p95'):.1f} ms against {middle(1, 'p95'):.1f} ms",
        ),
        Row(
            "30 dragging at once, against the baseline",
            class_rate / plain_rate,
            3,
            detail=f"{class_rate:.1f} updates a second each against {plain_rate:.1f}",
        ),
    ]
