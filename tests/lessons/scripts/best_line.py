import numpy as np
import pytest


def move_line(page, first, second):
    page.drag("end-0", first)
    page.drag("end-1", second)


ROUTES = {
    "balanced": lambda page: move_line(page, 5, 5),
    "least": lambda page: move_line(page, 0, 10),
    "raise": lambda page: page.drag("point-2", 12),
}


def check_identities(page):
    shown, x, y = page.readouts, page.column("x"), page.column("y")
    X = np.column_stack([np.ones(len(x)), x])
    e = y - X @ np.linalg.lstsq(X, y, rcond=1e-12)[0]
    close = {"abs": 1e-9 * (1 + y @ y) * (1 + x @ x)}
    assert shown["n"] == len(x) >= 2
    assert shown["rss"] == pytest.approx(e @ e, **close)
    if "own-rss" in shown:
        gap = y - shown["own-intercept"] - shown["own-slope"] * x
        assert [shown["own-rss"], shown["gap-sum"]] == pytest.approx(
            [gap @ gap, gap.sum()], **close
        )
        assert shown["own-rss"] >= shown["rss"] - close["abs"]
        return
    assert [shown["variance"], shown["covariance"]] == pytest.approx(np.cov(x, y)[0], **close)
    assert [shown["sum-e"], shown["sum-xe"]] == pytest.approx([0, 0], **close)
    if shown["slope"] is not None:
        assert shown["ratio"] * shown["variance"] == pytest.approx(shown["covariance"], **close)
        assert shown["intercept"] + shown["slope"] * x.mean() == pytest.approx(y.mean(), **close)
