"""The course: which lessons there are, and in what order."""

from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from regression_geometry.lessons.lesson import Lesson
from regression_geometry.lessons.refusal import Refusal, quoted

PARTS = {
    "Least squares is a projection": ("best-line", "one-arrow", "right-angle", "r-squared"),
    "Points, columns and computers": (
        "leverage",
        "controlling",
        "nested-models",
        "collinearity",
        "stable-computation",
    ),
    "Where the picture changes": ("gauss-markov", "weights", "robust", "penalties", "instruments"),
}
EXTRAS = ("methods", "sandbox")
NUMBERED = tuple(slug for part in PARTS.values() for slug in part)
PAGES = ("index", "glossary", "plans", "assignment", "homework")
"""Pages that are not lessons. Each lesson also has a plan, at `PLAN + slug`."""
PLAN = "plan-"

_added: dict[str, type[Lesson]] = {}


def slugs() -> list[str]:
    """Every lesson, in course order; then those that an instructor added."""
    return [slug for slug in (*NUMBERED, *EXTRAS) if find_spec(_module_name(slug))] + list(_added)


def lesson_class(slug: object) -> type[Lesson]:
    """The lesson called `slug`. It is imported on first use, so a page loads only its own."""
    if not isinstance(slug, str) or slug not in slugs():
        raise Refusal(f"There is no lesson called {quoted(slug)}.")
    return _added.get(slug) or lessons_in(import_module(_module_name(slug)))[0]


def is_taken(slug: str) -> bool:
    """Whether a page of this name exists already."""
    return slug in (*NUMBERED, *EXTRAS, *PAGES, *_added) or slug.startswith(PLAN)


def add_lesson(lesson: type[Lesson]) -> None:
    _added[lesson.slug] = lesson


def lessons_in(module: ModuleType) -> list[type[Lesson]]:
    return [
        member
        for member in vars(module).values()
        if isinstance(member, type)
        and issubclass(member, Lesson)
        and member.__module__ == module.__name__
    ]


def _module_name(slug: str) -> str:
    return f"regression_geometry.lessons.course.{slug.replace('-', '_')}"
