import numpy as np
import pytest

ROUTES = {
    "reach": lambda page: page.drag("point-1", 5),
    "nearest": lambda page: page.drag("constant", 3),
    "land": lambda page: page.drag("lift", 0),
}


def check_identities(page):
    shown, y = page.readouts, page.column("y")
    close = {"abs": 1e-9 * (1 + y @ y)}
    assert shown["y-length"] == pytest.approx(np.linalg.norm(y))
    if "c" in shown:
        gap = y - shown["c"]
        assert [shown["own-rss"], shown["distance"] ** 2] == pytest.approx([gap @ gap] * 2, **close)
        if shown["gap-angle"] is not None:
            along = np.cos(np.radians(shown["gap-angle"])) * shown["distance"] * 3**0.5
            assert along == pytest.approx(gap.sum(), **close)
    if "mean" in shown:
        assert [shown["mean"], shown["rss"]] == pytest.approx([y.mean(), 3 * y.var()], **close)
        assert shown["fit-squared"] + shown["rss"] == pytest.approx(y @ y, **close)
