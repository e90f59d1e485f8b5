"""Real pointer moves at sixty a second, and how a page keeps up with them."""

import asyncio
import time
from dataclasses import dataclass

import numpy as np

RATE = 60
_SWING = 24

_WATCH = """([root, only]) => {
  const seen = (window.seen = { moves: [], answers: [], paints: {} });
  const stop = new AbortController();
  addEventListener("pointermove", (event) => {
    const events = event.getCoalescedEvents();
    for (const move of events.length ? events : [event])
      seen.moves.push([move.timeStamp, move.clientY]);
  }, { capture: true, signal: stop.signal });
  addEventListener("painted", ({ target }) => {
    const { view } = target.parentElement.dataset;
    seen.paints[view] = (seen.paints[view] ?? 0) + 1;
  }, { capture: true, signal: stop.signal });
  const observer = new MutationObserver(() => {
    const value = only && root.querySelector(`[data-readout="${only}"]`).dataset.value;
    seen.answers.push([performance.now(), Number(value)]);
  });
  const replaced = root !== document;
  observer.observe(root, { subtree: true, childList: replaced, attributeFilter: ["data-value"] });
  window.stopWatching = () => (stop.abort(), observer.disconnect(), seen);
}"""


@dataclass(frozen=True)
class DragResult:
    answered: float
    """Readout changes, as a percentage of the moves sent."""
    painted: float
    """Paints of the busiest figure, likewise."""
    p95: float
    """Milliseconds from a move until the readout shows it, or a later one; NaN if not measured."""


def measure_drag(student, handle, seconds=3.0):
    """Swing a handle to and fro by one pixel a move. The student's device must be a laptop."""
    node = student.page.locator(f"[data-handle='{handle}']")
    direction = np.array(node.evaluate("node => node.pixelsPerUnit")[-1])
    return _swing(
        student, student.centre(handle), direction / np.hypot(*direction), _SWING, seconds
    )


def measure_slider(student, name, seconds=3.0):
    """The same for a slider, by one of its steps or one pixel a move, whichever is larger."""
    slider = student.page.locator(f"[data-control={name}] [type=range]")
    slider.scroll_into_view_if_needed()
    box = slider.bounding_box()
    steps = slider.evaluate("node => Math.round((node.max - node.min) / node.step)")
    stride = max(1, (box["width"] - 16) / steps)
    middle = (
        box["x"] + 8 + stride * ((box["width"] - 16) / stride // 2),
        box["y"] + box["height"] / 2,
    )
    return _swing(
        student, middle, np.array([stride, 0]), max(1, min(_SWING, steps // 2 - 1)), seconds
    )


def measure_latency(page, start, root, moves=240):
    """Raise the point at `start` by a pixel a move, watching its readout `y-1` under `root`."""
    path = [(start[0], start[1] - 10 - step) for step in range(moves + 1)]
    seen = _drive(page, start, path, root, "y-1")
    (sent, heights), (shown, values) = np.array(seen["moves"]).T, np.array(seen["answers"]).T
    first = seen["before"]
    # The value is linear in the pointer's height, which tells the move that each answer is for.
    reached = path[0][1] - moves * (values - first) / (values[-1] - first)
    waits = [shown[np.argmax(reached <= y + 0.4)] - at for at, y in zip(sent, heights, strict=True)]
    return _result(seen, moves, float(np.percentile(waits, 95)))


def _swing(student, start, stride, swing, seconds):
    count = round(seconds * RATE)
    offsets = swing - np.abs((np.arange(1, count + 2) + swing) % (4 * swing) - 2 * swing)
    path = [np.add(start, offset * stride).tolist() for offset in offsets]
    seen = _drive(student.page, start, path, student.page.evaluate_handle("document"), None)
    student.settle()
    return _result(seen, count, float("nan"))


def _result(seen, moves, p95):
    paints = max(seen["paints"].values(), default=0)
    return DragResult(
        min(100, 100 * len(seen["answers"]) / moves), min(100, 100 * paints / moves), p95
    )


def _drive(page, start, path, root, readout):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*path[0])
    page.wait_for_timeout(400)
    value_of = (
        "([root, name]) => Number(root.querySelector(`[data-readout='${name}']`)?.dataset.value)"
    )
    before = page.evaluate(value_of, [root, readout])
    page.evaluate(_WATCH, [root, readout])
    cdp = page.context.new_cdp_session(page)

    async def move_on_time():
        # Playwright's own mouse waits for the page, so a slow page would be sent fewer moves.
        began, sending = time.perf_counter(), []
        for index, (x, y) in enumerate(path[1:]):
            await asyncio.sleep(began + index / RATE - time.perf_counter())
            event = {"type": "mouseMoved", "x": x, "y": y, "button": "left", "buttons": 1}
            sending.append(
                asyncio.ensure_future(
                    cdp._impl_obj.send("Input.dispatchMouseEvent", event, timeout=None)
                )
            )
        await asyncio.gather(*sending)

    page._sync(move_on_time())
    page.wait_for_timeout(500)
    seen = page.evaluate("stopWatching()")
    page.mouse.up()
    return seen | {"before": before}
