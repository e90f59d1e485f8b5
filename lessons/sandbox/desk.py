"""What the sandbox's page asks for besides actions. Each request is told apart by "do":

- `upload` (at, size, data in base64): part of a file; the last part's reply names its "source";
- `holds` (source): whether that file is here, as "held";
- `read` (source, name, choices): change to that table;
- `questions`: what may still be decided about the table; `pick` (row): give a point the handle;
- `download` (what, from): some "csv", and the row to ask for "next" if there is more.
"""

import base64
import binascii
import re
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from regression_geometry.lessons.course.sandbox import Sandbox
from regression_geometry.lessons.engine.engine import NOT_UNDERSTOOD, Action, Engine
from regression_geometry.lessons.refusal import Refusal
from regression_geometry.lessons.sandbox.shelf import FILE, NotSent, Shelf, table_of
from regression_geometry.lessons.steps import FREE_PLAY
from regression_geometry.lessons.tables import (
    ChoiceNeeded,
    Table,
    bundled_tables,
    write_columns,
    write_csv,
)

Reply = dict[str, Any]

_CELLS_A_REPLY = 10_000
_QUICK_CELLS = 8_000
_LABELS = re.compile(r"(row ?(names?)?|id|index|no\.?|obs|.*[ _](id|code|number))", re.IGNORECASE)


class Desk:
    def __init__(self) -> None:
        self.shelf = Shelf()

    def is_heavy(self, action: Action, engine: Engine | None) -> bool:
        if action.get("do") in ("open", "read", "upload", "download"):
            return True
        if engine is None or not isinstance(engine.lesson, Sandbox):
            return False
        recipe, rows = engine.lesson.recipe, engine.lesson.source_table.row_count
        simple = recipe.estimator == "ols" and not (recipe.controls or recipe.indicator)
        return action.get("do") == "set" or rows * (4 if simple else 20) > _QUICK_CELLS

    def answer(self, action: Action, engine: Engine | None) -> tuple[Reply, Engine | None]:
        """The reply, and the engine to carry on with."""
        match action:
            case {"do": "holds", "source": str(source)}:
                return {"held": self.shelf.holds(source)}, engine
            case {"do": "upload", "at": int(at), "size": int(size), "data": str(data)}:
                if at == 0:
                    self.tidy(engine)
                return {"source": self.shelf.receive(at, size, _decoded(data))}, engine
        if engine is None or not isinstance(lesson := engine.lesson, Sandbox):
            raise Refusal(NOT_UNDERSTOOD)
        match action:
            case {"do": "read", "source": str(source), "name": str(name), "choices": dict(choices)}:
                try:
                    opened = _opened(lesson, source, name[:200], choices)
                except Refusal:
                    self.tidy(engine, spare=source)
                    raise
                self.tidy(opened)
                changed = opened.work.states != engine.work.states
                return {"work": opened.work.to_json(), "changed": changed}, opened
            case {"do": "questions"}:
                table = lesson.source_table
                asked = {c.question.key: c.question for c in table.columns if c.question}
                return {"questions": [asdict(q) for q in (*asked.values(), *table.offers)]}, engine
            case {"do": "pick", "row": int(row)}:
                lesson.pick(row)
                engine.act({"do": "cancel"})
                return {}, engine
            case {"do": "download", "what": "table" | "fit" as what, "from": int(start)}:
                return _download(lesson, what, max(0, start)), engine
        raise Refusal(NOT_UNDERSTOOD)

    def tidy(self, engine: Engine | None, spare: str = "") -> None:
        lesson = engine and engine.lesson
        self.shelf.keep_only(lesson.source_table if isinstance(lesson, Sandbox) else None, spare)

    @staticmethod
    def remedy(refusal: Refusal) -> Reply:
        """What the page can do about a refusal."""
        if isinstance(refusal, ChoiceNeeded):
            return {"question": asdict(refusal.question)}
        return {"resend": True} if isinstance(refusal, NotSent) else {}


def _opened(lesson: Sandbox, source: str, name: str, choices: dict[str, str]) -> Engine:
    table = table_of(source, choices, name)
    work = {"version": 1, "lesson": lesson.slug, "step": lesson.step.key}
    state = {"source": source, "title": name, "choices": choices}
    if source == lesson.source and choices != lesson.choices:
        # An answer that leaves the rows as they are keeps the edits; and the model, if it can.
        same_rows = table.lines.tolist() == lesson.source_table.lines.tolist()
        kept: dict[str, Any] = lesson.values() | state | ({} if same_rows else {"edits": []})
        try:
            return Engine(Sandbox, work | {"states": {FREE_PLAY: kept}})
        except Refusal:
            pass
    if source.startswith(FILE):
        state["predictor"], state["response"] = _first_pair(table)
    else:
        entry = next(entry for entry in bundled_tables() if entry.slug == source)
        state |= {"title": entry.title, "predictor": entry.x, "response": entry.y}
    return Engine(Sandbox, work | {"states": {FREE_PLAY: state}})


def _first_pair(table: Table) -> tuple[str, str]:
    """x and y to begin with: the first two columns that look like measurements."""
    numeric = [column for column in table.columns if column.kind != "text"]
    if len(numeric) < 2:
        for column in table.columns:
            if column.question:
                raise ChoiceNeeded(column.question)
        raise Refusal("That table has no column of numbers. Your work is as it was.")
    best = sorted(
        numeric,
        key=lambda column: (
            column.question is not None or column.gaps.mean() > 0.5,
            bool(np.fmin.reduce(column.values) == np.fmax.reduce(column.values)),
            _LABELS.fullmatch(column.name) is not None,
            column.kind == "date" and column is not numeric[0],
        ),
    )[:2]
    x, y = sorted(best, key=numeric.index)
    is_late_date = y.kind == "date" and x.kind != "date"
    return (y.name, x.name) if is_late_date else (x.name, y.name)


def _download(lesson: Sandbox, what: str, start: int) -> Reply:
    design = lesson.design
    names = list(design.variables if what == "fit" else lesson.source_table.names)
    rows = slice(start, start + max(1, _CELLS_A_REPLY // len(names)))
    if what == "fit":
        count = design.n
        columns = [
            replace(column, name=name, kind="numeric", values=column.values[rows])
            for name, column in design.variables.items()
        ]
    else:
        count = len(design.sheet.origins)
        columns = [design.sheet.column(name, rows) for name in names]
    for column in columns:
        if column.question:
            raise ChoiceNeeded(column.question)
    text = write_columns(columns)[len(write_csv(names, [])) if start else 0 :]
    return {"csv": text.decode(), "next": rows.stop if rows.stop < count else None}


def _decoded(data: str) -> bytes:
    try:
        return base64.b64decode(data, validate=True)
    except (binascii.Error, ValueError):
        raise Refusal(NOT_UNDERSTOOD) from None
