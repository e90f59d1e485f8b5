import numpy as np
import pytest

ROUNDING = {"ones-dot-e", "x-dot-e"}
ROUTES = {
    "best": lambda page: page.drag("rival", 0),
    "unequal": lambda page: page.drag("rival", -0.18),
    "coverage": lambda page: page.drag("sd-2", 4),
}


def code_agrees(name, printed, readouts):
    error = readouts.get(f"{name}-error")
    # Two independent simulations differ with √2 times the error of one.
    return None if error is None else abs(printed - readouts[name]) <= 3 * np.sqrt(2) * error


def check_identities(page):
    shown, lesson = page.readouts, page.lesson
    x, sds = (page.column(name).repeat(lesson.repeats) for name in ("x", "sds"))
    lags = np.abs(np.subtract.outer(np.arange(len(x)), np.arange(len(x))))
    covariance = np.outer(sds, sds) * (0.7 * lesson.correlated) ** lags
    ols = (x - x.mean()) / ((x - x.mean()) ** 2).sum()
    assert shown["variance"] == pytest.approx(ols @ covariance @ ols)
    assert shown["mean"] == pytest.approx(1 + lesson.tied / 2)
    for name in ("mean", "variance"):
        assert abs(shown[f"simulated-{name}"] - shown[name]) < 4 * shown[f"simulated-{name}-error"]
    if "x-dot-e" in shown:
        assert max(shown["ones-dot-e"], shown["x-dot-e"]) < 1e-10
    if "own-variance" in shown:
        own = page.column("own-weights")
        assert [own.sum(), own @ x] == pytest.approx([0, 1])
        assert shown["own-variance"] == pytest.approx(own @ covariance @ own)
