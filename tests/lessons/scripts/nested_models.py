import numpy as np
import pytest
from scipy import stats

ROUTES = {
    "edge": lambda page: page.drag("lift", 6.6),
    "steeper": lambda page: page.drag("tilt", 11),
    "overfit": lambda page: page.set("degree", 6),
}


def check_identities(page):
    shown, x, y = page.readouts, page.column("x"), page.column("y")
    made = {"d": x > 0, "d * x": (x > 0) * x, "2 * x": 2 * x}
    X = np.column_stack(
        [np.vander(x, page.lesson.degree + 1), *(made[name] for name in page.lesson.extras)]
    )
    close = {"rel": 1e-7, "abs": 1e-9 * (1 + y @ y)}
    b, _, rank, _ = np.linalg.lstsq(X, y)
    assert (shown["q"], shown["df"]) == (rank - 2, 7 - rank)
    assert shown["rss"] == pytest.approx(np.sum((y - X @ b) ** 2), **close)
    assert shown["tss"] == pytest.approx(shown["line-ss"] + shown["extra"] + shown["rss"], **close)
    assert shown["extra"] == pytest.approx(shown["line-rss"] - shown["rss"], **close)
    if shown["p-value"] is not None:
        f = shown["extra"] / shown["q"] / (shown["rss"] / shown["df"])
        assert shown["f"] == pytest.approx(f)
        assert shown["p-value"] == pytest.approx(stats.f.sf(f, shown["q"], shown["df"]))
