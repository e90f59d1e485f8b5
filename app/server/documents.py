"""Pages and their files, each built and compressed once, while drags carry on."""

import gzip
import hashlib
import mimetypes
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from panel.io.server import DocHandler, _authorize_app_request
from tornado.web import HTTPError, RequestHandler, authenticated

from regression_geometry.app.pages.files import files_version, page_files
from regression_geometry.app.pages.render import page, page_names, render
from regression_geometry.app.pages.site import HOME, SERVED
from regression_geometry.app.server.background import Background

# Built in, so that a machine's own registry cannot mislabel a script.
_TYPES = mimetypes.MimeTypes()


@dataclass(frozen=True)
class _Document:
    plain: bytes
    compressed: bytes
    checksum: str


_built: dict[str, _Document] = {}
# One thread, so that a class which asks for the same page at once has it built only once.
_builder = Background(at_once=1)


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
            await _send(self, f"page {name}", lambda: page(name, SERVED).encode())
        else:
            self.set_status(404)
            await _send(self, "missing", lambda: render("missing.html", SERVED).encode())


class FileHandler(RequestHandler):
    def initialize(self, **bokeh_context: Any) -> None:
        """Bokeh hands every route its application; files need none of it."""

    async def get(self, version: str, name: str) -> None:
        if name not in page_files():
            raise HTTPError(404)
        current = version == files_version()
        self.set_header("Cache-Control", "max-age=31536000, immutable" if current else "no-cache")
        self.set_header("Content-Type", f"{_TYPES.guess_type(name)[0]}; charset=utf-8")
        await _send(self, f"file {name}", page_files()[name].read_bytes)


async def _send(handler: RequestHandler, key: str, build: Callable[[], bytes]) -> None:
    document = _built.get(key) or await _builder.run(lambda: _build_once(key, build))
    compress = "gzip" in handler.request.headers.get("Accept-Encoding", "")
    handler.set_header("Vary", "Accept-Encoding")
    handler.set_header("Etag", f'W/"{document.checksum}"')
    if handler.get_status() == 200 and handler.check_etag_header():
        handler.set_status(304)
        return
    if compress:
        handler.set_header("Content-Encoding", "gzip")
    handler.write(document.compressed if compress else document.plain)


def _build_once(key: str, build: Callable[[], bytes]) -> _Document:
    if key not in _built:
        body = build()
        checksum = hashlib.sha256(body).hexdigest()[:24]
        _built[key] = _Document(body, gzip.compress(body, mtime=0), checksum)
    return _built[key]
