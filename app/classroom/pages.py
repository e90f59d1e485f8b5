"""The routes of a class: joining, giving the key, and the way in to the dashboard."""

from dataclasses import dataclass
from typing import Any

from bokeh.server.views.auth_request_handler import AuthRequestHandler
from panel.io.server import DocHandler, _authorize_app_request
from tornado.web import HTTPError, authenticated

from regression_geometry.app.classroom import key
from regression_geometry.app.classroom.guesses import Guesses
from regression_geometry.app.classroom.room_socket import SEVERAL_PROCESSES
from regression_geometry.app.pages.render import render
from regression_geometry.app.pages.site import Site
from regression_geometry.app.server.machine import several_processes
from regression_geometry.lessons.refusal import Refusal

KEY_GUESSES = Guesses(
    free=10,
    pause=1.0,
    longest_line=30,
    refusal="Too many wrong keys are coming from this network. Try again in half a minute.",
)
_LONGEST_KEY = 1024


@dataclass(frozen=True)
class _OneFolderDown(Site):
    def page(self, slug: str) -> str:
        return "../" + super().page(slug)

    def file(self, name: str) -> str:
        return "../" + super().file(name)


BELOW_APP = _OneFolderDown("server")


def why_no_rooms() -> str:
    return SEVERAL_PROCESSES if several_processes() else ""


class JoinHandler(DocHandler):
    @authenticated
    async def get(self, *args: Any, **kwargs: Any) -> None:
        if not _authorize_app_request(self, "/join"):
            raise HTTPError(403)
        self.write(render("classroom/join.html", BELOW_APP, problem=why_no_rooms()))


class DashboardHandler(DocHandler):
    """Panel's own page route, with a Bokeh session, for the holder of the key alone."""

    @authenticated
    async def get(self, *args: Any, **kwargs: Any) -> None:
        if key.is_instructor(self.get_cookie(key.COOKIE)) and not several_processes():
            await super().get(*args, **kwargs)  # type: ignore[misc]
        else:
            self.set_status(403)
            self.write(render("classroom/locked.html", BELOW_APP, problem=why_no_rooms()))


class KeyHandler(AuthRequestHandler):
    """Exchanges the key for a cookie that no script can read, and that ends with the browser."""

    def initialize(self, **bokeh_context: Any) -> None:
        """Bokeh hands every route its application; this needs none of it."""

    async def prepare(self) -> None:
        await super().prepare()
        if not self.current_user or not _authorize_app_request(self, "/key"):
            raise HTTPError(403)
        self.set_header("Cache-Control", "no-store")

    def check_xsrf_cookie(self) -> None:
        """A forged request would need the key itself."""

    def get(self) -> None:
        holder = key.is_instructor(self.get_cookie(key.COOKIE))
        self.write({"instructor": holder, "problem": why_no_rooms()})

    async def post(self) -> None:
        typed = self.request.body[:_LONGEST_KEY].decode(errors="replace")
        try:
            if await KEY_GUESSES.judge(self.request.remote_ip or "", lambda: key.is_the_key(typed)):
                # With no path the browser keeps it for this folder, whatever a proxy calls that.
                secure = self.request.protocol == "https"
                value = key.instructor_pass()
                self.set_cookie(
                    key.COOKIE, value, path="", httponly=True, samesite="Lax", secure=secure
                )
                self.write({"instructor": True, "problem": ""})
                return
            status, problem = 403, "That is not this server's instructor key."
        except Refusal as refusal:
            status, problem = 429, str(refusal)
        self.set_status(status)
        self.write({"instructor": False, "problem": problem})

    def delete(self) -> None:
        self.clear_cookie(key.COOKIE, path="")
        self.write({"instructor": False, "problem": ""})
