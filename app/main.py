"""What a Bokeh session shows: the class dashboard. Lessons need no session; see `app_hooks.py`."""

from regression_geometry.app.classroom.dashboard import serve_dashboard

serve_dashboard()
