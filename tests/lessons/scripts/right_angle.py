import numpy as np
import pytest

ROUNDING = {"raw-dot"}
ROUTES = {
    "upright": lambda page: page.drag("own", 2, 1),
    "balanced": lambda page: page.drag("own", 3, 0),
    "still": lambda page: page.drag("lift", 0),
}


def check_identities(page):
    shown, x, y = page.readouts, page.column("x"), page.column("y")
    X = np.column_stack([np.ones(3), x])
    fitted = X @ np.linalg.lstsq(X, y, rcond=1e-12)[0]
    close = {"abs": 1e-8 * (1 + y @ y) * (1 + x @ x)}
    assert page.column("fitted") == pytest.approx(fitted, **close)
    assert [shown["ones-dot-e"], shown["x-dot-e"]] == pytest.approx([0, 0], **close)
    assert shown["y-squared"] == pytest.approx(shown["fit-squared"] + shown["rss"], **close)
    if "own-rss" in shown:
        assert shown["own-rss"] == pytest.approx(shown["rss"] + shown["excess"], **close)
    for name in ("ones-angle", "x-angle"):
        assert shown.get(name) in (None, pytest.approx(90, abs=1e-5))
