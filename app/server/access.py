"""Who may open our sockets: exactly those who may open Panel's own."""

import ipaddress
from typing import Any
from urllib.parse import urlsplit

from bokeh.server.views.auth_request_handler import AuthRequestHandler
from bokeh.server.views.ws import WSHandler
from panel.io.server import _authorize_app_request
from tornado.web import HTTPError
from tornado.websocket import WebSocketHandler

from regression_geometry.app.server.limits import LARGEST_FRAME

# Pings keep a proxy from closing an idle socket, and free the place of a device that has gone.
_SECONDS_BETWEEN_PINGS = 30


class GuardedSocket(AuthRequestHandler, WebSocketHandler):
    """A socket under the application that honours Panel's login and origin settings."""

    def initialize(self, **bokeh_context: Any) -> None:
        """Bokeh hands every route its application; these sockets need none of it."""

    @property
    def ping_interval(self) -> float:
        return _SECONDS_BETWEEN_PINGS

    @property
    def max_message_size(self) -> int:
        return LARGEST_FRAME

    async def prepare(self) -> None:
        await super().prepare()
        suffix = "/" + self.request.path.rsplit("/", 1)[-1]
        if not self.current_user or not _authorize_app_request(self, suffix):
            raise HTTPError(403)
        origin = self.request.headers.get("Origin")
        if origin is not None and not self.check_origin(origin):
            raise HTTPError(403)

    def check_origin(self, origin: str) -> bool:
        try:
            same_origin = urlsplit(origin).netloc.lower() == self.request.host.lower()
            if same_origin and not self._may_be_rebound():
                return True
            return WSHandler.check_origin(self, origin)  # type: ignore[arg-type]
        except ValueError:
            return False

    def _may_be_rebound(self) -> bool:
        """A foreign site can point its own name at 127.0.0.1, and so pass as the same origin."""
        connection: Any = self.request.connection
        arrived_at = connection.stream.socket.getsockname()[0]
        return _is_loopback(arrived_at) and not _is_loopback(self.request.host_name.strip("[]"))


def _is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified
