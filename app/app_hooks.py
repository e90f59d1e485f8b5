"""`panel serve app` runs this once, before it lays out its routes."""

import gc

from regression_geometry.app.classroom.startup import start_rooms
from regression_geometry.app.server.routes import add_routes

# A frame makes thousands of short-lived objects; collecting less often saves a tenth of its cost.
gc.set_threshold(50_000)
add_routes()


def on_server_loaded(server_context: object) -> None:
    start_rooms()
