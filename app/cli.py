"""The `regression-geometry` command. Each subcommand imports what it needs only when it runs."""

import argparse
import sys
from collections.abc import Sequence

from regression_geometry.app import export_command, fit_command, grade_command, serve_command

COMMANDS = {
    "serve": (serve_command, "serve the lessons (the default)"),
    "export": (export_command, "write the course as static files for any web host"),
    "fit": (fit_command, "fit a regression to a data file"),
    "grade": (grade_command, "recheck homework files, and write a gradebook"),
}


def main(arguments: Sequence[str] | None = None) -> int:
    given = list(sys.argv[1:] if arguments is None else arguments)
    if not given or (given[0].startswith("-") and given[0] not in ("-h", "--help")):
        given.insert(0, "serve")
    parser = argparse.ArgumentParser(
        prog="regression-geometry", description="See least squares happen, in two linked pictures."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, (module, summary) in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    parsed = parser.parse_args(given)
    try:
        status: int = parsed.run(parsed)
    except KeyboardInterrupt:
        return 130
    return status
