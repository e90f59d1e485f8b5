"""The same data, saved in many ways at once, reads back the same or raises a question."""

import csv
import io
import random

import pytest

from regression_geometry.lessons.tables import ChoiceNeeded, read_table, select

SITES = ["Zoë", "Smith, Al", "New York", "Site 12", "O'Neil", "a;b", 'the "big" one', "NA", "#4"]


def spelled(value, decimals, mark, group, style):
    text = f"{abs(value):,.{decimals}f}".translate(str.maketrans({",": group, ".": mark}))
    if style == "money":
        text = f"${text}" if mark == "." else f"{text} €"
    if value >= 0:
        return text
    return {"brackets": f"({text})", "trailing": f"{text}-"}.get(style, f"-{text}")


def random_file(rng):
    """A file's bytes, its decimal mark, and the complete pairs that it holds."""
    separator = rng.choice(",;\t| ")
    mark = rng.choice(".,")
    group = rng.choice(["", "", "." if mark == "," else ",", "'", "\u00a0"])
    style = rng.choice(["plain", "plain", "money", "brackets", "trailing"])
    if separator == " ":
        group, style = group.strip(), "plain"
    gap = rng.choice(["NA", "NaN", "#N/A", "."] + [""] * 3 * (separator != " "))
    decimals = {name: rng.choice([0, 1, 2, 3]) for name in ("dose", "effect")}
    names = ["dose", "effect", *rng.sample(["site", "day", "Größe"], rng.randint(0, 3))]
    rng.shuffle(names)
    scale = rng.choice([10, 1000, 10**6])
    rows, pairs = [], []
    for index in range(rng.randint(5, 40)):
        values = {name: round(rng.uniform(-0.2, 1) * scale, d) for name, d in decimals.items()}
        row = {name: spelled(values[name], d, mark, group, style) for name, d in decimals.items()}
        row |= {"site": rng.choice(SITES), "day": f"2024-03-{index % 28 + 1:02}", "Größe": index}
        if index % 4 == 0 and rng.random() < 0.3:
            row["effect"] = gap
        else:
            pairs.append((values["dose"], values["effect"]))
        rows.append([row[name] for name in names])
    above = rng.choice(
        [[], [], [["Trial results"], []], [["# Exported: 2024-01-31"], ["# Source: the lab"]]]
    )
    below = rng.choice([[], [], [[]], [[], ["Source: the lab"]]])
    if rng.random() < 0.2:
        rows.insert(rng.randrange(len(rows)), [])
    rows = [*above, names, *rows, *below]
    if separator in ",;\t" and rng.random() < 0.4:
        width = len(names) + rng.randint(0, 2)
        rows = [row + [""] * (width - len(row)) for row in rows]
    stream = io.StringIO()
    csv.writer(
        stream,
        delimiter=separator,
        lineterminator=rng.choice(["\n", "\r\n", "\r"]),
        quoting=rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    ).writerows(rows)
    encoding = rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])
    return stream.getvalue().encode(encoding), mark, pairs


def read_pairs(data, choices):
    """None where the reader says that it took the point in numbers such as 220.214 as written."""
    selection = select(read_table(data, choices=choices), ["dose", "effect"])
    if not choices and any("is a decimal point" in note for note in selection.notes):
        return None
    return list(zip(*(column.values.tolist() for column in selection.columns), strict=True))


@pytest.mark.parametrize("seed", range(8))
def test_combined_spellings_are_never_misread(seed):
    rng = random.Random(seed)
    asked = 0
    for _ in range(60):
        data, mark, pairs = random_file(rng)
        try:
            found = read_pairs(data, {})
        except ChoiceNeeded as doubt:
            assert doubt.question.key == "decimal", data
            found = None
        if found is None:
            asked += 1
            found = read_pairs(data, {"decimal": "point" if mark == "." else "comma"})
        assert found == pairs, data
    assert asked < 10
