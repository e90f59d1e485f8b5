import pytest

ROUTES = {}
LINEAR = ("ols", "wls", "ridge", "iv")


def check_identities(page):
    shown = page.readouts
    scale = 1e-7 * (1 + abs(page.column("y")).max()) * (1 + abs(page.column("x")).max())
    for name, value in shown.items():
        if value is None:
            continue
        if name.endswith("-balance"):
            assert value == pytest.approx(0, abs=scale * 100), name
        if name.endswith("-rss"):
            assert value >= shown["ols-rss"] - scale, name
    promised = [f"{key}-linear" for key in LINEAR] + ["ols-symmetric", "ridge-symmetric"]
    promised += [f"{key}-idempotent" for key in ("ols", "wls", "huber", "l1", "iv")]
    for name in promised:
        assert shown.get(name) in (None, 0), name
