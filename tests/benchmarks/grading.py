"""Grading is linear: a file costs as much among 1,000 as among 100."""

import io
import json
import random
import tempfile
import time
from contextlib import redirect_stdout
from pathlib import Path

from benchmarks.report import Row
from regression_geometry.app.cli import main

SAMPLE = Path(__file__).parents[1] / "fixtures" / "result-v1.json"
FEW, MANY, ROUNDS = 100, 1000, 5


def fill(folder, count):
    """Three tasks a file, no two states alike; of every twenty, one is cut short and one a copy."""
    chance, result = random.Random(count), json.loads(SAMPLE.read_bytes())
    start = result["answers"][0]["state"]
    for number in range(count):
        if number % 20 != 1:
            result |= {"name": f"Student {number}", "browser": str(number // 2)}
            for answer in result["answers"]:
                answer["state"] = start | {"candidate": [chance.gauss(2, 0.1), 1]}
        text = json.dumps(result)
        (folder / f"{number}.json").write_text(text[:300] if number % 20 == 2 else text)


def seconds(folder, count):
    started = time.process_time()
    with redirect_stdout(io.StringIO()) as printed:
        main(["grade", str(folder)])
    assert f"{count * 9 // 10} graded, {count // 10} left out" in printed.getvalue()
    return time.process_time() - started


def measure():
    with tempfile.TemporaryDirectory() as root:
        folders = {count: Path(root, str(count)) for count in (FEW, MANY)}
        for count, folder in folders.items():
            folder.mkdir()
            fill(folder, count)
        rounds = [[seconds(folders[n], n) for n in (FEW, MANY)] for _ in range(ROUNDS)]
    few, many = map(min, zip(*rounds, strict=True))
    return [
        Row(
            "Grading: CPU per file, among 1,000 over among 100",
            (many / MANY) / (few / FEW),
            target=1.25,
            higher_is_better=False,
            detail=f"{many:.2f} s for 1,000 files of three tasks; best of {ROUNDS}",
        )
    ]
