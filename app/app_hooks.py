"""`panel serve app` runs this once, before it lays out its routes."""

from regression_geometry.app.server.routes import add_routes

add_routes()
