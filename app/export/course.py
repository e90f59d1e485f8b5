"""Every file of an export."""

from collections.abc import Callable, Mapping

from regression_geometry.app.export.downloads import PYODIDE
from regression_geometry.app.export.runtime import runtime_files
from regression_geometry.app.pages.files import page_files
from regression_geometry.app.pages.render import page, page_names
from regression_geometry.app.pages.site import EXPORTED
from regression_geometry.lessons import catalogue

_CREDITS = f"""\
This site is Regression Geometry (MIT licence). It carries:

- BokehJS, under the BSD 3-Clause licence, which stands at the head of bokeh.min.js.
- Pyodide {PYODIDE.version}, under the Mozilla Public License 2.0.
  Its source is at https://github.com/pyodide/pyodide.
- Python, under the Python Software Foundation License, less some modules that are not used.
- NumPy and the other libraries in runtime/, less their tests and unused parts.
  Each is a gzipped zip file that holds its own licence.
"""


def course_files(
    own_lessons: Mapping[str, bytes], report: Callable[[str], None]
) -> dict[str, bytes]:
    """By path; pages last, so that a folder being served never has a page without its files."""
    libraries = [n for slug in catalogue.slugs() for n in catalogue.lesson_class(slug).libraries]
    files = runtime_files(libraries, own_lessons, report)
    files |= {EXPORTED.file(name): path.read_bytes() for name, path in page_files().items()}
    files["runtime/credits.txt"] = _CREDITS.encode()
    report(f"Building {len(page_names())} pages…")
    check = f'<script defer src="{EXPORTED.file("js/export/opened-as-file.js")}"></script>\n'
    for name in page_names():
        html = page(name, EXPORTED).replace("</head>", f"{check}</head>", 1)
        files[EXPORTED.page(name)] = html.encode()
    return files
