"""The array type, the rounding tolerances, and the checks on arguments."""

import math

import numpy as np
import numpy.typing as npt

Array = npt.NDArray[np.float64]
Mask = npt.NDArray[np.bool_]
Indices = npt.NDArray[np.intp]
ArrayLike = npt.ArrayLike

EPSILON = 2.0**-52
# A result this small beside the terms that were added up to make it is rounding, not data.
ROUNDING = 4 * EPSILON
# Wider, so that a derived column saved to 15 digits still counts as dependent.
DEPENDENCE = 16 * EPSILON


def as_numbers(values: ArrayLike, name: str) -> Array:
    """Read `values` as real float64 numbers of any shape, copying only if it must."""
    if type(values) is np.ndarray and values.dtype == np.float64:
        return values
    if hasattr(values, "mask") and np.ma.is_masked(values):
        raise ValueError(f"{name} has masked values; drop those rows first")
    try:
        array = np.asarray(values)
        if array.dtype.kind not in "cmM":
            return array.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must be a rectangular array of numbers: {error}") from None
    raise ValueError(f"{name} must hold real numbers, not {array.dtype}")


def require_finite(array: Array, name: str) -> None:
    finite = np.isfinite(array)
    if np.count_nonzero(finite) < array.size:
        where = tuple(int(index) for index in np.argwhere(~finite)[0])
        cause = "NaN" if math.isnan(array[where]) else "infinite"
        raise ValueError(f"{name}{list(where) or ''} is {cause}; every value must be finite")


def as_vector(values: ArrayLike, name: str, length: int | None = None) -> Array:
    vector = as_numbers(values, name)
    if vector.ndim != 1:
        raise ValueError(f"{name} must be one-dimensional, but has shape {vector.shape}")
    if length is not None and len(vector) != length:
        raise ValueError(f"{name} has {len(vector)} values, but {length} are needed")
    if length is None and not len(vector):
        raise ValueError(f"{name} has no rows")
    require_finite(vector, name)
    return vector


def as_matrix(values: ArrayLike, name: str, rows: int | None = None) -> Array:
    matrix = as_numbers(values, name)
    if matrix.shape[:1] == (0,):
        raise ValueError(f"{name} has no rows")
    if matrix.ndim != 2:
        raise ValueError(
            f"{name} must be two-dimensional (rows by columns), but has shape {matrix.shape}"
        )
    if rows is not None and len(matrix) != rows:
        raise ValueError(f"{name} has {len(matrix)} rows, but {rows} are needed")
    require_finite(matrix, name)
    return matrix


def as_problem(X: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    design, response = as_matrix(X, "X"), as_vector(y, "y")
    if len(design) != len(response):
        raise ValueError(f"X has {len(design)} rows, but y has {len(response)} values")
    return design, response


def as_weights(values: ArrayLike, length: int) -> Array:
    weights = as_vector(values, "weights", length)
    lowest = int(weights.argmin())
    if weights[lowest] < 0:
        raise ValueError(f"weights[{lowest}] is negative ({weights[lowest]:g})")
    if not np.count_nonzero(weights):
        raise ValueError("weights are all zero, which leaves no rows to fit")
    return weights


def as_amount(value: float, name: str) -> float:
    """A finite number that is zero or more."""
    if not 0 <= value < math.inf:
        raise ValueError(f"{name} must be finite and not negative, but is {value}")
    return float(value)


def as_index(value: int, name: str, count: int) -> int:
    if not isinstance(value, int | np.integer) or not 0 <= value < count:
        raise ValueError(f"{name} must be a whole number from 0 to {count - 1}, but is {value}")
    return int(value)


def frozen(array: Array) -> Array:
    """Results are cached and shared, so writing to one must fail."""
    array.setflags(write=False)
    return array


def power_of_two(size: float) -> float:
    """The power of two that brings `size` into [1, 2). Dividing by it never rounds."""
    return math.ldexp(1.0, math.frexp(size)[1] - 1)


def largest(values: Array) -> float:
    """The largest absolute value in a vector. On short ones `argmax` is quicker than `max`."""
    sizes = np.abs(values)
    return float(sizes[sizes.argmax()]) if len(sizes) else 0.0


def norm(vector: Array, weights: Array | None = None) -> float:
    """Length of a vector whose squares are known not to overflow."""
    return math.sqrt(vector.dot(vector if weights is None else vector * weights))
