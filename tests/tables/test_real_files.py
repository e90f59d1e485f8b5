"""Other people's files, which stay outside the project, against their reference fits."""

import json
from pathlib import Path

import numpy as np
import pytest

from regression_geometry.lessons.tables import read_table, select

REFERENCE = Path(__file__).resolve().parents[3] / "shared" / "reference"
if not (REFERENCE / "files").is_dir():
    pytest.skip("../shared/reference/files is absent", allow_module_level=True)

FILES = json.loads((REFERENCE / "files" / "index.json").read_bytes())
CASES = json.loads((REFERENCE / "edge-cases.json").read_bytes())["cases"]


def points(data, x, y):
    return [column.values for column in select(read_table(data), [x, y]).columns]


@pytest.mark.parametrize("entry", FILES, ids=lambda entry: entry["file"])
def test_file_needs_no_options(entry):
    x, y = points((REFERENCE / "files" / entry["file"]).read_bytes(), entry["x"], entry["y"])
    assert len(x) == entry["n"]
    assert np.polyfit(x, y, 1) == pytest.approx([entry["slope"], entry["intercept"]], rel=1e-9)


@pytest.mark.parametrize(
    "case", [case for case in CASES if "text" in case["input"]], ids=lambda case: case["id"]
)
def test_text_case_needs_no_options(case):
    given, expected = case["input"], case["expected"]
    x, y = points(bytes.fromhex(given["bytes_hex"]), given["x"], given["y"])
    assert (x.tolist(), y.tolist()) == (expected["parsed_x"], expected["parsed_y"])


def test_the_user_hears_of_the_state_totals():
    table = read_table((REFERENCE / "files" / "per_pupil_expenditures.csv").read_bytes())
    assert table.offers[0].text.startswith('Kept line 407 ("State Totals")')
