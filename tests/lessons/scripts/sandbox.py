import numpy as np
import pytest

ROUTES = {}


def check_identities(page):
    design, shown = page.lesson.design, page.readouts
    root = np.sqrt(np.ones(design.n) if design.weights is None else design.weights)
    X, y = design.X * root[:, None], design.y * root
    unit = np.linalg.norm(X, axis=0)
    least = np.sum((y - X / unit @ np.linalg.lstsq(X / unit, y)[0]) ** 2)
    slack = 1e-9 * (y @ y)
    assert shown["n"] == len(y)
    if design.estimator == "ols":
        assert shown["rss"] == pytest.approx(least, abs=slack)
    elif shown["rss"] is not None:
        assert shown["rss"] >= least - slack
    if "lift" in page.free_handles():
        tip = page.handle("lift").position()
        assert tip[2] ** 2 == pytest.approx(least, abs=slack)
