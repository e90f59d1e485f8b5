"""What every lesson is: parameters for its state, panels, steps, and how to draw them."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property
from typing import Any, ClassVar, TypeVar

import param

from regression_geometry.lessons.handles import Changes
from regression_geometry.lessons.readouts import Column, Readout
from regression_geometry.lessons.refusal import Refusal, quoted
from regression_geometry.lessons.state import Vector, checked, plain, with_item
from regression_geometry.lessons.steps import Button, Step
from regression_geometry.lessons.views import Card, View

T = TypeVar("T")


class Lesson(param.Parameterized):
    """Subclass this, with a Markdown file of the same name beside the module.

    Each figure NAME in `views` needs a method `draw_NAME() -> Drawing`. A `cached_property` is
    forgotten whenever the state or the step changes, so it is computed once per frame.
    """

    slug: ClassVar[str]
    views: ClassVar[Mapping[str, View]]
    cards: ClassVar[Mapping[str, Card]] = {}
    buttons: ClassVar[Mapping[str, Button]] = {}
    steps: ClassVar[Sequence[Step]]
    libraries: ClassVar[Sequence[str]] = ()
    """Distributions beyond numpy and param that it imports, for the export to load with it."""
    cover: ClassVar[str] = ""
    """The figure on the home page; by default the last of the opening step."""

    def __init__(self) -> None:
        super().__init__()
        self.step = self.steps[0]
        self.held_view: str | None = None
        """The view whose handle is being dragged; "" while "Show me" runs; else None."""
        self.held_row = -1
        """The observation whose handle is being dragged, if `held_view` says that one is."""
        self.memory: dict[str, Any] = {}
        """What one frame leaves for the next, to keep the picture steady. Never saved."""

    def readouts(self) -> Mapping[str, Readout]:
        """The value of every `{name}` in the panels and prose of the current step."""
        return {}

    def table(self) -> Sequence[Column]:
        """The columns of the Data table."""
        return ()

    def table_rows(self) -> Sequence[int] | None:
        """Which observations `table` holds, if not all of them."""
        return None

    def notice(self) -> str:
        """One sentence about a degenerate state, if the lesson is in one."""
        return ""

    def check(self) -> None:
        """Raise a `Refusal` if the parameters, each valid alone, do not go together."""

    def code_values(self) -> Mapping[str, Any]:
        """What each `<<name>>` in the lesson's code stands for."""
        return self.values()

    def options(self, name: str) -> Sequence[tuple[Any, str]]:
        """The (value, label) choices of a selector, which may depend on the state."""
        choices: Mapping[str, Any] = self.parameters()[name].get_range()
        return [(value, label) for label, value in choices.items()]

    def cell_changes(self, name: str, row: int, value: float) -> Changes:
        """What typing `value` into a cell of the Data table does."""
        if not self.cell_is_editable(name) or not 0 <= row < len(getattr(self, name)):
            raise Refusal("That cell cannot be changed here.")
        return {name: with_item(getattr(self, name), row, value)}

    def cell_is_editable(self, name: str) -> bool:
        return isinstance(self.parameters().get(name), Vector) and self.may_edit(name)

    def shows(self, word: str) -> bool:
        """Whether the step lists `word` under `show`, or has a view or card of that name."""
        return word in self.step.show or word in self.step.views or word in self.step.cards

    def may_edit(self, name: str) -> bool:
        return self.step.edits is None or name in self.step.edits

    def steady(self, key: str, compute: Callable[[], T]) -> T:
        """`compute()`, except that during a drag it keeps the value from before the drag."""
        if self.held_view is None or key not in self.memory:
            self.memory[key] = compute()
        kept: T = self.memory[key]
        return kept

    def values(self) -> dict[str, Any]:
        """The state, as plain JSON."""
        return {name: plain(getattr(self, name)) for name in self.parameters()}

    def assign(self, changes: Mapping[str, Any]) -> None:
        """Set several parameters at once, or none of them if any is refused."""
        parameters = self.parameters()
        for name in changes:
            if name not in parameters:
                raise Refusal(f"This lesson has no setting {quoted(name)}.")
        before = {name: getattr(self, name) for name in changes}
        try:
            self._set({name: checked(parameters[name], changes[name]) for name in changes})
            self.check()
        except Exception:
            self._set(before)
            raise

    def enter(self, step: Step, values: Mapping[str, Any] | None = None) -> None:
        """Go to `step`, in the state `values` or else in the step's starting state."""
        self.step = step
        self.assign({**self.start_of(step), **(values or {})})

    @classmethod
    def start_of(cls, step: Step) -> dict[str, Any]:
        defaults = {name: plain(p.default) for name, p in cls.parameters().items()}
        return defaults | {name: plain(value) for name, value in (step.start or {}).items()}

    @classmethod
    def find_step(cls, key: object) -> Step:
        for step in cls.steps:
            if step.key == key:
                return step
        raise Refusal(f"This lesson has no step {quoted(key)}.")

    @classmethod
    @cache
    def parameters(cls) -> Mapping[str, Any]:
        return {name: p for name, p in cls.param.objects(False).items() if name != "name"}

    @classmethod
    @cache
    def _cached_names(cls) -> Sequence[str]:
        return [
            name
            for base in cls.__mro__
            for name, member in vars(base).items()
            if isinstance(member, cached_property)
        ]

    def _set(self, values: Mapping[str, Any]) -> None:
        for name in self._cached_names():
            self.__dict__.pop(name, None)
        for name, value in values.items():
            try:
                setattr(self, name, value)
            except (ValueError, TypeError) as error:
                label = quoted(self.parameters()[name].label, 60)
                raise Refusal(f"{quoted(value)} is not a possible value for {label}.") from error
