import numpy as np
import pytest

ROUTES = {
    "turn": lambda page: page.drag("x2", 0, 2.7),
    "idle": lambda page: page.drag("slide", 0.5, 0),
    "switch": lambda page: page.set("clean_x", True),
}


def check_identities(page):
    shown = page.readouts
    x1, x2, y = (page.column(name) for name in ("x1", "x2", "y"))
    if None in (shown["b1"], shown["b2"]):
        assert page.frame["notice"]
        return
    X = np.column_stack([np.ones(5), x1, x2])
    b = np.linalg.lstsq(X, y)[0]
    close = {"rel": 1e-6, "abs": 1e-7 * (1 + np.abs(b).max())}
    assert [shown["b0"], shown["b1"], shown["b2"]] == pytest.approx(b, **close)
    assert shown["short"] == pytest.approx(np.polyfit(x1, y, 1)[0], **close)
    if "delta" in shown:
        assert shown["short"] == pytest.approx(shown["b1"] + shown["b2"] * shown["delta"], **close)
    if "plot-slope" in shown and page.lesson.clean_x:
        assert shown["plot-slope"] == pytest.approx(b[1], **close)
        assert shown["overlap"] / shown["left-over"] == pytest.approx(b[1], **close)
        if page.lesson.clean_y:
            assert page.column("plot-residual") == pytest.approx(y - X @ b, **close)
