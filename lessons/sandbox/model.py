"""A design's fits, and the three directions in which its picture is exact."""

from functools import cached_property

import numpy as np

from regression_geometry import geometry as g
from regression_geometry.geometry import Array, Fit, LinearFit
from regression_geometry.lessons.sandbox.design import Design


class Model:
    def __init__(self, design: Design, shrinkage: float = 0.0) -> None:
        self.design, self.shrinkage = design, shrinkage
        self.ols = g.fit(design.X, design.y, design.weights)

    @cached_property
    def penalty(self) -> float:
        """The λ that would shrink a lone slope by the share `shrinkage`."""
        if self.design.estimator == "ridge":
            return self.design.n * self.shrinkage / (1 - self.shrinkage)
        return self.shrinkage * self._lasso_path.largest_penalty

    @cached_property
    def _lasso_path(self) -> g.LassoPath:
        return g.lasso_path(self.design.X, self.design.y, standardise=True)

    @cached_property
    def chosen(self) -> Fit | LinearFit:
        """The fit by the chosen estimator."""
        design = self.design
        X, y = design.X, design.y
        match design.estimator:
            case "huber":
                return g.huber_mad(X, y)
            case "l1":
                return g.l1(X, y)
            case "ridge":
                return g.ridge(X, y, self.penalty, standardise=True)
            case "lasso":
                return self._lasso_path.at(self.penalty)
            case "iv" if design.instrument is not None:
                exogenous = [j for j in range(X.shape[1]) if j != design.first]
                Z = X.copy()
                Z[:, design.first] = design.instrument.values
                return g.two_stage_least_squares(X, y, Z, exogenous)
        return self.ols

    @cached_property
    def shown(self) -> Fit | LinearFit:
        """The chosen fit, or least squares where there is none to draw."""
        return self.chosen if np.isfinite(self.chosen.fitted).all() else self.ols


class Axes:
    """Orthonormal directions: x and its partner with the other columns projected out, and e.

    Weighted rows are scaled by √w first. An axis for which there is no room is zero.
    """

    def __init__(self, design: Design) -> None:
        self.roots = np.ones(design.n) if design.weights is None else np.sqrt(design.weights)
        focal = [design.first] + [design.partner] * (design.partner >= 0)
        order = [j for j in range(design.X.shape[1]) if j not in focal] + focal
        columns = design.X.T[order] * self.roots
        whole = g.fit(columns.T, design.y * self.roots)
        self.basis = np.zeros((3, design.n))
        ranks = np.cumsum(~whole.aliased)
        for axis, place in enumerate(range(len(order) - len(focal), len(order))):
            if not whole.aliased[place]:
                unit = whole.basis[:, ranks[place] - 1]
                self.basis[axis] = unit if unit @ columns[place] >= 0 else -unit
        up = whole.residuals
        if whole.df_residual and not up.any():
            # A perfect fit has no residual to lift along, so any perpendicular direction serves.
            up = g.residualise(np.random.default_rng(0).normal(size=design.n), columns.T)
        if up.any():
            self.basis[2] = up / g.length(up)
        self.real = [bool(axis.any()) for axis in self.basis]

    def at(self, vector: Array) -> Array:
        coordinates: Array = self.basis @ (vector * self.roots)
        return coordinates

    def to_data(self, step: Array) -> Array:
        change: Array = step @ self.basis / self.roots
        return change
