import math

import pytest

ROUTES = {
    "quarter": lambda page: page.drag("lift", 4.9),
    "zero": lambda page: page.drag("slide", 0),
    "negative": lambda page: page.drag("point-0", 7),
}


def check_identities(page):
    shown = page.readouts
    close = {"abs": 1e-9 * (1 + shown["y-squared"] + shown["mss"])}
    assert shown["tss"] == pytest.approx(shown["mss"] + shown["rss"] + shown["cross-term"], **close)
    if page.lesson.intercept:
        assert shown["cross-term"] == pytest.approx(0, **close)
        assert shown["y-squared"] == pytest.approx(shown["mean-squared"] + shown["tss"], **close)
        if shown["r"] is not None:
            assert shown["r"] == pytest.approx(math.cos(math.radians(shown["theta"])), abs=1e-9)
            assert shown["r-squared"] == pytest.approx(shown["r"] ** 2, abs=1e-9)
