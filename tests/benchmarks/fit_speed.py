"""A fit with leverage and Cook's distance: its speed against statsmodels, and its growth with n."""

import time
import tracemalloc
from functools import partial

import numpy as np
from statsmodels.regression.linear_model import OLS

from benchmarks.report import Row
from regression_geometry.geometry import fit

TARGETS = {30: 3.0, 1_000: 3.0, 100_000: 2.0}
COLUMNS = (2, 6)
ROUNDS = 25
SMALL, LARGE = 100_000, 400_000


def problem(n, p):
    random = np.random.default_rng([n, p])
    X = np.column_stack([np.ones(n), random.normal(size=(n, p - 1))])
    return X, X @ random.normal(size=p) + random.normal(size=n)


def ours(X, y):
    model = fit(X, y)
    return model.coefficients, model.residuals, model.leverage, model.cooks_distance


def theirs(X, y):
    model = OLS(y, X).fit()
    influence = model.get_influence()
    return model.params, model.resid, influence.hat_matrix_diag, influence.cooks_distance[0]


def theirs_trimmed(X, y):
    """statsmodels' cooks_distance always computes p-values too; this spares it that work."""
    model = OLS(y, X).fit()
    influence = model.get_influence()
    leverage = influence.hat_matrix_diag
    cooks = influence.resid_studentized_internal**2 * leverage / (1 - leverage) / X.shape[1]
    return model.params, model.resid, leverage, cooks


def best_times(jobs, calls):
    """The least time a call of each job takes, the jobs taking turns so that noise hits all."""
    best = [np.inf] * len(jobs)
    for _ in range(ROUNDS):
        for index, job in enumerate(jobs):
            for _ in range(calls):
                start = time.perf_counter()
                job()
                best[index] = min(best[index], time.perf_counter() - start)
    return best


def peak_memory(job):
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def against_statsmodels(n, p):
    data = problem(n, p)
    for mine, other in zip(ours(*data), theirs(*data), strict=True):
        np.testing.assert_allclose(mine, other, rtol=1e-7, atol=1e-11)
    jobs = [partial(job, *data) for job in (ours, theirs, theirs_trimmed)]
    mine, other, trimmed = best_times(jobs, 40 if n < SMALL else 2)
    return Row(
        f"Fit, leverage and Cook's against statsmodels, {n:,} × {p}",
        other / mine,
        TARGETS[n],
        detail=f"{mine * 1e3:.3g} ms against {other * 1e3:.3g} ms; "
        f"{trimmed / mine:.2g}x if it skips its p-values",
    )


def growth():
    """Linear growth gives 1 and quadratic growth 4. Time gets some room for cache misses."""
    jobs = [partial(ours, *problem(n, COLUMNS[-1])) for n in (SMALL, LARGE)]
    measured = {
        "time": (best_times(jobs, 1), 2.0, 1e3, "ms"),
        "memory": ([peak_memory(job) for job in jobs], 1.1, 1e-6, "MB"),
    }
    return [
        Row(
            f"Fit {what} a row, {LARGE:,} rows against {SMALL:,}",
            large / LARGE / (small / SMALL),
            target,
            higher_is_better=False,
            detail=f"{large * scale:.3g} {unit} against {small * scale:.3g} {unit}",
        )
        for what, ((small, large), target, scale, unit) in measured.items()
    ]


def measure() -> list[Row]:
    return [against_statsmodels(n, p) for n in TARGETS for p in COLUMNS] + growth()
