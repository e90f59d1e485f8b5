"""What a Bokeh session shows. Lessons need no session: `app_hooks.py` adds their routes."""

import panel as pn

pn.pane.Str("Regression Geometry is running. Its lessons are at /app.").servable()
