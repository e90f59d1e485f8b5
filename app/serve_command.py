"""`regression-geometry serve`: `panel serve app`, with defaults that suit a laptop."""

import argparse
import sys
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=5006)
    parser.add_argument("--address", default="127.0.0.1")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")


def run(arguments: argparse.Namespace) -> int:
    from panel.command import main as panel

    sys.argv = ["panel", "serve", str(Path(__file__).parent)]
    sys.argv += ["--address", arguments.address, "--port", str(arguments.port)]
    sys.argv += [] if arguments.no_browser else ["--show"]
    panel()
    return 0
