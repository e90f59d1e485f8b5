"""Our routes, added to those that Panel gives the application."""

from typing import Any

import panel.io.server  # noqa: F401  Importing it replaces Bokeh's routes, so it must come first.
from bokeh.server.urls import per_app_patterns

from regression_geometry.app.server.documents import FileHandler, PageHandler
from regression_geometry.app.server.live import LiveSocket

ROUTES: list[Any] = [
    (r"/live", LiveSocket),
    (r"/assets/(\w+)/(.+)", FileHandler),
    (r"/?", PageHandler),
]


def add_routes() -> None:
    per_app_patterns[:] = ROUTES + [route for route in per_app_patterns if route not in ROUTES]
