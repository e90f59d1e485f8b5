from itertools import combinations

import numpy as np
import pytest

ROUTES = {
    "capped": lambda page: page.drag("point-5", 20),
    "threshold": lambda page: page.drag("threshold", 6),
    "lever": lambda page: page.drag("point-5", 20, 0),
}


def code_agrees(name, printed, readouts):
    """The tie step's four points allow any slope that stays between both pairs."""
    if name in ("huber-slope", "l1-slope") and "x-3" in readouts and "x-4" not in readouts:
        y, run = [readouts[f"y-{row}"] for row in range(4)], readouts["x-2"] - readouts["x-0"]
        return (y[2] - y[1]) / run - 1e-9 <= printed <= (y[3] - y[0]) / run + 1e-9
    return None


def check_identities(page):
    shown, x, y = page.readouts, page.column("x"), page.column("y")
    X = np.column_stack([np.ones(len(x)), x])
    close = {"abs": 1e-8 * (1 + np.abs(y).max()) * (1 + x @ x)}
    assert page.column("ols-residual") == pytest.approx(y - X @ np.linalg.lstsq(X, y)[0], **close)
    pairs = map(list, combinations(range(len(x)), 2))
    lines = [np.linalg.lstsq(X[pair], y[pair])[0] for pair in pairs] + [(np.median(y), 0)]
    least = min(np.abs(y - X @ b).sum() for b in lines)
    assert shown["l1-loss"] == pytest.approx(least, **close)
    assert np.abs(page.column("l1-residual")).sum() == pytest.approx(least, **close)
    if "huber-loss" in shown:
        delta = page.lesson.delta
        pulls = np.clip(page.column("huber-residual"), -delta, delta)
        assert X.T @ pulls == pytest.approx([0, 0], **close)
    if "x-dot-pull" in shown:
        assert [shown["ones-dot-pull"], shown["x-dot-pull"]] == pytest.approx([0, 0], **close)
