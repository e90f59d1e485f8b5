"""The static export: its size, its start, and how it keeps up with a drag."""

import gzip
import json
import time
from statistics import median

from playwright.sync_api import sync_playwright

from benchmarks.pointer import measure_drag
from benchmarks.report import Row
from support import chromium
from support.exported import exported_folder, hosted
from support.student import Student


def runtime_megabytes():
    """What every lesson loads, with its scripts gzipped as hosts do; and what the sandbox adds."""
    folder = exported_folder()
    index = json.loads((folder / "runtime.json").read_text())
    optional = {name for names in index["libraries"].values() for name in names}
    sizes = {
        name: len(gzip.compress((folder / file["path"]).read_bytes()))
        if file["path"].endswith(".js")
        else file["size"]
        for name, file in index["files"].items()
    }
    extra = sum(sizes[name] for name in optional)
    return (sum(sizes.values()) - extra) / 1e6, extra / 1e6


def measure():
    with hosted() as url, sync_playwright() as playwright:
        student = Student(chromium.launch(playwright), url, exported=True)
        began = time.perf_counter()
        student.open("right-angle")
        start = time.perf_counter() - began
        answered = median(measure_drag(student, "point-1").answered for _ in range(3))
    runtime, extra = runtime_megabytes()
    return [
        Row("Export: moves answered", answered, 85, unit="%"),
        Row(
            "Export: runtime, compressed",
            runtime,
            9,
            higher_is_better=False,
            unit="MB",
            detail=f"the sandbox adds {extra:.2f} MB",
        ),
        Row("Export: first page ready", start, unit="s", detail="on loopback, nothing cached"),
    ]
