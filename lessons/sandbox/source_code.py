"""The parts of the NumPy and R code that depend on the sandbox's model."""

from typing import Any

from regression_geometry.lessons.code import Source, literal
from regression_geometry.lessons.sandbox.model import Model

DATA_FILE = "fit-data.csv"
_MOST_VALUES_WRITTEN_OUT = 4000
_VALUES_A_LINE = 12

_REWEIGHTED = Source(
    python="""b = np.linalg.lstsq(X, y)[0]
for _ in range({rounds}):  # Reweighted least squares closes in on the answer.
    size = np.abs(y - X @ b)
    root = 1 / np.sqrt(np.maximum(size, {python}))
    b = np.linalg.lstsq(X * root[:, None], y * root)[0]""",
    r="""b <- lm.fit(X, y)$coefficients
for (i in 1:{rounds}) {{  # Reweighted least squares closes in on the answer.
  size <- abs(drop(y - X %*% b))
  b <- lm.wfit(X, y, 1 / pmax(size, {r}), tol = 1e-13)$coefficients
}}""",
)
_ESTIMATORS = {
    "ols": Source(
        python="""root = np.sqrt(w)
unit = np.linalg.norm(X, axis=0)  # Columns of one length keep the solver accurate.
b = np.linalg.lstsq(X / unit * root[:, None], y * root)[0] / unit""",
        r="fit <- lm(y ~ 0 + X, weights = w, tol = 1e-13)\nb <- coef(fit)",
    ),
    "huber": _REWEIGHTED,
    "l1": _REWEIGHTED,
    "ridge": Source(
        python="b = np.linalg.solve(X.T @ X + {penalty} * np.diag(X.var(axis=0)), X.T @ y)",
        r="""variance <- colMeans(scale(X, scale = FALSE)^2)
b <- drop(solve(crossprod(X) + {penalty} * diag(variance, ncol(X)), crossprod(X, y), tol = 0))""",
    ),
    "lasso": Source(
        python="""means = X.mean(axis=0) * {first}
C, b = X - means, np.zeros(X.shape[1])
for _ in range(2000):  # Coordinate descent.
    for j in range({first}, len(b)):
        pull = C[:, j] @ (y - C @ b + C[:, j] * b[j])
        b[j] = np.sign(pull) * max(abs(pull) - {penalty} * X[:, j].std(), 0) / (C[:, j] @ C[:, j])
b[0] += (y.mean() - means @ b) * {first}""",
        r="""means <- colMeans(X) * {first}
C <- sweep(X, 2, means)
spread <- sqrt(colMeans(scale(X, scale = FALSE)^2))
b <- numeric(ncol(X))
for (i in 1:2000) for (j in ({first} + 1):ncol(X)) {{  # Coordinate descent.
  pull <- sum(C[, j] * (y - C %*% b + C[, j] * b[j]))
  b[j] <- sign(pull) * max(abs(pull) - {penalty} * spread[j], 0) / sum(C[, j]^2)
}}
b[1] <- b[1] + (mean(y) - sum(means * b)) * {first}""",
    ),
    "iv": Source(
        python="""Z = X.copy()
Z[:, {first}] = z
b = np.linalg.lstsq(Z @ np.linalg.lstsq(Z, X)[0], y)[0]""",
        r="""Z <- X
Z[, {first} + 1] <- z
b <- lm.fit(as.matrix(lm.fit(Z, X)$fitted.values), y)$coefficients""",
    ),
}
_FLOORS: dict[str, dict[str, Any]] = {
    "huber": {
        "rounds": 500,
        "python": "1.345 * np.median(size) / 0.67449",
        "r": "1.345 * median(size) / 0.67449",
    },
    "l1": {"rounds": 3000, "python": "1e-10 * y.std()", "r": "1e-10 * sd(y)"},
}


def code_values(model: Model) -> dict[str, Any]:
    design = model.design
    kind = design.estimator
    # The page gives an aliased column no coefficient; NumPy would share one out to it.
    keeps_all = kind in ("ridge", "lasso") or model.ols.aliased.all()
    terms = [
        t for t, gone in zip(design.terms, model.ols.aliased, strict=True) if keeps_all or not gone
    ]
    blanks = {"first": design.first, **_FLOORS.get(kind, {})}
    if kind in ("ridge", "lasso"):
        blanks["penalty"] = repr(float(model.penalty))
    codes = ["ones" if term.code == "1" else term.code for term in terms]
    weights = "ones" if design.weights is None else f"v ** {design.recipe.weighting}.0"
    shown = [("intercept", 0)] * design.first
    shown += [("slope", terms.index(design.predictor))] if design.predictor in terms else []
    return {
        "data": Source({language: _data(model, language) for language in ("python", "r")}),
        "response": _same(design.response.code),
        "columns": _same(", ".join(codes)),
        "names": [term.name for term in terms],
        "weights": _same(weights),
        "estimate": Source({k: text.format(**blanks) for k, text in _ESTIMATORS[kind].items()}),
        "report": Source(
            python="\n".join(f'print("{name}", b[{at}])' for name, at in shown),
            r="\n".join(f'cat("{name}", b[{at + 1}], "\\n")' for name, at in shown),
        ),
    }


def _same(code: str) -> Source:
    return Source(python=code, r=code)


def _data(model: Model, language: str) -> str:
    variables, is_r = model.design.variables, language == "r"
    written_out = model.design.n * len(variables) <= _MOST_VALUES_WRITTEN_OUT
    lines = []
    if not written_out:
        lines.append(f"# Save {DATA_FILE} first: Table, then Download the fit's rows.")
        lines.append(
            f'data <- read.csv("{DATA_FILE}", fileEncoding = "UTF-8-BOM")'
            if is_r
            else f'data = np.genfromtxt("{DATA_FILE}", delimiter=",", names=True, '
            'encoding="utf-8-sig")'
        )
    for variable, column in variables.items():
        # ascii() leaves no character that could end a comment.
        coded = f", coded from 0: {ascii(column.categories)[:300]}" if column.categories else ""
        lines.append(f"# {column.name!a}{coded}")
        value = f'data[["{variable}"]]' if is_r else f'data["{variable}"]'
        if written_out:
            items = [literal(item, language) for item in column.values.tolist()]
            starts = range(0, len(items), _VALUES_A_LINE)
            body = ",\n    ".join(", ".join(items[at : at + _VALUES_A_LINE]) for at in starts)
            value = f"c(\n    {body})" if is_r else f"np.array([\n    {body}], dtype=float)"
        lines.append(f"{variable} {'<-' if is_r else '='} {value}")
    return "\n".join(lines)
