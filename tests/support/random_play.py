"""Seeded random use of every handle and control of a step."""

from contextlib import suppress

import numpy as np
import param

from regression_geometry.lessons.refusal import Refusal


def play(driver, rng, rounds=1):
    """Act at random, yielding after every frame. A plain refusal is an allowed outcome."""
    for _ in range(rounds):
        for name in rng.permutation(driver.free_handles()).tolist():
            if name in driver.free_handles():
                yield from _drag(driver, name, rng)
        for name in driver.lesson.step.controls:
            with suppress(Refusal):
                _use_control(driver, name, rng)
            yield


def _drag(driver, name, rng):
    handle = driver.handle(name)
    steps = np.array(handle.steps[: len(handle.values)])
    for verb in ("move", "move", "drop"):
        values = handle.values + steps * rng.normal(size=len(steps)) * rng.choice([3, 20, 60])
        for axis, magnets in enumerate(handle.magnets):
            # Magnets are where the degenerate states lie.
            if len(magnets) and rng.random() < 0.4:
                values[axis] = rng.choice(magnets)
        with suppress(Refusal):
            driver.act(verb, handle=name, to=handle.position(values).tolist())
        yield


def _use_control(driver, name, rng):
    lesson = driver.lesson
    if name in lesson.buttons:
        return driver.press(name)
    parameter = lesson.parameters()[name]
    if isinstance(parameter, param.Boolean):
        value = bool(rng.integers(2))
    elif isinstance(parameter, param.Selector):
        options = [value for value, _ in lesson.options(name)]
        several = isinstance(parameter, param.ListSelector)
        value = (
            [o for o in options if rng.integers(2)]
            if several
            else options[rng.integers(len(options))]
        )
    else:
        low, high = parameter.softbounds or parameter.bounds
        value = float(rng.choice([low, high, *rng.uniform(low, high, 3)]))
        value = round(value) if isinstance(parameter, param.Integer) else value
    return driver.set(name, value)
