import math

import numpy as np
import pytest

ROUTES = {
    "inflate": lambda page: page.drag("x2", 1.2, 0.5),
    "shortest": lambda page: page.drag("valley", 0),
    "square": lambda page: page.set("third", "x²"),
}


def check_identities(page):
    shown = page.readouts
    *columns, y, fitted, _ = (page.column(c[0]) for c in page.frame["table"]["columns"])
    X = np.column_stack([np.ones(len(y)), *columns])
    shortest = np.linalg.pinv(X, rcond=1e-12) @ y
    close = {"rel": 1e-6, "abs": 1e-7 * (1 + np.abs(shortest).max())}
    assert shown["rank"] == np.linalg.matrix_rank(X, rtol=1e-12)
    assert [shown[f"shortest-{j}"] for j in range(X.shape[1])] == pytest.approx(shortest, **close)
    assert fitted == pytest.approx(X @ shortest, **close)
    assert X @ page.lesson.coefficients == pytest.approx(fitted, **close)
    assert shown["rss"] == pytest.approx(np.sum((y - fitted) ** 2), **close)
    if shown.get("vif") is not None:
        assert shown["vif"] * math.sin(math.radians(shown["angle"])) ** 2 == pytest.approx(1)
