"""`regression-geometry serve`: `panel serve app`, with defaults that suit a laptop."""

import argparse
import errno
import re
import socket
import sys

from regression_geometry.app import own_lessons

EVERY_ADDRESS = "0.0.0.0"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--port", metavar="N", type=_port, default=5006, help="default 5006; 0 picks a free one")
    where = parser.add_mutually_exclusive_group().add_argument
    where("--address", metavar="A", default="127.0.0.1", help="default: this computer only")
    where("--lan", action="store_true", help="serve everyone on this network, with a QR code")
    add("--prefix", metavar="P", type=_prefix, default="", help="serve under a path, as /stats")
    add("--num-procs", metavar="N", type=_processes, default=1, help="how many server processes")
    add(
        "--allow-websocket-origin",
        metavar="HOST[:PORT]",
        type=_origin,
        action="append",
        default=[],
        help="behind a proxy, the name that students type; may be repeated",
    )
    add("--use-xheaders", action="store_true", help="behind a proxy, trust its X-Real-IP header")
    add("--no-browser", action="store_true", help="do not open a browser")
    own_lessons.add_argument(parser)


def run(arguments: argparse.Namespace) -> int:
    address = EVERY_ADDRESS if arguments.lan else arguments.address
    if problem := _why_not_listen(address, arguments.port):
        print(problem, file=sys.stderr)
        return 1
    own_lessons.load_for_command(arguments)

    from regression_geometry.app.server.launch import serve

    options = [f"--address={address}", f"--port={arguments.port}", f"--prefix={arguments.prefix}"]
    options += [f"--num-procs={arguments.num_procs}"]
    options += [f"--allow-websocket-origin={host}" for host in arguments.allow_websocket_origin]
    options += ["--use-xheaders"] if arguments.use_xheaders else []
    serve(options, open_browser=not arguments.no_browser)
    return 0


def _why_not_listen(address: str, port: int) -> str | None:
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    try:
        # Bound but not listening, so that nobody takes this for the server.
        with socket.socket(family) as trial:
            trial.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, sys.platform != "win32")
            trial.bind((address, port))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            return (
                f"Port {port} is in use, perhaps by another copy of Regression Geometry. "
                "Stop that program, or choose another port with --port (0 picks a free one)."
            )
        if error.errno == errno.EACCES:
            return (
                f"Port {port} needs an administrator's rights. Choose one above 1023 with --port."
            )
        return f"Cannot listen at {address!r}: is it an address of this computer? ({error})"
    return None


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError("a port is a whole number from 0 to 65535")
    return int(text)


def _processes(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 64:
        raise argparse.ArgumentTypeError("give a whole number from 1 to 64")
    if int(text) > 1 and sys.platform == "win32":
        raise argparse.ArgumentTypeError("Windows can run only one process")
    return int(text)


def _prefix(text: str) -> str:
    # Bokeh puts the prefix into its routes as a regular expression.
    path = f"/{text.strip('/')}".rstrip("/")
    if not re.fullmatch(r"(/[\w~-][\w.~-]*)*", path, re.ASCII):
        raise argparse.ArgumentTypeError("use letters, digits, - _ . ~ and /, as in /stat-101")
    return path


def _origin(text: str) -> str:
    if not re.fullmatch(r"[\w.*-]+(:\d+)?", text):
        raise argparse.ArgumentTypeError("give a name with no https://, as in stats.example.edu")
    return text
