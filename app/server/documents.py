"""Pages and their files, each built and compressed once."""

import gzip
import mimetypes
from functools import cache
from typing import Any

from panel.io.server import DocHandler, _authorize_app_request
from tornado.web import HTTPError, RequestHandler, authenticated

from regression_geometry.app.pages.files import files_version, page_files
from regression_geometry.app.pages.render import page, page_names, render
from regression_geometry.app.pages.site import HOME, SERVED

# Built in, so that a machine's own registry cannot mislabel a script.
_TYPES = mimetypes.MimeTypes()


class PageHandler(DocHandler):
    """Panel's page route, behind Panel's login, answering without a Bokeh session."""

    @authenticated
    async def get(self, *args: Any, **kwargs: Any) -> None:
        if self.request.path.endswith("/"):
            self.redirect(f"../app?{self.request.query}".rstrip("?"))
            return
        if not _authorize_app_request(self, "/"):
            raise HTTPError(403)
        name = self.get_query_argument("lesson", "").lower() or HOME
        self.set_header("Cache-Control", "no-cache")
        if name in page_names():
            _send(self, page(name, SERVED).encode())
        else:
            self.set_status(404)
            self.write(render("missing.html", SERVED))


class FileHandler(RequestHandler):
    def initialize(self, **bokeh_context: Any) -> None:
        """Bokeh hands every route its application; files need none of it."""

    def get(self, version: str, name: str) -> None:
        if name not in page_files():
            raise HTTPError(404)
        current = version == files_version()
        self.set_header("Cache-Control", "max-age=31536000, immutable" if current else "no-cache")
        self.set_header("Content-Type", f"{_TYPES.guess_type(name)[0]}; charset=utf-8")
        _send(self, _contents(name))


def _send(handler: RequestHandler, body: bytes) -> None:
    handler.set_header("Vary", "Accept-Encoding")
    if "gzip" in handler.request.headers.get("Accept-Encoding", ""):
        handler.set_header("Content-Encoding", "gzip")
        body = _compressed(body)
    handler.write(body)


@cache
def _contents(name: str) -> bytes:
    return page_files()[name].read_bytes()


@cache
def _compressed(body: bytes) -> bytes:
    return gzip.compress(body, mtime=0)
