import numpy as np
import pytest

# The handle's values are z's amount of x, then its distance from x's line.
ROUTES = {
    "same": lambda page: page.drag("z", 0.5, 0),
    "weak": lambda page: page.drag("z", -0.2, -3),
    "valid": lambda page: page.drag("z", 0.5, 3.5),
}


def code_agrees(name, printed, readouts):
    if not name.endswith("-median"):
        return None
    # Both are simulations with about this error, so their difference has √2 times as much.
    return abs(printed - readouts[name]) <= 4 * np.sqrt(2) * readouts[name[:-6] + "error"]


def check_identities(page):
    shown = page.readouts
    if "ols-median" in shown:
        assert shown["ols-median"] == pytest.approx(shown["ols-limit"], abs=5 * shown["ols-error"])
        assert shown.get("sample-z-dot-e", 0) == pytest.approx(0, abs=1e-7)
        return
    z, x, y = (page.column(name) - page.column(name).mean() for name in "zxy")
    if shown["iv-slope"] is None:
        assert z @ x == pytest.approx(0, abs=1e-9)
        assert page.frame["notice"]
        task = page.lesson.step.task
        assert not (task and task.goal(page.lesson))
        return
    close = {"rel": 1e-7, "abs": 1e-7 * (1 + shown["iv-rss"])}
    assert shown["iv-slope"] == pytest.approx(z @ y / (z @ x), **close)
    assert shown["ols-slope"] == pytest.approx(x @ y / (x @ x), **close)
    assert [shown["z-dot-e"], shown.get("again", 0)] == pytest.approx([0, 0], **close)
    extra = (shown["iv-slope"] - shown["ols-slope"]) ** 2 * (x @ x)
    assert shown["iv-rss"] == pytest.approx(shown["ols-rss"] + extra, **close)
    if "second-slope" in shown:
        assert shown["second-slope"] == pytest.approx(shown["iv-slope"], **close)
    if "y-p-z" in shown:
        P = np.outer(x, z) / (z @ x)
        assert [shown["z-p-y"], shown["y-p-z"]] == pytest.approx([z @ P @ y, y @ P @ z], **close)
