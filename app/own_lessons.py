"""`--lessons DIR`, for every command that takes it."""

import argparse
from pathlib import Path

_loaded: list[Path] = []


def add_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--lessons", metavar="DIR", type=Path, help="a folder of your own lessons, to add"
    )


def load_for_command(arguments: argparse.Namespace) -> None:
    """Add the lessons, or end the command with the file and line of a mistake.

    Call it before a server forks: its processes then inherit the lessons.
    """
    if arguments.lessons is None:
        return
    from regression_geometry.lessons.mistake import LessonMistake
    from regression_geometry.lessons.own import load_folder

    folder = arguments.lessons.expanduser().resolve()
    try:
        load_folder(folder)
    except LessonMistake as mistake:
        raise SystemExit(str(mistake)) from None
    _loaded[:] = [folder]


def bundle() -> dict[str, bytes]:
    """The loaded lessons' files, by their paths within the folder, for the export's worker."""
    from regression_geometry.lessons.own import files_of

    return {
        file.relative_to(folder).as_posix(): file.read_bytes()
        for folder in _loaded
        for file in files_of(folder)
    }
