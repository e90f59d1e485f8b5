"""One student's lesson: it takes an action and gives the next frame."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import param

from regression_geometry.lessons.code import code_of
from regression_geometry.lessons.engine.frame import Frame, drawings_of, frame_of
from regression_geometry.lessons.engine.work import Work, solves
from regression_geometry.lessons.handles import Changes, Handle
from regression_geometry.lessons.lesson import Lesson
from regression_geometry.lessons.numbers import parse_number
from regression_geometry.lessons.refusal import Refusal, quoted
from regression_geometry.lessons.state import Vector
from regression_geometry.lessons.views import Drawing

Action = Mapping[str, Any]

NOT_UNDERSTOOD = "That request was not understood. Nothing was changed."
_FARTHEST = 1e100


def is_passing(action: Action) -> bool:
    """Whether an action is one moment of a gesture, which the next moment makes stale."""
    return action.get("do") in ("move", "slide", "approach")


class Engine:
    """Actions are JSON objects, told apart by "do":

    - `move`, `drop` (handle, to): a drag and its release, in the view's coordinates;
    - `nudge` (handle, by): arrow keys, in steps; `remove` (handle); `tap` (view, at, scale);
    - `slide`, `set` (name, value): a control being dragged, and a control's final value;
    - `type` (name, text, row for a cell); `press` (name); `step` (to); `reset`; `cancel`;
    - `approach` (part), `show`: the way to a task's solution, and the solution.

    An action either takes effect whole, or raises and leaves `work` and `frame` as they were
    before the gesture began.
    """

    def __init__(self, lesson_class: type[Lesson], work: object = None) -> None:
        self.lesson = lesson_class()
        self.frame: Frame = {}
        self.drawings: dict[str, Drawing] = {}
        self._held: Handle | None = None
        self.load(work)

    def load(self, work: object) -> None:
        """Carry on from stored work, or from the beginning if it is None."""
        kind = type(self.lesson)
        self.work = Work(kind, kind.steps[0]) if work is None else Work.from_json(kind, work)
        self._return_to_work()

    def act(self, action: Action) -> Frame:
        try:
            clamped = self._apply(action)
            if is_passing(action):
                self._draw({"clamped": bool(clamped)})
            else:
                self._settle()
        except Exception:
            self._return_to_work()
            raise
        return self.frame

    def handle(self, name: object) -> Handle:
        return self._find_handle(name)[1]

    def _apply(self, action: Action) -> bool | None:
        lesson = self.lesson
        match action:
            case {"do": "move" | "drop", "handle": name, "to": to}:
                return self._drag(name, to, released=action["do"] == "drop")
            case {"do": "nudge", "handle": name, "by": by}:
                handle = self._unlocked(name)[1]
                self._change(handle.move(*handle.nudged(_numbers(by, len(handle.values)))))
            case {"do": "remove", "handle": name} if remove := self._unlocked(name)[1].remove:
                self._change(remove())
            case {"do": "tap", "view": str(view), "at": at, "scale": scale} if (
                view in self.drawings and (tap := self.drawings[view].tap)
            ):
                self._change(tap(_numbers(at, 2), _numbers(scale, 2)))
            case {"do": "slide" | "set", "name": str(name), "value": value}:
                self._change({name: value})
            case {"do": "type", "name": str(name), "row": int(row), "text": str(text)}:
                self._change(lesson.cell_changes(name, row, parse_number(text)))
            case {"do": "type", "name": str(name), "text": str(text)}:
                self._change({name: parse_number(text)})
            case {"do": "press", "name": str(name)} if name in lesson.buttons:
                changes = lesson.buttons[name].changes
                self._change(changes(lesson) if callable(changes) else dict(changes))
            case {"do": "step", "to": key}:
                step = lesson.find_step(key)
                if step.state_key != lesson.step.state_key:
                    lesson.memory.clear()
                lesson.enter(step, self.work.states.get(step.state_key))
            case {"do": "reset"}:
                lesson.memory.clear()
                lesson.enter(lesson.step)
            case {"do": "cancel"}:
                lesson.enter(lesson.step, self.work.states[lesson.step.state_key])
            case {"do": "approach", "part": part} if lesson.step.task:
                lesson.held_view = ""
                lesson.assign(self._towards_solution(min(max(_numbers([part], 1)[0], 0), 1)))
            case {"do": "show"} if lesson.step.task:
                lesson.enter(lesson.step, lesson.step.task.solution)
            case _:
                raise Refusal(NOT_UNDERSTOOD)
        return None

    def _drag(self, name: object, to: object, released: bool) -> bool:
        if self._held is None or self._held.name != name:
            self.lesson.held_view, self._held = self._unlocked(name)
            self.lesson.held_row = self._held.row
        handle = self._held
        wanted = handle.values_at(_numbers(to, np.size(handle.along[0])))
        values = handle.released(wanted) if released else handle.clamped(wanted)
        try:
            self._change(handle.move(*values))
        except Refusal:
            # The handle stops at the last state that was allowed, as at a wall.
            if released and self.lesson.values() == self.work.states[self.lesson.step.state_key]:
                raise
            return True
        return values != wanted

    def _change(self, changes: Changes) -> None:
        if not all(map(self.lesson.may_edit, changes)):
            raise Refusal("That is locked in this step.")
        self.lesson.assign(changes)

    def _towards_solution(self, part: float) -> Changes:
        lesson, step = self.lesson, self.lesson.step
        assert step.task is not None
        start, changes = self.work.states[step.state_key], {}
        for name, end in (lesson.start_of(step) | dict(step.task.solution)).items():
            parameter = lesson.parameters()[name]
            smooth = isinstance(parameter, Vector | param.Number)
            if smooth and np.shape(start[name]) == np.shape(end):
                between = np.add(start[name], part * np.subtract(end, start[name])).tolist()
                changes[name] = round(between) if isinstance(parameter, param.Integer) else between
            else:
                changes[name] = end
        return changes

    def _find_handle(self, name: object) -> tuple[str, Handle]:
        for view, drawing in self.drawings.items():
            for handle in drawing.handles:
                if handle.name == name:
                    return view, handle
        raise Refusal(f"There is no handle {quoted(name)} in this step.")

    def _unlocked(self, name: object) -> tuple[str, Handle]:
        view, handle = self._find_handle(name)
        if not self.lesson.step.unlocks(handle.name):
            raise Refusal("That handle is locked in this step.")
        return view, handle

    def _return_to_work(self) -> None:
        self.lesson.memory.clear()
        self.lesson.enter(self.work.step, self.work.states.get(self.work.step.state_key))
        self._settle()

    def _settle(self) -> None:
        lesson = self.lesson
        lesson.held_view = self._held = None
        self._at_rest = {"solved": solves(lesson), "code": code_of(lesson)}
        self._draw({"clamped": False})
        self.work.step = lesson.step
        self.work.states[lesson.step.state_key] = lesson.values()

    def _draw(self, extra: Frame) -> None:
        self.drawings = drawings_of(self.lesson)
        self.frame = frame_of(self.lesson, self.drawings) | self._at_rest | extra


def _numbers(values: object, count: int) -> Sequence[float]:
    if (
        isinstance(values, list | tuple)
        and len(values) == count
        and all(isinstance(value, float | int) and abs(value) < _FARTHEST for value in values)
    ):
        return [float(value) for value in values]
    raise Refusal(NOT_UNDERSTOOD)
