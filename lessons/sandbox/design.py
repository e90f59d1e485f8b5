"""From the choices in the lists to a response, a design matrix and weights."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from regression_geometry.geometry import Array
from regression_geometry.lessons.refusal import Refusal, quoted
from regression_geometry.lessons.sandbox.sheet import Sheet
from regression_geometry.lessons.tables import MAX_CATEGORIES, Column, select

ESTIMATORS = {
    "Least squares": "ols",
    "Huber": "huber",
    "Least absolute (L1)": "l1",
    "Ridge": "ridge",
    "Lasso": "lasso",
    "Instrumental variable": "iv",
}
WEIGHTINGS = {"the column": 1, "1 / it": -1, "1 / it²": -2}
POWERS = {"none": 1, "square": 2, "and cube": 3}
MOST_COLUMNS = 120
MOST_CELLS = 4_000_000
_LARGEST = 1e75


class Recipe(NamedTuple):
    """The model, by the names of its columns. "" is no column."""

    response: str
    predictor: str
    second: str = ""
    controls: list[str] = []  # noqa: RUF012
    indicator: str = ""
    interaction: str = ""
    power: int = 1
    log_x: bool = False
    log_y: bool = False
    intercept: bool = True
    weights: str = ""
    weighting: int = 1
    estimator: str = "ols"
    instrument: str = ""

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> "Recipe":
        """Stored values, which may have been tampered with."""
        kinds = {name: type(value) for name, value in cls("", "")._asdict().items()}
        if {"response", "predictor"} <= values.keys() and all(
            type(value) is kinds.get(name) for name, value in values.items()
        ):
            recipe = cls(**values)
            if (
                all(isinstance(name, str) for name in recipe.controls)
                and recipe.power in POWERS.values()
                and recipe.weighting in WEIGHTINGS.values()
            ):
                return recipe
        raise Refusal("That is not one of the choices for the model.")

    def to_json(self) -> dict[str, Any]:
        usual = self._field_defaults
        return {name: value for name, value in self._asdict().items() if value != usual.get(name)}


@dataclass(frozen=True, eq=False)
class Term:
    """One column of the design. `code` computes it in both Python and R."""

    name: str
    group: str
    code: str
    values: Array


class Design:
    """The columns are the intercept, x, its powers, the other predictors, and interactions."""

    def __init__(self, sheet: Sheet, recipe: Recipe) -> None:
        self.sheet, self.recipe = sheet, recipe
        self.estimator = recipe.estimator
        if recipe.estimator == "iv" and not recipe.instrument:
            self.estimator = "ols"
        weights = recipe.weights if self.estimator == "ols" else ""
        instrument = recipe.instrument if self.estimator == "iv" else ""
        extras = [recipe.second, *recipe.controls, recipe.indicator, recipe.interaction]
        taken = ("", recipe.response, recipe.predictor)
        others = [name for name in dict.fromkeys(extras) if name not in taken]
        optional = [name for name in (recipe.second, weights, instrument) if name]
        numeric = [recipe.response, recipe.predictor, *optional]
        names = list(dict.fromkeys(numeric + others))
        self.selection = select(sheet.part(names), names, numeric)
        self.columns = dict(zip(names, self.selection.columns, strict=True))
        self.rows, self.n = self.selection.rows, self.selection.n
        self.variables: dict[str, Column] = {}
        """The data that the terms' code refers to."""
        self.baselines: list[str] = []

        self.response = self._numeric("y", recipe.response, recipe.log_y)
        self.predictor = self._numeric("x", recipe.predictor, recipe.log_x)
        self.instrument = self._numeric("z", instrument) if instrument else None
        self.weights = self._weights(weights) if weights else None
        self.terms = self._terms(others)
        self.x, self.y = self.predictor.values, self.response.values
        self.X = np.array([term.values for term in self.terms]).T
        if not max(np.abs(self.X).max(), np.abs(self.y).max()) < _LARGEST:
            raise Refusal("Some of these values are too large to square. Use larger units.")
        self.first = int(recipe.intercept)
        """The position of x."""
        self.is_curve = not others
        """Whether the fit depends on x alone."""
        has_second = recipe.second in others
        self.partner = self.first + (recipe.power if has_second else 1)
        """The position of the column that shares the picture's floor with x, or -1."""
        if self.estimator != "ols" or not (has_second or recipe.power > 1):
            self.partner = -1

    def _terms(self, others: list[str]) -> list[Term]:
        recipe, x = self.recipe, self.predictor
        terms = [Term("Intercept", "Intercept", "1", np.ones(self.n))] if recipe.intercept else []
        terms.append(x)
        for power, sign in ((2, "²"), (3, "³"))[: recipe.power - 1]:
            name = f"({x.name}){sign}" if " " in x.name else x.name + sign
            with np.errstate(over="ignore"):
                terms.append(Term(name, name, f"{x.code} ** {power}", x.values**power))
        crossed: list[Term] = []
        for number, name in enumerate(others, 2):
            grouped = self.columns[name].kind == "text" or name == recipe.indicator != recipe.second
            variable = f"x{number}"
            block = (
                self._indicators(variable, name, len(terms))
                if grouped
                else [self._numeric(variable, name)]
            )
            terms += block
            crossed = block if name == recipe.interaction else crossed
        self._check_width(len(terms) + len(crossed))
        for term in crossed:
            names = f"{x.name} × {term.name}", f"{x.name} × {term.group}"
            with np.errstate(over="ignore"):
                terms.append(Term(*names, f"{x.code} * {term.code}", x.values * term.values))
        return terms

    def _numeric(self, variable: str, name: str, log: bool = False) -> Term:
        column = self.variables[variable] = self.columns[name]
        if not log:
            return Term(column.name, column.name, variable, column.values)
        self._require_positive(column, "A logarithm needs")
        label = f"log {column.name}"
        return Term(label, label, f"log({variable})", np.log(column.values))

    def _indicators(self, variable: str, name: str, width: int) -> list[Term]:
        column = self.variables[variable] = self.columns[name]
        levels, firsts = np.unique(column.values, return_index=True)
        if len(levels) > MAX_CATEGORIES:
            raise Refusal(
                f"{quoted(name, 60)} has {len(levels):,} different values; the limit for "
                f"indicators is {MAX_CATEGORIES}. Choose another column."
            )
        # With no intercept, the first set of indicators keeps every level, as in R.
        skipped = int(self.recipe.intercept or bool(self.baselines))
        self._check_width(width + len(levels) - skipped)
        labels = [column.shown(row) for row in firsts.tolist()]
        self.baselines.append(
            f"Each level of {quoted(name, 60)} is compared with {quoted(labels[0], 60)}."
            if skipped
            else f"Each level of {quoted(name, 60)} has an intercept of its own."
        )
        return [
            Term(f"{name}: {label}", name, f"({variable} == {level!r})", column.values == level)
            for label, level in zip(labels[skipped:], levels.tolist()[skipped:], strict=True)
        ]

    def _weights(self, name: str) -> Array:
        column = self.variables["v"] = self.columns[name]
        self._require_positive(column, "Weights need")
        if not 1e-30 < column.values.min() <= column.values.max() < 1e30:
            raise Refusal(f"The values of {quoted(name, 60)} are too extreme to be weights.")
        return column.values ** float(self.recipe.weighting)

    def _require_positive(self, column: Column, who: str) -> None:
        if count := np.count_nonzero(column.values <= 0):
            raise Refusal(
                f"{who} values above 0, but {quoted(column.name, 60)} would be 0 or less in "
                f"{count:,} of {self.n:,} rows."
            )

    def _check_width(self, width: int) -> None:
        most = min(MOST_COLUMNS, MOST_CELLS // self.n)
        if width > most:
            raise Refusal(
                f"That model has at least {width} columns; with {self.n:,} rows the limit is "
                f"{most}. Choose fewer controls, or ones with fewer categories."
            )
