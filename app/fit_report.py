"""The fit of a table's columns, as `regression-geometry fit` reports it."""

import math
import textwrap
from collections.abc import Sequence

import numpy as np

from regression_geometry.geometry import Array, fit, indicators
from regression_geometry.lessons.numbers import format_number
from regression_geometry.lessons.tables import MAX_CELLS, Column, Table, TableError, select

_DIGITS = 5
_MOST_TERMS = 500
_SMALLEST_P = 0.0001
# Plain characters survive any console, and paste into a spreadsheet as numbers.
_TO_ASCII = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789")
_PER_TERM = {
    "coefficients": "Coefficient",
    "standard_errors": "Std. error",
    "t_values": "t",
    "p_values": "p",
}
_OVERALL = {
    "r_squared": "R-squared",
    "adjusted_r_squared": "Adjusted R-squared",
    "rss": "Residual sum of squares",
    "sigma": "Residual standard deviation",
    "f_statistic": "F",
    "f_p_value": "p for F",
}


class FitReport:
    """Least squares of the column `y` on an intercept and the columns `x`."""

    def __init__(self, table: Table, y: str, x: Sequence[str]) -> None:
        self.selection = select(table, [y, *x], numeric=[y])
        self.response, *self.predictors = self.selection.columns
        self.terms, design = _design(self.predictors, self.selection.n)
        self.fit = fit(design, self.response.values)
        baselines = [
            f'"{column.name}" is text: each category is compared with "{column.categories[0]}".'
            if len(column.categories) > 1
            else f'"{column.name}" has only one category, so it adds nothing to the model.'
            for column in self.predictors
            if column.kind == "text"
        ]
        self.notes = [*table.notes, *self.selection.notes, *baselines]

    def as_json(self) -> dict[str, object]:
        """Every digit, with None for a value that is undefined or infinite."""
        return {
            "n": self.selection.n,
            "response": self.response.name,
            "terms": self.terms,
            **{key: list(map(_finite, getattr(self.fit, key))) for key in _PER_TERM},
            **{key: _finite(getattr(self.fit, key)) for key in _OVERALL},
            "rank": int(self.fit.rank),
            "df_residual": int(self.fit.df_residual),
            "undefined": self._undefined(),
            "dropped": self.selection.dropped,
            "dropped_because": list(self.selection.reasons),
            "notes": self.notes,
        }

    def as_text(self) -> str:
        names = ", ".join(column.name for column in self.predictors)
        per_term = [
            [term, *(_shown(key, getattr(self.fit, key)[index]) for key in _PER_TERM)]
            for index, term in enumerate(self.terms)
        ]
        overall = [[label, _shown(key, getattr(self.fit, key))] for key, label in _OVERALL.items()]
        overall.append(["Residual degrees of freedom", str(self.fit.df_residual)])
        paragraphs = [
            [
                f"Least squares of {self.response.name} on {names}",
                *_wrapped(self.selection.summary),
            ],
            _aligned([["", *_PER_TERM.values()], *per_term]),
            _aligned(overall),
            [line for note in (*self._causes(), *self.notes) for line in _wrapped(note, "- ")],
        ]
        return "\n\n".join("\n".join(lines) for lines in paragraphs if lines)

    def _undefined(self) -> dict[str, str]:
        causes = {key: self.fit.why_undefined(key) for key in (*_PER_TERM, *_OVERALL)}
        return {key: cause for key, cause in causes.items() if cause}

    def _causes(self) -> list[str]:
        """One sentence for each reason that some value is not a number."""
        by_cause: dict[str, dict[str, None]] = {}
        for index, term in enumerate(self.terms):
            is_aliased = self.fit.aliased[index]
            for key in ("coefficients",) if is_aliased else _PER_TERM:
                if cause := self.fit.why_undefined(key, index):
                    by_cause.setdefault(cause, {})[term if is_aliased else _PER_TERM[key]] = None
        for key, label in _OVERALL.items():
            if cause := self.fit.why_undefined(key):
                by_cause.setdefault(cause, {})[label] = None
        return [
            f"No finite value for {', '.join(labels)}, because {cause}."
            for cause, labels in by_cause.items()
        ]


def _design(predictors: Sequence[Column], n: int) -> tuple[list[str], Array]:
    terms = ["(Intercept)"]
    for column in predictors:
        levels = [f"{column.name} = {' '.join(level.split())}" for level in column.categories[1:]]
        terms += levels if column.kind == "text" else [column.name]
    if len(terms) > _MOST_TERMS or n * len(terms) > MAX_CELLS:
        raise TableError(
            f"The model has {len(terms):,} coefficients for {n:,} rows, past the limit of "
            f"{min(_MOST_TERMS, MAX_CELLS // n):,}. Choose fewer predictors or fewer categories."
        )
    blocks = [
        indicators(column.codes)[0] if column.kind == "text" else column.values
        for column in predictors
    ]
    return terms, np.column_stack([np.ones(n), *blocks])


def _finite(value: float) -> float | None:
    return float(value) + 0.0 if math.isfinite(value) else None


def _shown(key: str, value: float) -> str:
    is_p = key in ("p_values", "f_p_value")
    if is_p and value < _SMALLEST_P:
        return f"< {_SMALLEST_P}"
    text = format_number(float(value), 3 if is_p or key == "t_values" else _DIGITS)
    return text.replace(" × 10", "e").replace("∞", "infinite").translate(_TO_ASCII)


def _aligned(rows: list[list[str]]) -> list[str]:
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return ["  ".join([row[0].ljust(first), *map(str.rjust, row[1:], widths)]) for row in rows]


def _wrapped(text: str, bullet: str = "") -> list[str]:
    indent = " " * len(bullet)
    return textwrap.wrap(
        text, 100, initial_indent=bullet, subsequent_indent=indent, break_on_hyphens=False
    )
