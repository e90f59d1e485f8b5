"""Why a value of a fit is not a number, as a clause that can follow "undefined, because"."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from regression_geometry.geometry.least_squares import Fit

ALIASED = "a column adds no direction to those before it"
CONSTANT_Y = "y does not vary"
ZERO_Y = "y is zero"
NO_FREEDOM = "no residual degrees of freedom are left"
PERFECT = "the fit is perfect, so there is no error to compare with"
NO_PREDICTOR = "the model has no predictor that varies"
NO_COLUMN = "the model has no column other than zero"
ZERO_WEIGHT = "a point has weight 0"
LEVERAGE_ONE = "a point has leverage 1, so the model cannot be fitted without it"
ONE_FREEDOM = "deleting a point would leave no residual degrees of freedom"
OTHERS_PERFECT = "the other points fit perfectly"
TOO_LARGE = "it is too large to represent"

_SCALED_RESIDUAL = (ZERO_WEIGHT, NO_FREEDOM, CONSTANT_Y, PERFECT, LEVERAGE_ONE)
_T_TEST = (ALIASED, NO_FREEDOM, CONSTANT_Y, PERFECT)
_F_TEST = (NO_FREEDOM, NO_PREDICTOR, CONSTANT_Y, PERFECT)
# The causes that can apply to each attribute, the most basic first.
_CAUSES = {
    "coefficients": (ALIASED,),
    "r_squared": (CONSTANT_Y,),
    "r_squared_centred": (CONSTANT_Y,),
    "r_squared_uncentred": (ZERO_Y,),
    "adjusted_r_squared": (NO_FREEDOM, CONSTANT_Y),
    "sigma": (NO_FREEDOM,),
    "standard_errors": (ALIASED, NO_FREEDOM),
    "covariance": (ALIASED, NO_FREEDOM),
    "coefficient_weights": (ALIASED,),
    "hc3_standard_errors": (ALIASED, NO_FREEDOM, LEVERAGE_ONE),
    "t_values": _T_TEST,
    "p_values": _T_TEST,
    "f_statistic": _F_TEST,
    "f_p_value": _F_TEST,
    "standardised_residuals": _SCALED_RESIDUAL,
    "cooks_distance": (*_SCALED_RESIDUAL, NO_COLUMN),
    "studentised_residuals": (*_SCALED_RESIDUAL, ONE_FREEDOM, OTHERS_PERFECT),
    "dffits": (*_SCALED_RESIDUAL, ONE_FREEDOM, OTHERS_PERFECT),
    "leave_one_out_residuals": (LEVERAGE_ONE,),
    "leave_one_out_coefficients": (LEVERAGE_ONE, ALIASED),
    "press": (LEVERAGE_ONE,),
}
_BY_COLUMN = {name for name, causes in _CAUSES.items() if causes[0] == ALIASED}


def why_undefined(fit: "Fit", attribute: str, index: int | None) -> str | None:
    values = getattr(fit, attribute)
    if callable(values):
        raise ValueError(f"attribute must name a value, but {attribute} is a method")
    if values is None or np.isfinite(values if index is None else values[index]).all():
        return None
    everything = slice(None)
    entry = everything if index is None else index
    row, column = (everything, entry) if attribute in _BY_COLUMN else (entry, everything)
    holds: dict[str, Callable[[], object]] = {
        ALIASED: lambda: (
            fit.aliased[column].any() or (attribute == "covariance" and fit.rank < fit.p)
        ),
        CONSTANT_Y: lambda: np.isnan(
            fit.r_squared_centred if attribute == "r_squared_centred" else fit.r_squared
        ),
        ZERO_Y: lambda: True,
        NO_FREEDOM: lambda: not fit.df_residual,
        PERFECT: lambda: not fit.sigma,
        NO_PREDICTOR: lambda: not fit.df_model,
        NO_COLUMN: lambda: not fit.rank,
        ZERO_WEIGHT: lambda: fit.weights is not None and not fit.weights[row].all(),
        LEVERAGE_ONE: lambda: np.isnan(fit.leave_one_out_residuals[row]).any(),
        ONE_FREEDOM: lambda: fit.df_residual == 1,
        OTHERS_PERFECT: lambda: True,
    }
    return next((cause for cause in _CAUSES.get(attribute, ()) if holds[cause]()), TOO_LARGE)
