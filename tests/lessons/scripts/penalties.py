import numpy as np
import pytest

ROUTES = {
    "through": lambda page: page.drag("penalty", 15),
    "corner": lambda page: page.drag("penalty", 5),
    "trace": lambda page: page.drag("penalty", 8.5),
}


def code_agrees(name, printed, readouts):
    """With twin columns the lasso may share out the total in any way."""
    twins = all(readouts[f"x1-{row}"] == readouts[f"x2-{row}"] for row in range(5))
    if twins and name in ("b1", "b2"):
        return -1e-9 <= printed <= readouts["b1"] + readouts["b2"] + 1e-9
    return None


def check_identities(page):
    shown = page.readouts
    x1, x2, y = (page.column(name) - page.column(name).mean() for name in ("x1", "x2", "y"))
    X, b, penalty = np.array([x1, x2]).T, np.array([shown["b1"], shown["b2"]]), shown["penalty"]
    e, slack = y - X @ b, 1e-8 * (1 + y @ y)
    dots = X.T @ e
    assert page.column("residual") == pytest.approx(e, abs=slack)
    assert [shown["x1-dot-e"], shown["x2-dot-e"]] == pytest.approx(dots, abs=slack)
    if page.lesson.method == "ridge":
        assert dots == pytest.approx(penalty * b, abs=slack)
        assert shown["radius"] == pytest.approx(np.linalg.norm(b))
    else:
        assert np.abs(dots).max() <= penalty + slack
        assert dots[b != 0] == pytest.approx(penalty * np.sign(b[b != 0]), abs=slack)
        assert shown["radius"] == pytest.approx(np.abs(b).sum())
    if "trace" in shown:
        smoother = X @ np.linalg.solve(X.T @ X + penalty * np.eye(2), X.T)
        assert shown["trace"] == pytest.approx(np.trace(smoother))
    if "twice-length" in shown:
        assert shown["twice-length"] <= shown["once-length"] + slack
        assert shown["once-length"] <= shown["ols-length"] + slack
