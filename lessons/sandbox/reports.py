"""The sandbox in numbers and words: readouts, tables, and what to know about the fit."""

import math
from typing import TYPE_CHECKING

import numpy as np

from regression_geometry import geometry as g
from regression_geometry.lessons.formula import Span, Tone
from regression_geometry.lessons.numbers import format_number
from regression_geometry.lessons.readouts import Bar, Cell, Formula, Number, Readout, Table
from regression_geometry.lessons.sandbox.model import Model
from regression_geometry.lessons.sandbox.plots import shortened
from regression_geometry.lessons.sandbox.shelf import FILE
from regression_geometry.lessons.tables import bundled_tables

if TYPE_CHECKING:
    from regression_geometry.lessons.course.sandbox import Sandbox

_PREVIEW_ROWS, _PREVIEW_COLUMNS = 6, 40
_KINDS = {"numeric": "numbers", "date": "dates", "text": "text"}


def fit_readouts(lesson: "Sandbox") -> dict[str, Readout]:
    design, model = lesson.design, lesson.model
    ols, fit = model.ols, model.chosen
    why = getattr(fit, "reason", None) or "the column is a combination of the others"
    total = ols.total_ss if ols.has_constant else ols.total_ss_uncentred
    share = ols.r_squared if fit is ols else 1 - fit.rss / total if total else math.nan
    drawn = len(lesson.diagnosed_rows)
    return {
        "n": design.n,
        "intercept": Number(fit.coefficients[0], 4, why=why) if lesson.intercept else 0.0,
        "slope": Number(fit.coefficients[design.first], 4, why=why),
        "slope-name": "slope" if lesson.power == 1 and not lesson.interaction else "coef. of x",
        "rss": Number(fit.rss, why=why),
        "r-squared": Number(share, why="y does not vary" if fit is model.shown else why),
        "r-kind": "" if ols.has_constant else "(uncentred)",
        "method": lesson.estimator_name,
        "plot-kind": "added-variable plot" if lesson.is_adjusted else "a point per row",
        "drawn": f"All {design.n:,} rows" if drawn == design.n else _thinned(drawn, design.n),
        "thinned": "" if drawn == design.n else f"· {drawn:,} drawn; the fit uses all",
        "slice": _slice(lesson),
        **_sums(model, total),
    }


def table_readouts(lesson: "Sandbox") -> dict[str, Readout]:
    """What is known of the table. None of it changes during a drag."""
    design, table = lesson.design, lesson.source_table
    columns = table.columns[:_PREVIEW_COLUMNS]
    rows: list[list[Cell]] = [
        ["", *("undecided" if c.question else _KINDS[c.kind] for c in columns)]
    ]
    for row in range(min(_PREVIEW_ROWS, table.row_count)):
        rows.append([str(table.lines[row]), *(shortened(c.shown(row)) for c in columns)])
    selection = design.selection
    about = ""
    if not lesson.source.startswith(FILE):
        entry = next(entry for entry in bundled_tables() if entry.slug == lesson.source)
        about = f"{entry.shows} Source: {entry.credit} Licence: {entry.licence}."
    used = f"{design.n:,} row{'s' * (design.n != 1)} used"
    offered = [offer.text for offer in table.offers]
    notes = [note for note in (*table.notes, *selection.notes) if note not in offered]
    if design.variables["x"].kind == "date":
        notes.append("Dates count in days from 1 January 1970, so the slope is per day.")
    return {
        "title": lesson.title,
        "used": used
        + (f", {selection.dropped:,} dropped" if selection.dropped else "")
        + (", edited" if lesson.edits else "")
        + (f" · {len(notes)} note{'s' * (len(notes) > 1)}" if notes else ""),
        "reasons": " ".join([*selection.reasons, *notes]) or "No row was dropped.",
        "about": about,
        "shape": f"{table.row_count:,} rows and {len(table.columns):,} columns",
        "preview": Table(["Line", *(shortened(column.name) for column in columns)], rows),
        "baselines": " ".join(design.baselines),
    }


def coefficient_table(model: Model) -> Table:
    names, ols, fit = [term.name for term in model.design.terms], model.ols, model.chosen
    if fit is ols:
        headings = ["Estimate", "Std. error", "t", "p"]
        columns = [ols.coefficients, ols.standard_errors, ols.t_values, ols.p_values]
    else:
        headings, columns = ["Estimate", "Least squares"], [fit.coefficients, ols.coefficients]
        if isinstance(fit, g.InstrumentalFit):
            headings.insert(1, "Std. error")
            columns.insert(1, fit.standard_errors)
    rows = [
        [name, *(_cell(heading, value) for heading, value in zip(headings, values, strict=True))]
        for name, values in zip(names, np.array(columns).T.tolist(), strict=True)
    ]
    return Table(["Coefficient", *headings], rows)


def anova_table(model: Model) -> Table:
    ols = model.ols
    rows: list[list[Cell]] = [
        [str(t.term), t.df, t.sum_of_squares, _cell("F", t.f_statistic), _cell("p", t.p_value)]
        for t in g.anova(ols, [term.group for term in model.design.terms])
    ]
    rows.append(["Residual", ols.df_residual, ols.rss, "", ""])
    return Table(["ANOVA, in order", "df", "Sum of squares", "F", "p"], rows)


def notice(lesson: "Sandbox") -> str:
    design, model = lesson.design, lesson.model
    ols, fit = model.ols, model.chosen
    if lesson.estimator != design.estimator:
        return "Choose an instrument for x. Until then, this is least squares."
    if fit is not model.shown:
        return (
            "The instrument says nothing about x, so there is no estimate. Least squares is drawn."
        )
    if ols.aliased.any():
        name = shortened(design.terms[int(ols.aliased.argmax())].name)
        return f"“{name}” adds no direction to the columns before it, so it has no coefficient."
    if not ols.df_residual:
        return "There are as many coefficients as rows, so the fit is perfect and tests nothing."
    if ols.has_constant and not ols.total_ss:
        return "Every y is the same, so there is no variation to explain: R² is undefined."
    if not ols.rss:
        return "y lies in the model, so e = 0. It makes no angle, and t and F are undefined."
    if isinstance(fit, g.InstrumentalFit) and fit.weak:
        return f"The instrument is weak: its first-stage F is {format_number(fit.first_stage_f)}."
    if isinstance(fit, g.TiedFit) and not fit.converged:
        return "This estimator did not settle on these data, so its fit is only approximate."
    if isinstance(fit, g.TiedFit) and lesson.held_view is None and not fit.unique:
        return "Several fits are equally good by this rule. One of them is shown."
    if lesson.source_table.offers and "totals" not in lesson.choices:
        return "The table seems to end in a row of totals. Press More to decide whether it counts."
    if lesson.weights and design.weights is None:
        return "Only least squares uses the weights."
    if ols.leverage.max() == 1:
        return (
            f"Point {ols.leverage.argmax() + 1} has leverage 1: the fit must pass through it, and "
            "it has no standardised residual."
        )
    return ""


def _sums(model: Model, total: float) -> dict[str, Readout]:
    ols, fit = model.ols, model.shown
    parts: list[tuple[str, float, Tone]]
    if fit is ols:
        explained = ols.model_ss if ols.has_constant else ols.model_ss_uncentred
        parts = [("model", explained, "fit"), ("residual", ols.rss, "residual")]
        words = "total = model + residual" + ("" if ols.has_constant else ", about 0")
    else:
        total, extra = fit.rss, g.length(fit.fitted - ols.fitted) ** 2
        parts = [("least", ols.rss, "residual"), ("extra", extra, "candidate")]
        words = "residual = least possible + extra"
    first, second = (Span(format_number(value), tone) for _, value, tone in parts)
    return {
        "identity": Formula([Span(f"{format_number(total)} = "), first, Span(" + "), second]),
        "identity-words": words,
        "sums-bar": Bar(parts),
    }


def _slice(lesson: "Sandbox") -> str:
    design = lesson.design
    rest = design.X.shape[1] - 1 - (design.partner >= 0)
    gone = "Centred. " if rest == lesson.intercept == 1 else "* Other columns taken out. "
    hidden = f"{max(0, design.n - 3):,} of {design.n:,} dimensions hidden"
    scaled = "" if design.weights is None else "; rows × √w"
    return f"{gone * bool(rest)}{hidden}{scaled}."


def _thinned(drawn: int, count: int) -> str:
    return f"{drawn:,} of {count:,} rows are drawn; the fit uses all"


def _cell(heading: str, value: float) -> Cell:
    if heading == "p" and value < 1e-4:
        return "< 0.0001"
    return Number(value, 3 if heading in ("t", "F", "p") else 4)
