"""`regression-geometry fit`, from its arguments to what it prints."""

import argparse
import json
import os
import re
import subprocess
import sys

import pytest
from scipy import stats

from regression_geometry.app import fit_command
from regression_geometry.lessons.tables import SETTINGS

LINE = "x,y\n0,0\n1,\n2,3\n3,0\n5,7\n"
COMMAND = "import sys; from regression_geometry.app.cli import main; sys.exit(main())"


def parser():
    made = argparse.ArgumentParser()
    fit_command.add_arguments(made)
    return made


@pytest.fixture
def fit(tmp_path, capsys):
    def run(text, *flags, status=0):
        (path := tmp_path / "data.csv").write_text(text, encoding="utf-8")
        assert fit_command.run(parser().parse_args([str(path), "--y", "y", *flags])) == status
        return capsys.readouterr()

    return run


def strict_json(text):
    return json.loads(text, parse_constant=lambda name: pytest.fail(f"{name} is not JSON"))


def test_json_agrees_with_scipy(fit):
    result = strict_json(fit(LINE, "--x", "x", "--json").out)
    line = stats.linregress([0, 2, 3, 5], [0, 3, 0, 7])
    assert (result["n"], result["dropped"], result["terms"]) == (4, 1, ["(Intercept)", "x"])
    assert result["coefficients"] == pytest.approx([-15 / 26, 16 / 13], rel=1e-14)
    assert result["standard_errors"] == pytest.approx([line.intercept_stderr, line.stderr])
    assert result["p_values"][1] == pytest.approx(line.pvalue)
    assert result["r_squared"] == pytest.approx(line.rvalue**2)


def test_summary(fit):
    out = fit(LINE, "--x", " X").out
    assert '4 rows used; 1 dropped. "y" has no value in 1 row (blank; line 3).' in out
    assert re.search(r"^\(Intercept\) +-0\.57692 +2\.2051 ", out, re.MULTILINE)
    assert re.search(r"^x +1\.2308 +0\.71543 +1\.72 +0\.228$", out, re.MULTILINE)
    assert re.search(r"^R-squared +0\.59674$", out, re.MULTILINE)


def test_text_becomes_indicators_against_the_first_category(fit):
    result = strict_json(fit("g,y\nb,5\na,1\nc,2\na,3\nb,7\nd,\n", "--x", "g", "--json").out)
    assert result["terms"] == ["(Intercept)", "g = b", "g = c"]
    assert result["coefficients"] == pytest.approx([2, 4, 0])


def test_a_date_gives_a_slope_per_day(fit):
    text = "day,y\n1970-01-02,3\n1970-01-04,7\n1970-01-05,9\n"
    assert strict_json(fit(text, "--x", "day", "--json").out)["coefficients"] == [1, 2]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x,y\n1,0.7\n2,0.7\n4,0.7\n", "y does not vary"),
        ("x,y\n0.1,0.3\n0.2,0.6\n0.3,0.9\n", "the fit is perfect"),
        ("x,y\n3,1\n3,2\n3,6\n", "adds no direction"),
        ("x,y\n1,2\n3,5\n", "no residual degrees of freedom"),
        ("x,y\n1,2\n", "no residual degrees of freedom"),
        ("x,y\na,1\na,2\n", "no predictor that varies"),
    ],
)
def test_undefined_values_are_words_or_null(fit, text, cause):
    out = " ".join(fit(text, "--x", "x").out.split())
    assert "undefined" in out and cause in out
    assert not re.search(r"nan|\binf\b|-0(?![.\d])|e-1\d", out, re.IGNORECASE)
    result = strict_json(fit(text, "--x", "x", "--json").out)
    assert result["f_p_value"] is None
    assert any(cause in reason for reason in result["undefined"].values())


def test_a_question_names_the_flags_that_answer_it(fit):
    text = "x;y\n1;1,000\n2;3,000\n"
    printed = fit(text, "--x", "x", "--json", status=1)
    assert printed.out == ""
    assert '"1,000" on line 2' in printed.err and "--decimal comma" in printed.err
    answered = fit(text, "--x", "x", "--json", "--decimal", "comma")
    assert strict_json(answered.out)["coefficients"] == pytest.approx([-1, 2])


def test_a_row_of_totals_is_reported_even_beside_json(fit):
    text = "g,x,y\na,1,2\nb,2,3\nc,4,8\nAll totals,9,9\n"
    printed = fit(text, "--x", "x", "--json")
    assert strict_json(printed.out)["n"] == 4
    assert "All totals" in printed.err and "--totals drop" in printed.err
    assert strict_json(fit(text, "--x", "x", "--json", "--totals", "drop").out)["n"] == 3


def test_a_wrong_name_lists_the_real_ones(fit):
    assert 'The file has "x" and "y".' in fit(LINE, "--x", "z", status=1).err


def test_too_many_coefficients(fit):
    text = "g,y\n" + "".join(f"g{row},{row}\n" for row in range(100))
    assert "past the limit of 500" in fit(text, *["--x", "g"] * 6, status=1).err


@pytest.mark.parametrize("name", ["absent.csv", "."])
def test_a_file_that_cannot_be_opened(tmp_path, capsys, name):
    arguments = parser().parse_args([str(tmp_path / name), "--y", "y", "--x", "x"])
    assert fit_command.run(arguments) == 1
    assert capsys.readouterr().err.startswith("Cannot open")


def test_every_setting_and_value_is_a_flag():
    usage = parser().format_help()
    for key, values in SETTINGS.items():
        assert f"--{key} {'|'.join(values)}" in usage


def test_standard_input_and_accents_under_an_ascii_locale():
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = subprocess.run(
        [sys.executable, "-c", COMMAND, "fit", "-", "--y", "y", "--x", "Größe"],
        input="Größe,y\n1,5\n2,3\n3,1\n".encode(),
        env=os.environ | locale,
        capture_output=True,
        check=True,
    )
    assert re.search(rb"Gr\S+e +-2 ", done.stdout)


def test_help_needs_no_numpy_and_a_fit_needs_no_panel():
    script = (
        "import sys, regression_geometry.app.fit_command; assert 'numpy' not in sys.modules; "
        "import regression_geometry.app.fit_report; "
        "assert not {'panel', 'bokeh', 'pandas', 'openpyxl', 'chardet'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
