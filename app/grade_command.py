"""`regression-geometry grade`: a folder of result files, rechecked, as a gradebook."""

import argparse
import re
import sys
from itertools import count
from pathlib import Path
from typing import TextIO

from regression_geometry.app import own_lessons

_DEFAULT_NAME = re.compile(r"gradebook(-\d+)?\.csv")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="FOLDER", type=Path, help="the students' result files")
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        type=Path,
        help="the CSV to write or replace; by default a new gradebook.csv in FOLDER",
    )
    parser.add_argument(
        "--assignment",
        metavar="LINK",
        help="the assignment to grade; by default the one that most of the files answer",
    )
    own_lessons.add_argument(parser)


def run(arguments: argparse.Namespace) -> int:
    from regression_geometry.lessons.refusal import Refusal

    own_lessons.load_for_command(arguments)
    try:
        _grade(arguments.folder, arguments.output, arguments.assignment)
    except Refusal as refusal:
        _say(str(refusal), sys.stderr)
        return 1
    return 0


def _grade(folder: Path, output: Path | None, link: str | None) -> None:
    from regression_geometry.app.homework.collection import collect
    from regression_geometry.app.homework.gradebook import gradebook, marked
    from regression_geometry.app.homework.results import assignment_in
    from regression_geometry.lessons.refusal import Refusal, quoted

    if not folder.is_dir():
        raise Refusal(f"{folder} is not a folder. Put the result files in one, and name that.")
    folder, target = folder.resolve(), output and output.resolve()
    if target and target.suffix.lower() == ".json":
        raise Refusal(f"{output} looks like a result file. Give --output a name ending in .csv.")
    found = collect(
        folder,
        None if link is None else assignment_in(link),
        ignored=lambda path: path == target or bool(_DEFAULT_NAME.fullmatch(path.name)),
    )
    for file, reason in sorted(found.left_out.items()):
        _say(f"Left out {file}: {reason}")
    if found.assignment is None or not found.results:
        raise Refusal(f"{folder} holds no result file to grade, so no gradebook was written.")
    tasks = found.assignment.tasks
    entries = marked(found, tasks)
    for entry in entries:
        for note in entry.notes:
            _say(f"Look at {entry.file}: {note}")
    contents = gradebook(entries, tasks)
    try:
        target = target or _unused_name(folder, contents)
        target.write_bytes(contents)
    except OSError as error:
        raise Refusal(
            f"{error.filename or target} cannot be written: {error.strerror}. "
            "Close it if it is open, or choose another place with --output."
        ) from None
    title = quoted(found.assignment.title, 100) if found.assignment.title else "Homework"
    _say(f"{title}: {len(entries)} graded, {len(found.left_out)} left out.")
    for task in tasks:
        solved = sum(entry.marks[task].solved for entry in entries)
        right = sum(entry.marks[task].predicted_right is True for entry in entries)
        _say(f"  {task}: {solved} solved, {right} predicted right")
    _say(f"Gradebook: {target}")


def _unused_name(folder: Path, contents: bytes) -> Path:
    """An earlier gradebook may hold the instructor's own marks, so it is never replaced."""
    paths = (folder / f"gradebook{f'-{n}' if n > 1 else ''}.csv" for n in count(1))
    return next(path for path in paths if not path.exists() or path.read_bytes() == contents)


def _say(line: str, stream: TextIO | None = None) -> None:
    """Students choose their files' names, which must neither steer nor upset the terminal."""
    stream = stream or sys.stdout
    encoding = stream.encoding or "utf-8"
    line = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in line)
    print(line.encode(encoding, "backslashreplace").decode(encoding), file=stream)
