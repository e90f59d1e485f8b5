"""Seeded damage to JSON, for fuzzing messages and links."""

import copy

ODD_VALUES = (
    *(None, True, 0, -1, 7, 2**31, 10**400, 0.5, -0.0, 1e-320, 1e99, -1e308),
    *(float("nan"), float("inf")),
    *("", "play", "point-0", "__class__", "1e999", "<b>\x00\ud800", "x" * 3000),
    *([], [[]], [None], [0] * 3, [1e99, -1e99], [1e-300, 1, 2], [0.5] * 500, {}, {"do": {}}),
)


def mutated(value, rng):
    """A copy of `value` with one part replaced, removed or doubled. `rng` is a random.Random."""
    if not value or not isinstance(value, dict | list) or rng.random() < 0.1:
        if type(value) in (int, float) and abs(value) < 1e100 and rng.random() < 0.5:
            return value * rng.choice((0, -1, 1e-9, 3, 1e9))
        return copy.deepcopy(rng.choice(ODD_VALUES))
    value = copy.copy(value)
    key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    chance = rng.random()
    if chance < 0.1:
        del value[key]
    elif chance < 0.2 and isinstance(value, list):
        value.append(value[key])
    else:
        value[key] = mutated(value[key], rng)
    return value


def mutated_work(work, rng):
    """Mostly in its states, since damage elsewhere is refused before a lesson sees it."""
    if rng.random() < 0.2:
        return mutated(work, rng)
    return work | {"states": mutated(work["states"], rng)}
