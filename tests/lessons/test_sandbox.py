"""The sandbox's models, pictures and edits, against statsmodels and identities."""

import base64
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats

from regression_geometry.lessons.sandbox.ticks import ticks_for
from regression_geometry.lessons.views import Box
from support import programs
from support.sandbox import Visit
from support.servers import ROOT

PENGUINS = pd.read_csv(ROOT / "assets" / "data" / "penguins.csv").rename(
    columns={"body_mass_g": "y", "flipper_length_mm": "x", "bill_depth_mm": "d"}
)
MODELS = {
    "y ~ x": {},
    "y ~ 0 + x": {"intercept": False},
    "y ~ x + d + species + sex": {"second": "bill_depth_mm", "controls": ["species", "sex"]},
    "np.log(y) ~ np.log(x)": {"log_x": True, "log_y": True},
    "y ~ x + I(x**2) + C(year)": {"power": 2, "indicator": "year"},
    "y ~ x * species": {"interaction": "species"},
    "y ~ 0 + x + species": {"intercept": False, "controls": ["species"]},
}
ESTIMATES = [
    {"weights": "bill_depth_mm", "weighting": -2, "interaction": "sex", "log_y": True},
    {"estimator": "huber", "controls": ["species"]},
    {"estimator": "l1", "predictor": "bill_length_mm"},
    {"estimator": "ridge", "second": "bill_depth_mm"},
    {"estimator": "lasso", "controls": ["species", "bill_depth_mm"], "shrinkage": 0.1},
    {"estimator": "iv", "instrument": "bill_length_mm", "controls": ["sex"]},
]


def points_of(mark):
    return np.frombuffer(base64.b64decode(mark["at"])).reshape(-1, 2)


def cloud_of(visit, view):
    (cloud,) = (mark for mark in visit.engine.drawings[view].marks if mark["kind"] == "cloud")
    return cloud["rows"], points_of(cloud)


def noisy_csv(rows):
    x, e = np.random.default_rng(0).normal(size=(2, rows))
    return "\n".join(["x,y", *(f"{a},{a + b}" for a, b in zip(x, e, strict=True))]).encode()


@pytest.mark.parametrize("formula", MODELS)
def test_a_model_agrees_with_statsmodels_and_lifting_moves_no_coefficient(formula):
    visit, expected = Visit().choose(**MODELS[formula]), smf.ols(formula, PENGUINS).fit()
    slope = expected.params["np.log(x)" if "log" in formula else "x"]
    assert (visit["n"], visit["slope"], visit["rss"]) == pytest.approx(
        (expected.nobs, slope, expected.ssr)
    )
    before = visit.engine.lesson.model.ols
    (height,) = visit.engine.handle("lift").values
    assert height**2 == pytest.approx(expected.ssr)
    visit.drop("lift", 2 * height)
    after, growth = visit.engine.lesson.model.ols, visit.engine.handle("lift").values[0] / height
    assert growth == pytest.approx(2, rel=0.05)
    assert after.coefficients == pytest.approx(before.coefficients, rel=1e-7)
    assert after.residuals == pytest.approx(growth * before.residuals, abs=1e-7 * height)
    visit.drop("slide", *np.multiply(0.5, visit.engine.handle("slide").values))
    assert visit["slope"] != pytest.approx(slope, rel=0.01)
    assert visit["rss"] == pytest.approx(after.rss)


def test_weights_and_the_other_estimators_agree_with_statsmodels():
    rows = PENGUINS.dropna(subset=["y"])
    weighted = smf.wls("y ~ x", rows, weights=1 / rows.d).fit()
    visit = Visit().choose(weights="bill_depth_mm", weighting=-1)
    assert visit.engine.handle("lift").values[0] ** 2 == pytest.approx(weighted.ssr)
    visit.drop("lift", 100)
    assert visit["slope"] == pytest.approx(weighted.params["x"])
    robust = smf.rlm("y ~ x", rows, M=sm.robust.norms.HuberT()).fit(tol=1e-12)
    assert Visit().choose(estimator="huber")["slope"] == pytest.approx(robust.params["x"], rel=1e-5)
    plain = Visit()["slope"]
    for estimator in ("ridge", "lasso"):
        shrunk = Visit().choose(estimator=estimator, shrinkage=0.25)
        assert shrunk["slope"] == pytest.approx(0.75 * plain)
    instrumented = Visit().choose(estimator="iv", instrument="bill_depth_mm")
    assert instrumented["slope"] == pytest.approx(rows.d.cov(rows.y) / rows.d.cov(rows.x))


def test_another_estimator_is_drawn_at_its_true_distance_from_y():
    visit = Visit().choose(estimator="ridge", controls=["species", "sex"])
    marks = visit.engine.drawings["vector"].marks
    (gap,) = (m for m in marks if (m["kind"], m["tone"]) == ("line", "candidate"))
    start, end = points_of(gap).reshape(2, 3)
    assert np.sum((end - start) ** 2) == pytest.approx(visit["rss"])


def test_the_diagnostics_and_tables():
    visit = Visit().choose(controls=["species"])
    expected = smf.ols("y ~ x + species", PENGUINS).fit()
    influence = expected.get_influence()
    residuals = influence.resid_studentized_internal
    visit.ask("step", to="diagnostics")
    for view, across, up in (
        ("residuals", expected.fittedvalues, expected.resid),
        ("influence", influence.hat_matrix_diag, residuals),
    ):
        assert cloud_of(visit, view)[1] == pytest.approx(np.column_stack([across, up]))
    quantiles = stats.norm.ppf((np.arange(342) + 0.5) / 342)
    drawn = np.sort(cloud_of(visit, "quantiles")[1], axis=0)
    assert drawn == pytest.approx(np.column_stack([quantiles, np.sort(residuals)]))
    contours = [m for m in visit.engine.drawings["influence"].marks if m["tone"] == "accent"]
    h, r = points_of(contours[0]).T
    assert r**2 * h / (4 * (1 - h)) == pytest.approx(4 / 342)
    rows, adjusted = cloud_of(visit, "data")
    assert adjusted[:, 1] == pytest.approx(
        smf.ols("y ~ species", PENGUINS).fit().resid.values[rows]
    )
    visit.ask("step", to="tables")
    gain = smf.ols("y ~ x", PENGUINS).fit().ssr - expected.ssr
    assert visit["anova"][1][:3] == ["species", "2", f"{gain:.0f}"]
    assert visit["coefficients"][1][2] == f"{expected.bse['x']:.4g}"


def test_a_point_in_the_added_variable_plot_goes_where_it_is_put():
    visit = Visit(b"x,y,c\n1,2,5\n2,1,3\n3,7,4\n4,3,9\n5,9,1\n").choose(controls=["c"])
    visit.drop("point-3", 1)
    assert visit.engine.handle("point-3").values == pytest.approx([1])


def test_points_are_typed_added_and_deleted_and_the_download_has_them():
    visit = Visit(b"x,y,=name\n0,0,a\n1,,b\n2,2,@c\n4,1,d\n")
    assert (visit["n"], visit["x-1"]) == (3, 2)
    assert "no value in 1 row" in visit["reasons"]
    visit.ask("type", name="y", row=2, text="4")
    assert (visit["slope"], visit["rss"]) == (1, 0)
    assert "e = 0" in visit.engine.frame["notice"]
    visit.choose(adding=True).ask("tap", view="data", at=[5, 3], scale=[1, 1])
    visit.ask("remove", handle="point-0")
    assert visit.download("table").decode("utf-8-sig").splitlines() == [
        '"x","y","\'=name"',
        '1,,"b"',
        '2,2,"\'@c"',
        '4,4,"d"',
        '5,3,"d"',
    ]


def test_y_passes_through_the_floor_and_lifts_off_a_perfect_fit():
    visit = Visit()
    residual = visit["residual-0"]
    visit.drop("lift", 0)
    assert visit["rss"] == 0
    visit.drop("lift", -3000)
    assert visit["residual-0"] * residual < 0
    assert visit["rss"] == pytest.approx(3000**2)
    line = Visit(b"x,y\n1,2\n2,4\n3,6\n4,8\n")
    line.drop("lift", 1)
    assert (line["slope"], line["rss"]) == pytest.approx((2, 1))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (b"x,y\n1,2\n", "adds no direction"),
        (b"x,y\n1,2\n3,5\n", "as many coefficients"),
        (b"x,y\n0,2\n0,5\n0,1\n", "adds no direction"),
        (b"x,y\n1,0\n2,0\n3,0\n", "Every y is the same"),
        (b"x,y\n1,2\n1,5\n3,1\n", "leverage 1"),
        (b"x,y\n1e-40,2e60\n2e-40,5e60\n4e-40,1e60\n", ""),
        (b"x,y\n1700000001,2\n1700000002,5\n1700000004,1\n", ""),
    ],
)
def test_a_degenerate_table_is_explained_in_every_step_and_by_every_estimator(text, words):
    visit = Visit(text)
    assert words in visit.engine.frame["notice"]
    for intercept in (True, False):
        for estimator in ("ols", "huber", "l1", "ridge", "lasso", "iv"):
            visit.choose(intercept=intercept, estimator=estimator, instrument="y")
            for step in visit.engine.lesson.steps:
                assert "error" not in visit.ask("step", to=step.key), (estimator, step.key)


def test_a_large_table_is_thinned_only_in_the_drawing_and_its_work_stays_small():
    data = noisy_csv(20_000)
    visit, (x, y) = Visit(data), np.loadtxt(data.splitlines()[1:], delimiter=",").T
    assert visit["slope"] == pytest.approx(np.polyfit(x, y, 1)[0])
    assert "of 20,000 rows are drawn" in visit["drawn"]
    drawn = visit.engine.lesson.drawn_rows
    assert len(drawn) < 2000
    assert {x.argmin(), x.argmax(), y.argmin(), y.argmax()} <= set(drawn)
    for height in (200, 300, 250):
        visit.drop("lift", height)
    assert len(json.dumps(visit.work)) < 700
    again = Visit()
    again.upload(data)
    again.ask("open", lesson="sandbox", work=visit.work)
    assert again["rss"] == visit["rss"] == pytest.approx(250**2)
    assert Visit(visit.download("table"))["rss"] == pytest.approx(250**2)


@pytest.mark.parametrize("language", ["python", pytest.param("r", marks=pytest.mark.outside)])
def test_the_code_reproduces_every_kind_of_model(language, tmp_path):
    hostile = b'"x""); stop(1) #","y\\"\'\xe2\x80\xae<<data>>"\n1,2\n2,5\n4,1\n'
    visits = [Visit().choose(**settings) for settings in (*MODELS.values(), *ESTIMATES)]
    visits += [Visit(hostile), Visit(noisy_csv(3000))]
    (tmp_path / "fit-data.csv").write_bytes(visits[-1].download("fit"))
    command = [sys.executable] if language == "python" else [programs.ensure("Rscript")]
    (tmp_path / "code").write_text("\n".join(v.engine.frame["code"][language] for v in visits))
    ran = subprocess.run([*command, "code"], cwd=tmp_path, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    for name in ("n", "slope", "rss"):
        lines = [line.split() for line in ran.stdout.splitlines() if line.startswith(f"{name} ")]
        assert [float(value) for _, value in lines] == pytest.approx([v[name] for v in visits])


def test_ticks_are_short_and_dates_are_dates():
    def labels(*edges, dates=""):
        return [text for _, text in ticks_for(Box(*edges, 0, 1), False, dates)["x"]]

    assert labels(-4e5, 2.1e6) == ["0", "0.5M", "1.0M", "1.5M", "2.0M"]
    assert labels(1988, 2012) == ["1990", "1995", "2000", "2005", "2010"]
    assert ticks_for(Box(-100, 1200, 0, 1), False, "x")["x"][:2] == [(0, "1970"), (365, "1971")]
    assert labels(20, 130, dates="x") == ["1970-02", "1970-03", "1970-04", "1970-05"]
