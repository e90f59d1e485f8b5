"""Sorts a folder of files into those to grade and those to leave out, with the reason."""

import unicodedata
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from regression_geometry.app.homework.marking import can_mark
from regression_geometry.app.homework.results import Assignment, Result, read_result
from regression_geometry.lessons.refusal import Refusal, quoted

_SYSTEM_FILES = ("__MACOSX", "Thumbs.db", "desktop.ini")


@dataclass
class Collection:
    """Files are named by their paths within the folder."""

    assignment: Assignment | None = None
    results: dict[str, Result] = field(default_factory=dict)
    left_out: dict[str, str] = field(default_factory=dict)
    notes: dict[str, list[str]] = field(default_factory=dict)


def collect(
    folder: Path, assignment: Assignment | None, ignored: Callable[[Path], bool]
) -> Collection:
    """Without an `assignment`, it is the one that most of the files answer."""
    found = Collection()
    # Subfolders too: a course site often hands back a folder for each student.
    for path in sorted(folder.rglob("*")):
        inner = path.relative_to(folder)
        hidden = any(part.startswith(".") or part in _SYSTEM_FILES for part in inner.parts)
        if hidden or path.is_dir() or ignored(path):
            continue
        try:
            if not path.is_file():
                raise Refusal("not an ordinary file")
            found.results[inner.as_posix()] = read_result(path)
        except Refusal as refusal:
            found.left_out[inner.as_posix()] = str(refusal)
    counts = Counter(result.assignment for result in found.results.values())
    found.assignment = assignment or max(
        counts, key=lambda one: (counts[one], all(map(can_mark, one.tasks))), default=None
    )
    _leave_out_foreign(found)
    _leave_out_duplicates(found)
    _note_likenesses(found)
    return found


def person(result: Result) -> str:
    """A name, whatever its capitals and spacing."""
    return " ".join(unicodedata.normalize("NFKC", result.name).casefold().split())


def _leave_out_foreign(found: Collection) -> None:
    for file, result in list(found.results.items()):
        theirs = result.assignment
        if theirs != found.assignment:
            del found.results[file]
            title = f"{quoted(theirs.title, 100)}, " if theirs.title else ""
            found.left_out[file] = f"for another assignment ({title}{len(theirs.tasks)} tasks)"


def _leave_out_duplicates(found: Collection) -> None:
    """Of the files with one name from one browser, the latest counts."""
    kept: dict[tuple[str, str], str] = {}
    results = found.results
    # Among copies, "ana.json" is the original of "ana (1).json".
    by_name = sorted(results, key=len)
    for file in sorted(by_name, key=lambda file: results[file].saved, reverse=True):
        latest = kept.setdefault((person(results[file]), results[file].browser), file)
        if latest != file:
            same = results.pop(file).answers == results[latest].answers
            kind = "a copy" if same else "an earlier version"
            found.left_out[file] = f"duplicate: {kind} of {latest}"


def _note_likenesses(found: Collection) -> None:
    """Students may share a name or a computer, so these stay, for the instructor to judge."""
    likenesses: dict[str, Callable[[Result], str]] = {
        "same name as": person,
        "same browser as": lambda result: result.browser,
    }
    for words, feature in likenesses.items():
        groups: dict[str, list[str]] = {}
        for file, result in found.results.items():
            groups.setdefault(feature(result), []).append(file)
        for files in groups.values():
            for index, file in enumerate(files if len(files) > 1 else ()):
                found.notes.setdefault(file, []).append(f"{words} {files[0 if index else 1]}")
