"""Panel's own `serve` command, made to speak to a teacher."""

import argparse
import os
import sys
import threading
import webbrowser
from pathlib import Path
from typing import Any

import segno
from bokeh.server.server import Server
from panel.command.serve import Serve
from tornado.ioloop import PeriodicCallback
from tornado.process import task_id
from tornado.web import RedirectHandler

from regression_geometry import app
from regression_geometry.app.server.machine import lan_addresses, several_processes


def serve(options: list[str], open_browser: bool) -> None:
    """Run until interrupted. `options` are those of `panel serve`."""
    parser = argparse.ArgumentParser()
    command = _Command(parser=parser)
    command.open_browser, command.first_process = open_browser, os.getpid()
    folder = str(Path(app.__file__).parent)
    command.invoke(parser.parse_args([folder, "--log-level=warning", *options]))


class _Command(Serve):
    open_browser: bool
    first_process: int

    def customize_kwargs(self, args: argparse.Namespace, server_kwargs: dict[str, Any]) -> Any:
        settings = super().customize_kwargs(args, server_kwargs)
        if args.prefix:
            # Without its last slash, Panel's own redirect would lead out of the prefix.
            settings["extra_patterns"].append(("", RedirectHandler, {"url": f"{args.prefix}/app"}))
        return settings

    def customize_server(self, server: Server) -> Server:
        if several_processes():
            # Tornado's workers would outlive a `kill`, and keep the port.
            def stop_if_orphaned() -> None:
                if os.getppid() != self.first_process:
                    server.io_loop.stop()

            PeriodicCallback(stop_if_orphaned, 500).start()
        if not task_id():
            self._announce(server.address or "0.0.0.0", f":{server.port}{server.prefix}/app")
        return server

    def _announce(self, address: str, rest: str) -> None:
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
        here = f"http://[{host}]{rest}" if ":" in host else f"http://{host}{rest}"
        print(f"Regression Geometry is at {here}")
        if address == "0.0.0.0":
            invite([f"http://{own}{rest}" for own in lan_addresses()])
        print("Press Ctrl+C to stop.", flush=True)
        if self.open_browser:
            # Some systems wait for the browser to close.
            threading.Thread(target=webbrowser.open, args=(here,), daemon=True).start()


def invite(addresses: list[str]) -> None:
    """Print where students go, the likeliest address as a QR code too."""
    if not addresses:
        print("This computer is on no network, so nobody else can open the lessons yet.")
        return
    print(f"Anyone on this network can open {addresses[0]}")
    if sys.stdout.encoding.lower() == "utf-8":
        segno.make_qr(addresses[0]).terminal(out=sys.stdout, compact=True)
    else:
        segno.make_qr(addresses[0]).terminal()
    if addresses[1:]:
        print(f"If that does not open, try {' or '.join(addresses[1:])}")
