"""The instructor's dashboard: an ordinary Panel page over a room's answers."""

from typing import Any

import panel as pn
import param

from regression_geometry.app.classroom import key
from regression_geometry.app.classroom.lines_plot import LinesPlot
from regression_geometry.app.classroom.pages import BELOW_APP
from regression_geometry.app.classroom.room import ROOMS, Room
from regression_geometry.app.pages.files import page_files
from regression_geometry.app.pages.render import render

_REFRESH_MILLISECONDS = 500
_CURRENT = ""


class Dashboard(param.Parameterized):
    code: Any = param.Selector(objects=[], label="Room", check_on_set=False)
    lesson: Any = param.Selector(objects={"The one I am showing": _CURRENT}, label="Lesson")
    summary = param.String()
    questions = param.String()

    def __init__(self, **params: Any) -> None:
        super().__init__(**params)
        self.plot = LinesPlot()
        self.refresh()

    @param.depends("code", "lesson", watch=True)
    def refresh(self) -> None:
        if ROOMS and self.code is None:
            self.code = list(ROOMS)[-1]
        self._offer("code", {code: code for code in [*ROOMS, *filter(None, [self.code])]})
        room = ROOMS.get(self.code)
        self.summary = render("classroom/summary.html", BELOW_APP, room=room, code=self.code)
        if room:
            self._show(room)

    def _show(self, room: Room) -> None:
        answers = room.answers_to(self.lesson or room.plan.lesson)
        titles = {each.prose.title: slug for slug, each in room.answers.items()}
        self._offer("lesson", {"The one I am showing": _CURRENT} | titles)
        self.questions = render("classroom/questions.html", BELOW_APP, room=room, answers=answers)
        self.plot.show(answers)

    def _offer(self, name: str, choices: dict[str, str]) -> None:
        if list(self.param[name].objects) != list(choices.values()):
            self.param[name].objects = choices

    def page(self) -> pn.Template:
        # Panel's panes lie in shadow roots, which the page's style sheets do not reach.
        sheets = [page_files()[f"css/{name}.css"] for name in ("base", "classroom")]
        look = {
            "stylesheets": [sheet.read_text(encoding="utf-8") for sheet in sheets],
            "sizing_mode": "stretch_width",
            "margin": 0,
        }
        choosers = [
            pn.widgets.Select.from_param(self.param[name], **look) for name in ("code", "lesson")
        ]
        parts = {
            "summary": pn.pane.HTML(self.param.summary, disable_math=True, **look),
            "room": choosers[0],
            "lesson": choosers[1],
            "questions": pn.pane.HTML(self.param.questions, disable_math=True, **look),
            "legend": pn.pane.HTML(self.plot.param.legend, disable_math=True, **look),
            "lines": pn.pane.Bokeh(self.plot.figure, sizing_mode="stretch_both"),
        }
        return pn.Template(render("classroom/dashboard.html", BELOW_APP), items=parts)


def serve_dashboard() -> None:
    """Bokeh has other ways to start a session than our route, so the key is checked here too."""
    if not key.is_instructor(pn.state.cookies.get(key.COOKIE)):
        pn.pane.Str("The dashboard needs the instructor key. The lessons are at /app.").servable()
        return
    asked = pn.state.session_args.get("room", [b""])[0].decode(errors="replace")
    dashboard = Dashboard(code=key.as_typed(asked)[:5] or None)
    pn.state.add_periodic_callback(dashboard.refresh, _REFRESH_MILLISECONDS)
    dashboard.page().servable(title="Class dashboard · Regression Geometry", location=False)
