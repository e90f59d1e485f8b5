"""Our routes, added to those that Panel gives the application."""

from typing import Any

import panel.io.server  # noqa: F401  Importing it replaces Bokeh's routes, so it must come first.
from bokeh.server.urls import per_app_patterns, toplevel_patterns
from tornado.web import RedirectHandler

from regression_geometry.app.classroom.pages import DashboardHandler, JoinHandler, KeyHandler
from regression_geometry.app.classroom.room_socket import RoomSocket
from regression_geometry.app.server.documents import FileHandler, PageHandler
from regression_geometry.app.server.live import LiveSocket

_SESSION_SOCKET = next(route[1] for route in per_app_patterns if route[0] == "/ws")

ROUTES: list[Any] = [
    (r"/live", LiveSocket),
    (r"/assets/(\w+)/(.+)", FileHandler),
    (r"/room", RoomSocket),
    (r"/join", JoinHandler),
    (r"/key", KeyHandler),
    (r"/class", DashboardHandler),
    # Bokeh looks for its socket below the page's own address.
    (r"/class/ws", _SESSION_SOCKET),
    (r"/?", PageHandler),
]
# Short enough to copy from a projector.
SHORT_ROUTES: list[Any] = [(r"/join", RedirectHandler, {"url": "app/join", "permanent": False})]


def add_routes() -> None:
    for patterns, ours in ((per_app_patterns, ROUTES), (toplevel_patterns, SHORT_ROUTES)):
        patterns[:] = ours + [route for route in patterns if route not in ours]
