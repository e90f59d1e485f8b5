"""The code that a page offers prints the numbers that the page shows."""

import contextlib
import io
import subprocess

import numpy as np
import pytest

from support import programs
from support.driver import SLUGS, STEPS, Driver, script


def states(slug):
    """Each step as it starts, each task solved, and free play after a few nudges."""
    for step in (key for owner, key in STEPS if owner == slug):
        driver = Driver(slug, step)
        yield driver.frame["code"], driver.readouts
        if driver.lesson.step.task:
            yield driver.act("show")["code"], driver.readouts
    driver, rng = Driver(slug), np.random.default_rng(1)
    for name in driver.free_handles():
        by = rng.integers(1, 5, len(driver.handle(name).values)).tolist()
        driver.act("nudge", handle=name, by=by)
    yield driver.frame["code"], driver.readouts


def run_python(programs_text):
    for text in programs_text:
        with contextlib.redirect_stdout(io.StringIO()) as output, np.errstate(all="ignore"):
            exec(text, {})
        yield output.getvalue()


def run_r(programs_text):
    # One R for all of them, since it takes a while to start.
    joined = '\ncat("\\n====\\n")\n'.join(f"local({{\n{text}\n}})" for text in programs_text)
    command = [programs.ensure("Rscript"), "--vanilla", "-"]
    finished = subprocess.run(command, input=joined, capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr
    return finished.stdout.split("====")


def printed_numbers(output):
    for words in map(str.split, output.splitlines()):
        if len(words) == 2:
            with contextlib.suppress(ValueError):
                yield words[0], float(words[1].replace("NA", "nan"))


@pytest.mark.parametrize("slug", SLUGS)
@pytest.mark.parametrize(
    ("language", "run"),
    [("python", run_python), pytest.param("r", run_r, marks=pytest.mark.outside)],
)
def test_code_reproduces_the_page(slug, language, run):
    cases = list(states(slug))
    special = getattr(script(slug), "code_agrees", lambda *_: None)
    outputs = run([code[language] for code, _ in cases])
    printed_names, compared = set(), set()
    for (code, readouts), output in zip(cases, outputs, strict=True):
        for name, value in printed_numbers(output):
            printed_names.add(name)
            if readouts.get(name) is None:
                continue
            compared.add(name)
            agrees = special(name, value, readouts)
            if agrees is None:
                agrees = value == pytest.approx(readouts[name], rel=1e-6, abs=1e-8)
            assert agrees, f"{name}: code {value}, page {readouts[name]}\n{code[language]}"
    assert len(compared) >= 3
    assert compared == printed_names, "the code prints a number that the page never shows"
