"""Tail areas of the F and t distributions, from the incomplete beta function."""

import math
from functools import lru_cache
from statistics import NormalDist


def f_p_value(f: float, df1: float, df2: float) -> float:
    """P(F > f); NaN for a NaN statistic."""
    if math.isnan(f):
        return math.nan
    _require_degrees(df1=df1, df2=df2)
    if f <= 0:
        return 1.0
    odds = float(f) * df1 / df2
    if math.isinf(odds):
        return 0.0
    return _beta_area(df2 / 2, df1 / 2, 1 / (1 + odds), odds / (1 + odds))


def t_p_value(t: float, df: float) -> float:
    """P(|T| > |t|), the two-sided p-value."""
    if not math.isnan(t):
        _require_degrees(df=df)
    return f_p_value(float(t) * float(t), 1, df)


@lru_cache(maxsize=256)
def t_critical(level: float, df: float) -> float:
    """The t for which P(|T| ≤ t) is `level`; NaN with no degrees of freedom."""
    if not 0 < level < 1:
        raise ValueError(f"level must be between 0 and 1, but is {level}")
    if df == 0:
        return math.nan
    _require_degrees(df=df)
    # The tail is convex, so Newton's steps from the normal quantile rise to the answer.
    t = -NormalDist().inv_cdf((1 - level) / 2)
    log_peak = -_log_beta(df / 2, 0.5) - math.log(df) / 2
    for _ in range(200):
        density = math.exp(log_peak - (df + 1) / 2 * math.log1p(t * t / df))
        step = (t_p_value(t, df) - (1 - level)) / (2 * density)
        t += step
        if step <= 1e-12 * t:
            break
    return t


def _require_degrees(**degrees: float) -> None:
    for name, value in degrees.items():
        if not 0 < value < math.inf:
            raise ValueError(f"{name} must be positive and finite, but is {value}")


def _log_beta(a: float, b: float) -> float:
    small, large = sorted((a, b))
    if large < 100:
        return math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    # Stirling's series, because two large log-gammas would cancel.
    total = a + b
    tails = [1 / (12 * z) - 1 / (360 * z**3) + 1 / (1260 * z**5) for z in (large, total)]
    ratio = small - (large - 0.5) * math.log1p(small / large) - small * math.log(total)
    return math.lgamma(small) + ratio + tails[0] - tails[1]


def _beta_area(a: float, b: float, x: float, rest: float) -> float:
    """Iₓ(a, b), with rest = 1 − x given separately to keep its digits."""
    if not x or not rest:
        return x
    mirrored = x > (a + 1) / (a + b + 2)
    if mirrored:
        a, b, x, rest = b, a, rest, x
    log_x = math.log(x) if x < 0.5 else math.log1p(-rest)
    log_rest = math.log(rest) if rest < 0.5 else math.log1p(-x)
    area = math.exp(a * log_x + b * log_rest - _log_beta(a, b)) / (a * _beta_fraction(a, b, x))
    return 1 - area if mirrored else area


def _beta_fraction(a: float, b: float, x: float) -> float:
    """The continued fraction 1 + d₁/(1 + d₂/(1 + …)) of the incomplete beta, by Lentz's method."""
    value, upper, lower = 1.0, 1.0, 0.0
    for index in range(1, 100_000):
        m = index // 2
        numerator = -(a + m) * (a + b + m) if index % 2 else m * (b - m)
        term = numerator * x / ((a + index - 1) * (a + index))
        lower = 1 / (1 + term * lower or 1e-300)
        upper = 1 + term / upper or 1e-300
        value *= upper * lower
        if index % 2 and abs(upper * lower - 1) < 1e-15:
            return value
    raise ArithmeticError(f"the tail area did not converge for a={a}, b={b}")
