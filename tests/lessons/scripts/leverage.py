import numpy as np
import pytest

ROUTES = {
    "pull": lambda page: page.drag("point-4", 0),
    "tame": lambda page: page.drag("point-4", 1.5, 10),
    "hide": lambda page: page.drag("point-4", 5),
}


def check_identities(page):
    shown, x, y = page.readouts, page.column("x"), page.column("y")
    row = int(shown["point"]) - 1
    X = np.column_stack([np.ones(5), x])
    H = X @ np.linalg.pinv(X, rcond=1e-12)
    rank = round(np.trace(H))
    close = {"abs": 1e-8 * (1 + y @ y), "rel": 1e-6}
    assert page.column("leverage") == pytest.approx(np.diag(H), abs=1e-7)
    assert page.column("residual") == pytest.approx(y - H @ y, **close)
    assert [shown["trace"], shown["h"]] == pytest.approx([rank, H[row, row]], abs=1e-7)
    without = np.linalg.lstsq(np.delete(X, row, 0), np.delete(y, row), rcond=1e-12)[0]
    if shown["cook"] is not None:
        shift = H @ y - X @ without
        variance = shown["rss"] / (5 - rank)
        assert shown["cook"] == pytest.approx(shift @ shift / (rank * variance), **close)
    if shown.get("slope-without") is not None:
        assert shown["slope-without"] == pytest.approx(without[1], **close)
    if shown.get("miss") is not None:
        assert shown["miss"] * shown["reach"] == pytest.approx(shown["cook"], **close)
    if "angle" in shown:
        assert np.cos(np.radians(shown["angle"])) ** 2 == pytest.approx(shown["h"])
    if "y-change" in shown:
        assert shown["fit-change"] == pytest.approx(shown["h"] * shown["y-change"], **close)
    for name in ("twice-gap", "mirror-gap", "e-shadow"):
        assert shown.get(name, 0) == pytest.approx(0, **close)
