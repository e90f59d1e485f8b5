import numpy as np
import pytest

ROUNDING = {"ones-dot-we", "x-dot-we"}
ROUTES = {
    "equal": lambda page: [page.set(name, 3) for name in ("w1", "w2", "w3")],
    "doubt": lambda page: page.set("w3", 0.2),
    "correlated": lambda page: page.set("rho", 0.5),
}


def check_identities(page):
    shown, x, y, w = page.readouts, page.column("x"), page.column("y"), page.column("weight")
    rows = np.flatnonzero(w)
    if len(rows) < 2:
        assert shown["slope"] is None
        return
    lags = np.abs(np.subtract.outer(rows, rows))
    W = np.linalg.inv(page.lesson.rho**lags / np.sqrt(np.outer(w[rows], w[rows])))
    X = np.column_stack([np.ones(3), x])[rows]
    b = np.linalg.solve(X.T @ W @ X, X.T @ W @ y[rows])
    e = y[rows] - X @ b
    close = {"abs": 1e-8 * (1 + y @ y)}
    assert [shown["intercept"], shown["slope"]] == pytest.approx(b, **close)
    assert shown["objective"] == pytest.approx(e @ W @ e, **close)
    assert [shown["ones-dot-we"], shown["x-dot-we"]] == pytest.approx([0, 0], **close)
    assert shown["white-angle"] in (None, pytest.approx(90, abs=1e-5))
