"""An instructor's own lessons: a folder of NAME.py and NAME.md pairs, added to the course.

Modules whose names begin with an underscore hold shared code, and `data/` holds files to read.
"""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from itertools import count
from pathlib import Path
from types import ModuleType

from regression_geometry.lessons import catalogue
from regression_geometry.lessons.checks.declaration import check_declaration
from regression_geometry.lessons.checks.rehearsal import rehearse
from regression_geometry.lessons.lesson import Lesson
from regression_geometry.lessons.mistake import LessonMistake

_package_numbers = count(1)


def load_folder(path: str | Path, check: bool = True) -> list[type[Lesson]]:
    """Add the folder's lessons to the course, in order of file name: all of them, or none.

    `check=False` is for a copy of a folder that has been checked already.
    """
    folder = Path(path).resolve()
    if not folder.is_dir():
        raise LessonMistake(folder, 0, "there is no such folder")
    files = _lesson_files(folder)
    if not files:
        raise LessonMistake(folder, 0, "it holds no lesson: each is a NAME.py with a NAME.md")
    # A package of their own, so that a lesson called random.py hides no library.
    package = ModuleType(f"own_lessons_{next(_package_numbers)}")
    package.__path__ = [str(folder)]
    sys.modules[package.__name__] = package
    lessons: list[type[Lesson]] = []
    for file in files:
        with _located(file):
            lesson = _lesson_in(file, package.__name__)
            if check:
                check_declaration(lesson, taken=[other.slug for other in lessons])
        lessons.append(lesson)
    for file, lesson in zip(files, lessons, strict=True) if check else ():
        with _located(file):
            rehearse(lesson, neighbours=[other.slug for other in lessons])
    for lesson in lessons:
        catalogue.add_lesson(lesson)
    return lessons


def files_of(folder: Path) -> list[Path]:
    """What the lessons need. Anything else in the folder, such as a gradebook, is not theirs."""
    prose = [file.with_suffix(".md") for file in _lesson_files(folder)]
    return [
        file
        for file in sorted([*folder.glob("*.py"), *prose, *folder.glob("data/**/*")])
        if file.is_file() and not any(p.startswith(".") for p in file.relative_to(folder).parts)
    ]


def _lesson_files(folder: Path) -> list[Path]:
    return sorted(file for file in folder.glob("*.py") if not file.name.startswith(("_", ".")))


def _lesson_in(file: Path, package: str) -> type[Lesson]:
    if "." in file.stem:
        raise LessonMistake(file, 0, "a lesson's file name can have no dot before “.py”")
    found = catalogue.lessons_in(import_module(f"{package}.{file.stem}"))
    if len(found) != 1:
        raise LessonMistake(
            file,
            1,
            f"a lesson's file must define one subclass of Lesson, and this has {len(found)}. "
            "Shared code goes in a file whose name begins with “_”.",
        )
    return found[0]


@contextmanager
def _located(file: Path) -> Iterator[None]:
    """Turn any error into a mistake at the last of the author's lines that it passed through."""
    try:
        yield
    except LessonMistake as mistake:
        if mistake.__cause__ is None:
            raise
        raise _at_authors_line(mistake.__cause__, file.parent) or mistake from None
    except (Exception, SystemExit) as error:
        raise _at_authors_line(error, file.parent) or LessonMistake(file, 1, repr(error)) from None


def _at_authors_line(error: BaseException, folder: Path) -> LessonMistake | None:
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    problem = str(error)
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno))
        problem = error.msg
    for name, line in reversed(places):
        if Path(name).parent == folder:
            return LessonMistake(Path(name), line or 1, f"{type(error).__name__}: {problem}")
    return None
