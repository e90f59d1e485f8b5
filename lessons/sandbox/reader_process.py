"""Reads a large file in a process of its own.

The reader is pure Python, so in a thread it would hold the interpreter from every other student.
"""

import pickle
import subprocess
import sys
import threading

from regression_geometry.lessons.tables import Choices, Table, TableError, read_table

_QUICK_BYTES = 50_000
_LONGEST_SECONDS = 180
_readers = threading.Semaphore(2)


def read_apart(data: bytes, choices: Choices) -> Table:
    """`read_table`, without the caller's interpreter where that would take long."""
    # A workbook is compressed, so its size says little about the work.
    quick = len(data) <= _QUICK_BYTES and not data.startswith(b"PK")
    if quick or sys.platform == "emscripten":
        return read_table(data, "", choices)
    try:
        with _readers:
            finished = subprocess.run(
                [sys.executable, "-P", "-m", __name__],
                input=pickle.dumps((data, dict(choices))),
                stdout=subprocess.PIPE,
                timeout=_LONGEST_SECONDS,
                check=True,
            )
    except subprocess.TimeoutExpired:
        raise TableError("The file took too long to read. Save a smaller one, as CSV.") from None
    result: Table | TableError = pickle.loads(finished.stdout)
    if isinstance(result, TableError):
        raise result
    return result


def _serve() -> None:
    data, choices = pickle.load(sys.stdin.buffer)
    try:
        result: Table | TableError = read_table(data, "", choices)
    except TableError as error:
        result = error
    pickle.dump(result, sys.stdout.buffer, protocol=5)


if __name__ == "__main__":
    _serve()
