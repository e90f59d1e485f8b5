"""The socket that carries a page's actions to its engine, and frames back."""

import asyncio

from regression_geometry.app.server.access import GuardedSocket
from regression_geometry.lessons.engine.conversation import Conversation


class LiveSocket(GuardedSocket):
    def open(self, *args: str, **kwargs: str) -> None:
        self.set_nodelay(True)
        self.conversation = Conversation()

    def on_message(self, message: str | bytes) -> None:
        if not self.conversation.waiting:
            # Later, so that moves which have already arrived can replace this one.
            asyncio.get_running_loop().call_soon(self._answer)
        self.conversation.receive(message)

    def _answer(self) -> None:
        if self.ws_connection is None or self.ws_connection.is_closing():
            return
        sent = self.write_message(self.conversation.reply())
        # A page that closes mid-reply is no error worth logging.
        sent.add_done_callback(lambda future: future.cancelled() or future.exception())
        if self.conversation.waiting:
            asyncio.get_running_loop().call_soon(self._answer)
