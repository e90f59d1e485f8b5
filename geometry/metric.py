"""The ruler of weighted and generalised least squares."""

import math

import numpy as np

from regression_geometry.geometry.arrays import (
    Array,
    ArrayLike,
    as_matrix,
    as_numbers,
    as_weights,
    frozen,
)


class Metric:
    """Errors with variances 1/wᵢ and AR(1) correlation ρ^|i−j|: Σᵢⱼ = ρ^|i−j|/√(wᵢwⱼ).

    Whitening is the Prais-Winsten root L of W = Σ⁻¹ = LᵀL, which needs no n × n matrix. Every
    method takes one n-vector or a k × n stack of them.
    """

    def __init__(self, n: int, weights: ArrayLike | None = None, rho: float = 0.0) -> None:
        if not -1 < rho < 1:
            raise ValueError(f"rho must be strictly between -1 and 1, but is {rho}")
        self.n, self.rho = n, float(rho)
        self.weights = frozen(np.ones(n) if weights is None else as_weights(weights, n).copy())
        self._roots = np.sqrt(self.weights)
        # A row of zero weight is skipped, which leaves its neighbours two steps apart.
        self._rows = self._roots.nonzero()[0]
        self._links = self.rho ** np.diff(self._rows)
        self._innovations = np.sqrt((1 - self._links) * (1 + self._links))

    def whiten(self, v: ArrayLike) -> Array:
        """Lv, whose ordinary length is v's length in this metric."""
        scaled = self._read(v) * self._roots
        if self.rho:
            later, earlier = scaled[..., self._rows[1:]], scaled[..., self._rows[:-1]]
            scaled[..., self._rows[1:]] = (later - self._links * earlier) / self._innovations
        return scaled

    def unwhiten(self, v: ArrayLike) -> Array:
        """L⁻¹v, with 0 in the rows of zero weight."""
        white = self._read(v)
        series = white[..., self._rows]
        if self.rho:
            series[..., 1:] *= self._innovations
            # The recursion sᵢ += ρsᵢ₋₁, in log n vector steps that each reach twice as far back.
            links, reach = np.append(0.0, self._links), 1
            while reach < len(links):
                series[..., reach:] += links[reach:] * series[..., :-reach]
                links[reach:] = links[reach:] * links[:-reach]
                reach *= 2
        restored = np.zeros(white.shape)
        restored[..., self._rows] = series / self._roots[self._rows]
        return restored

    def weigh(self, v: ArrayLike) -> Array:
        """Wv, so that XᵀWe is `X.T @ metric.weigh(e)`."""
        white = self.whiten(v)
        if self.rho:
            white[..., self._rows[1:]] /= self._innovations
            white[..., self._rows[:-1]] -= self._links * white[..., self._rows[1:]]
        return white * self._roots

    def stretch(self, basis: ArrayLike, amount: float = 1.0) -> Array:
        """The upper-triangular U with ‖Ud‖ = ‖L·basis·d‖, or `amount` of the way to it from I.

        It whitens a scene's coordinates and keeps the floor level; ‖Ud‖ = r is the ellipsoid.
        """
        if not math.isfinite(amount):
            raise ValueError(f"amount must be finite, but is {amount}")
        axes = as_matrix(basis, "basis", self.n).T
        padded = np.vstack([self.whiten(axes).T, np.zeros((len(axes), len(axes)))])
        root = np.asarray(np.linalg.qr(padded, mode="r"))
        root *= np.where(root.diagonal() < 0, -1.0, 1.0)[:, None]
        blend: Array = (1 - amount) * np.eye(len(axes)) + amount * root
        return blend

    def _read(self, v: ArrayLike) -> Array:
        vectors = as_numbers(v, "v")
        if vectors.shape[-1:] != (self.n,):
            raise ValueError(f"v must have {self.n} values a vector, but has shape {vectors.shape}")
        return vectors
