"""docs/geometry.md: its examples run, and it names everything public."""

import doctest
import re
from pathlib import Path

from regression_geometry import geometry

PAGE = Path(__file__).parents[2] / "docs" / "geometry.md"


def test_examples_run():
    results = doctest.testfile(str(PAGE), module_relative=False, encoding="utf-8")
    assert results.attempted > 20 and not results.failed


def test_every_public_name_is_documented():
    documented = set(re.findall(r"`(\w+)", PAGE.read_text(encoding="utf-8")))
    attributes = {name for name in dir(geometry.Fit) if not name.startswith("_")}
    assert {*geometry.__all__, *attributes} - documented == set()
