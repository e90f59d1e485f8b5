"""The sandbox: any table, any model from the lists, and the same exact geometry."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import param

from regression_geometry.lessons import tables
from regression_geometry.lessons.handles import Changes
from regression_geometry.lessons.lesson import Lesson
from regression_geometry.lessons.readouts import Column, Number, Readout
from regression_geometry.lessons.refusal import Refusal
from regression_geometry.lessons.sandbox import plots, reports, source_code
from regression_geometry.lessons.sandbox.design import (
    ESTIMATORS,
    POWERS,
    WEIGHTINGS,
    Design,
    Recipe,
)
from regression_geometry.lessons.sandbox.edits import Edit, Replay, unlogged, with_cells
from regression_geometry.lessons.sandbox.model import Axes, Model
from regression_geometry.lessons.sandbox.sheet import Rows
from regression_geometry.lessons.sandbox.shelf import table_of
from regression_geometry.lessons.sandbox.vectors import vector_picture
from regression_geometry.lessons.steps import Button, Step
from regression_geometry.lessons.views import Card, Drawing, Plot, Stage

MAIN, CARDS = ("data", "vector"), ("fit", "sums")
ALL_ROWS_LISTED, ROWS_LISTED = 50, 15


class ColumnChoice(param.Selector):  # type: ignore[type-arg]
    """A column's name. Which names there are depends on the table, so `check` tests it."""

    def __init__(self, default: Any, label: str) -> None:
        super().__init__(default=default, label=label, check_on_set=True, instantiate=True)

    def _validate_value(self, value: Any, allow_None: Any = None) -> None:
        pass


class ColumnChoices(ColumnChoice, param.ListSelector):
    """Several names."""

    def _validate(self, val: Any) -> None:
        pass


class Sandbox(Lesson):
    slug = "sandbox"
    libraries = ("chardet", "openpyxl")
    cover = "data"
    # For the page's Table drawer.
    bundled = tables.bundled_tables()
    reading_settings = tables.SETTINGS
    largest_file = tables.MAX_BYTES
    most_rows = tables.MAX_ROWS

    source = param.String("penguins")
    title = param.String("Palmer penguins")
    choices: Any = param.Dict({})
    edits: Any = param.List([])
    response: Any = ColumnChoice("body_mass_g", "Response, $y$")
    predictor: Any = ColumnChoice("flipper_length_mm", "Predictor, $x$")
    second: Any = ColumnChoice("", "Second, $x₂$")
    controls: Any = ColumnChoices([], "Control for")
    indicator: Any = ColumnChoice("", "Indicators of")
    interaction: Any = ColumnChoice("", "$x$ times")
    power: Any = param.Selector(default=1, objects=POWERS, label="Powers of $x$")
    log_x = param.Boolean(False, label="Log of $x$")
    log_y = param.Boolean(False, label="Log of $y$")
    intercept = param.Boolean(True, label="Intercept")
    estimator: Any = param.Selector(default="ols", objects=ESTIMATORS, label="Estimator")
    weights: Any = ColumnChoice("", "Weights from")
    weighting: Any = param.Selector(default=1, objects=WEIGHTINGS, label="Each weight is")
    shrinkage = param.Number(0.3, bounds=(0, 0.99), label="Ridge or lasso shrinkage")
    instrument: Any = ColumnChoice("", "Instrument, $z$")
    adjusted = param.Boolean(True, label="Added-variable plot")
    adding = param.Boolean(False, label="Tap the chart to add points")

    views = {
        "data": Plot(subtitle="{plot-kind}", caption="{drawn}", named_ticks="xy"),
        "vector": Stage(subtitle="exact; columns show direction only", caption="{slice}"),
        "residuals": Plot("Residuals", "against the fit", "fitted", "residual", named_ticks="xy"),
        "quantiles": Plot("Normal Q-Q", "", "normal quantile", "std. residual"),
        "influence": Plot(
            "Influence", "with Cook's contours", "leverage", "std. residual", named_ticks="xy"
        ),
        "tables": Card("Tables", ["{coefficients}", "{anova}"], "tests need assumptions"),
    }
    cards = {
        "fit": Card(
            "The fit",
            [
                "$intercept {intercept}\u2003{slope-name} {slope}$",
                "$R² = {r-squared}$ {r-kind}\u2003$n = {n}$",
                "Residual sum of squares [{rss}](residual)",
            ],
            "{method}",
        ),
        "sums": Card("Sums of squares", ["${identity}$", "{sums-bar}"], "{identity-words}"),
    }
    buttons = {
        "add": Button("Add a point", lambda lesson: lesson.added_at_centre()),
        "delete": Button("Delete point {picked}", lambda lesson: lesson.removed(lesson.picked)),
        "restore": Button("Restore the data", {"edits": []}),
    }
    steps = (
        Step("play", MAIN, CARDS, ("response", "predictor", "adding", "add", "delete", "restore")),
        Step(
            "model",
            MAIN,
            CARDS,
            (
                *("response", "predictor", "second", "controls", "indicator", "interaction"),
                *("power", "log_x", "log_y", "intercept", "adjusted"),
            ),
        ),
        Step(
            "diagnostics",
            ("data", "residuals", "quantiles", "influence"),
            controls=("delete", "restore"),
        ),
        Step("tables", ("vector", "tables"), controls=("second", "controls")),
        Step(
            "estimator",
            MAIN,
            CARDS,
            ("estimator", "weights", "weighting", "shrinkage", "instrument"),
        ),
    )

    def __init__(self) -> None:
        super().__init__()
        self._replay: Replay | None = None
        self._picked: int | None = None

    @cached_property
    def source_table(self) -> tables.Table:
        return table_of(self.source, self.choices, self.title)

    @cached_property
    def recipe(self) -> Recipe:
        return Recipe.from_json({name: getattr(self, name) for name in Recipe._fields})

    @cached_property
    def replay(self) -> Replay:
        if self._replay is None or self._replay.table is not self.source_table:
            self._replay = Replay(self.source_table)
        return self._replay

    @cached_property
    def design(self) -> Design:
        return Design(self.replay.sheet(self.edits), self.recipe)

    @cached_property
    def model(self) -> Model:
        return Model(self.design, self.shrinkage)

    @cached_property
    def axes(self) -> Axes:
        return self.replay.axes(self.edits, self.design)

    @cached_property
    def drawn_rows(self) -> Rows:
        return self._steady_rows(plots.MOST_DRAWN)

    @cached_property
    def diagnosed_rows(self) -> Rows:
        """Fewer during a drag, which repaints every point of three charts at once."""
        if not self.shows("residuals"):
            return self.drawn_rows
        few = self._steady_rows(plots.MOST_DRAWN_IN_MOTION)
        return self.drawn_rows if self.held_view is None else few

    def _steady_rows(self, most: int) -> Rows:
        x, fit = self.design.x, self.model.ols
        return self.steady(f"rows:{most}", lambda: plots.rows_to_draw(x, fit, most))

    @property
    def picked(self) -> int:
        """The point with the roving handle: at first, the most influential."""
        if self._picked is None or self._picked >= self.design.n:
            self._picked = int(np.nan_to_num(self.model.ols.cooks_distance).argmax())
        return self._picked

    @property
    def handled_rows(self) -> list[int]:
        n = self.design.n
        return list(range(n)) if n <= plots.MOST_HANDLES else sorted({0, self.picked})

    @property
    def is_adjusted(self) -> bool:
        return bool(self.adjusted and not self.design.is_curve and self.design.estimator == "ols")

    @property
    def estimator_name(self) -> str:
        if self.design.weights is not None:
            return "Weighted least squares"
        return next(name for name, key in ESTIMATORS.items() if key == self.design.estimator)

    def pick(self, row: int) -> None:
        if not 0 <= row < self.design.n:
            raise Refusal(f"Choose a row from 1 to {self.design.n:,}.")
        self._picked = row

    def check(self) -> None:
        self.design  # noqa: B018

    def options(self, name: str) -> Sequence[tuple[Any, str]]:
        if not isinstance(self.parameters()[name], ColumnChoice):
            return super().options(name)
        takes_text = name in ("controls", "indicator", "interaction")
        taken = (
            () if name in ("response", "predictor", "weights") else (self.response, self.predictor)
        )
        chosen = getattr(self, name)
        names = [
            column.name
            for column in self.source_table.columns
            if (takes_text or column.kind != "text")
            and (column.name not in taken or column.name == chosen)
        ]
        none = [] if name in ("response", "predictor", "controls") else [("", "none")]
        return none + [(each, plots.shortened(each, 60)) for each in names]

    def moved(self, edits: list[Edit], row: int, x: float | None, y: float) -> Changes:
        """A point goes to (x, y) in the model's units."""
        if self.design.n <= plots.MOST_HANDLES:
            self._picked = row
        return {"edits": with_cells(edits, int(self.design.rows[row]), self._cells(x, y))}

    def added(self, like: int, x: float, y: float) -> Changes:
        """A new point, whose other columns are those of the point `like`."""
        self._picked = self.design.n
        return {"edits": [*self.edits, ["add", int(self.design.rows[like]), self._cells(x, y)]]}

    def added_at_centre(self) -> Changes:
        return self.added(self.picked, self.design.x.mean(), self.design.y.mean())

    def removed(self, row: int) -> Changes:
        if self.design.n == 1:
            raise Refusal("The last point cannot be deleted.")
        self._picked = None
        return {"edits": [*self.edits, ["delete", int(self.design.rows[row])]]}

    def _cells(self, x: float | None, y: float) -> dict[str, float]:
        across = {} if x is None else {self.predictor: float(unlogged(x, self.log_x))}
        return across | {self.response: float(unlogged(y, self.log_y))}

    def draw_data(self) -> Drawing:
        return plots.data_plot(self)

    def draw_vector(self) -> Drawing:
        return vector_picture(self)

    def draw_residuals(self) -> Drawing:
        return plots.residual_plot(self)

    def draw_quantiles(self) -> Drawing:
        return plots.quantile_plot(self)

    def draw_influence(self) -> Drawing:
        return plots.influence_plot(self)

    def readouts(self) -> Mapping[str, Readout]:
        found = reports.fit_readouts(self) | {"picked": self.picked + 1}
        if self.shows("tables"):
            found["coefficients"] = reports.coefficient_table(self.model)
            found["anova"] = reports.anova_table(self.model)
        return found | self.steady("about", lambda: reports.table_readouts(self))

    def table_rows(self) -> Sequence[int]:
        n = self.design.n
        if n <= ALL_ROWS_LISTED:
            return range(n)
        start = self.picked - self.picked % ROWS_LISTED
        return sorted({0, *range(start, min(n, start + ROWS_LISTED))})

    def table(self) -> Sequence[Column]:
        design, fit, rows = self.design, self.model.shown, list(self.table_rows())
        typed = [
            Column(
                variable,
                plots.shortened(column.name, 14),
                [Number(value, 6) for value in column.values[rows].tolist()]
                if column.kind != "text"
                else [column.shown(row) for row in rows],
                "column",
            )
            for variable, column in sorted(design.variables.items())[:8]
            if variable != "y"
        ]
        y = design.variables["y"]
        return [
            *typed,
            Column(
                "y", plots.shortened(y.name, 14), [Number(v, 6) for v in y.values[rows].tolist()]
            ),
            Column("fitted", "ŷ", fit.fitted[rows], "fit"),
            Column("residual", "e", fit.residuals[rows], "residual"),
            Column("leverage", "h", self.model.ols.leverage[rows], "muted"),
            Column("line", "Line", [design.sheet.line(r) for r in design.rows[rows]], "muted"),
        ]

    def cell_is_editable(self, name: str) -> bool:
        return name in self.design.variables and self.design.variables[name].kind != "text"

    def cell_changes(self, name: str, row: int, value: float) -> Changes:
        if not self.cell_is_editable(name) or not 0 <= row < self.design.n:
            raise Refusal("That cell cannot be changed here.")
        cells = {self.design.variables[name].name: value}
        return {"edits": with_cells(self.edits, int(self.design.rows[row]), cells)}

    def code_values(self) -> Mapping[str, Any]:
        return source_code.code_values(self.model)

    def notice(self) -> str:
        return reports.notice(self)
