"""Least squares as geometry, in numpy alone. docs/geometry.md is the reference."""

from regression_geometry.geometry.arrays import Array
from regression_geometry.geometry.distributions import f_p_value, t_critical, t_p_value
from regression_geometry.geometry.exact import ExactFit, exact_fit
from regression_geometry.geometry.least_squares import Fit, fit
from regression_geometry.geometry.metric import Metric
from regression_geometry.geometry.nested import Comparison, anova, compare
from regression_geometry.geometry.scenes import (
    Scene,
    case_scene,
    centred_scene,
    instrument_scene,
    nested_scene,
    pair_scene,
    raw_scene,
    scene,
    whitened_scene,
)
from regression_geometry.geometry.vectors import (
    angle,
    centred,
    centroid,
    correlation,
    covariance,
    dot,
    length,
    mean,
)

__all__ = [
    "Array",
    "Comparison",
    "ExactFit",
    "Fit",
    "Metric",
    "Scene",
    "angle",
    "anova",
    "case_scene",
    "centred",
    "centred_scene",
    "centroid",
    "compare",
    "correlation",
    "covariance",
    "dot",
    "exact_fit",
    "f_p_value",
    "fit",
    "instrument_scene",
    "length",
    "mean",
    "nested_scene",
    "pair_scene",
    "raw_scene",
    "scene",
    "t_critical",
    "t_p_value",
    "whitened_scene",
]
