"""`make bench`, or `make bench ONLY="flagship fit_speed"`: every benchmark, in one table."""

import sys
from importlib import import_module
from pathlib import Path

from benchmarks.report import table


def benchmarks():
    modules = sorted(Path(__file__).parent.glob("[a-z]*.py"))
    return [path.stem for path in modules if "\ndef measure(" in path.read_text()]


rows = []
for name in sys.argv[1:] or benchmarks():
    print(f"Measuring {name}…", file=sys.stderr, flush=True)
    rows += import_module(f"benchmarks.{name}").measure()
print(table(rows))
