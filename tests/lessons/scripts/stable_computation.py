import numpy as np
import pytest

EPSILON = np.finfo(float).eps
ROUNDING = {"inverse-error", "qr-error", "svd-slope"}
ROUTES = {
    "break": lambda page: page.drag("k", 7),
    "rank": lambda page: page.drag("k", 9),
    "centre": lambda page: page.set("centred", True),
}


def allowance(name, readouts):
    """A shift s gives κ ≈ s². QR's slope loses digits as s does, and the inverse's as s²."""
    return 1000 * EPSILON * readouts["kappa"] ** (1 if name == "inverse-error" else 0.5)


def code_agrees(name, printed, readouts):
    if name not in ROUNDING:
        return None
    fails_too = name == "qr-error" or readouts["kappa"] < 1e13 or printed > 1e-5
    return fails_too and printed <= allowance(name, readouts)


def check_identities(page):
    shown, x = page.readouts, page.column("x")
    y = page.column("centred-y" if page.lesson.lowered else "y")
    centred = x - x.mean()
    slope = centred @ y / 8
    assert shown["slope"] == pytest.approx(slope, abs=1e-9)
    assert page.column("fitted") == pytest.approx(y.mean() + slope * centred, abs=1e-9)
    # XᵀX has trace σ₁² + σ₂² and determinant (σ₁σ₂)² = 24.
    assert shown["kappa"] + 1 / shown["kappa"] == pytest.approx((3 + x @ x) / np.sqrt(24))
    for name in ("inverse-error", "qr-error"):
        if shown.get(name) is not None:
            assert shown[name] <= allowance(name, shown) * (1 + abs(y).max())
    if "r11" in shown:
        R = np.array([[shown["r11"], shown["r12"]], [0, shown["r22"]]])
        assert np.allclose(R.T @ R, [[3, x.sum()], [x.sum(), x @ x]])
        along = [shown["along-1"], shown["along-2"]]
        assert along == pytest.approx([y.sum() / np.sqrt(3), centred @ y / np.sqrt(8)])
    if shown.get("stretch") is not None:
        assert shown["smallest"] - 1e-9 <= shown["stretch"] <= shown["largest"] + 1e-9
