"""`regression-geometry export DIR`: the whole course as static files."""

import argparse
import shlex
import sys
from functools import partial
from pathlib import Path

from regression_geometry.app import own_lessons


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="the folder to write into")
    own_lessons.add_argument(parser)


def run(arguments: argparse.Namespace) -> int:
    from regression_geometry.app.export import ExportError
    from regression_geometry.app.export.course import course_files
    from regression_geometry.app.export.folder import write_folder

    own_lessons.load_for_command(arguments)
    report = partial(print, file=sys.stderr, flush=True)
    try:
        files = course_files(own_lessons.bundle(), report)
        write_folder(arguments.folder, files)
    except (ExportError, OSError) as problem:
        report(problem)
        return 1
    megabytes = sum(map(len, files.values())) / 1e6
    folder = shlex.quote(str(arguments.folder))
    print(f"Wrote {len(files)} files ({megabytes:.0f} MB) to {folder}. Copy them to any web host.")
    print(f"To try them here: python -m http.server --bind 127.0.0.1 --directory {folder}")
    return 0
