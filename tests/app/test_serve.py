"""`regression-geometry serve`, and how pages and files travel."""

import gzip
import io
import re
import socket
import sys
from pathlib import Path
from urllib.parse import urljoin, urlsplit

import psutil
import pytest
import segno

from regression_geometry.app.cli import main
from regression_geometry.app.server import launch, machine
from support.servers import Server
from support.sockets import live, opens_a_lesson, request, wait_until

COMMAND = Path(sys.executable).with_name("regression-geometry")


def listening_at(server):
    links = psutil.Process(server.process.pid).net_connections()
    return {link.laddr.ip for link in links if link.status == psutil.CONN_LISTEN}


def test_by_default_it_serves_this_computer_only_and_opens_the_browser(tmp_path):
    browser = tmp_path / "browser"
    browser.write_text(
        f'#!/bin/sh\necho "$1" > {tmp_path}/new && mv {tmp_path}/new {tmp_path}/opened'
    )
    browser.chmod(0o755)
    with Server(COMMAND, "--port", "{port}", env={"BROWSER": str(browser)}) as server:
        wait_until((tmp_path / "opened").exists)
        assert (tmp_path / "opened").read_text().strip() == f"{server.url}/app"
        assert listening_at(server) == {"127.0.0.1"}
        assert request(server, "/app").status == 200
        assert server.log.splitlines()[:2] == [
            f"Regression Geometry is at {server.url}/app",
            "Press Ctrl+C to stop.",
        ]


def test_lan_prefix_and_several_processes_which_all_end_together():
    options = ("--lan", "--prefix", "stats/101/", "--num-procs", "2", "--no-browser")
    with Server(COMMAND, "serve", "--port", "{port}", *options) as server:
        wait_until(lambda: "Ctrl+C" in server.log)
        assert listening_at(server) == {"0.0.0.0"}
        assert server.log.count("Regression Geometry is at") == 1
        for address in machine.lan_addresses():
            assert f"http://{address}:{server.port}/stats/101/app" in server.log
        for path in ("/stats/101", "/stats/101/", "/stats/101/app/"):
            target = urljoin(path, request(server, path).headers["Location"])
            assert urlsplit(target).path == "/stats/101/app"
        with live(server, prefix="/stats/101") as link:
            assert opens_a_lesson(link)
        workers = psutil.Process(server.process.pid).children()
        assert len(workers) == 2
        server.process.terminate()
        wait_until(lambda: not any(w.is_running() and w.status() != "zombie" for w in workers))
        assert "Traceback" not in server.log


def test_the_qr_code_holds_the_address_that_a_classroom_can_reach(monkeypatch, capsys):
    interfaces = {
        "lo": "127.0.0.1",
        "docker0": "172.17.0.1",
        "eth0": "10.0.0.9",
        "usb0": "169.254.3.3",
        "wlan0": "192.168.1.20",
    }
    entry = type("Entry", (), {"family": socket.AF_INET})
    addresses = {n: [type("Address", (entry,), {"address": a})] for n, a in interfaces.items()}
    states = {name: type("State", (), {"isup": name != "eth0"}) for name in interfaces}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: states)
    assert machine.lan_addresses() == ["192.168.1.20", "172.17.0.1"]

    launch.invite(["http://192.168.1.20:5006/app", "http://172.17.0.1:5006/app"])
    code = io.StringIO()
    segno.make_qr("http://192.168.1.20:5006/app").terminal(out=code, compact=True)
    assert f"http://192.168.1.20:5006/app\n{code.getvalue()}If that" in capsys.readouterr().out
    launch.invite([])
    assert "no network" in capsys.readouterr().out


def test_a_busy_port_is_named(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert main(["--port", str(port)]) == 1
    assert f"Port {port} is in use" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--port 70000", "0 to 65535"),
        ("--num-procs 0", "1 to 64"),
        ("--prefix a(b", "use letters"),
        ("--prefix ../a", "use letters"),
        ("--allow-websocket-origin https://stats.example.edu", "no https://"),
        ("--lan --address ::1", "not allowed with"),
    ],
)
def test_a_bad_option_is_explained(capsys, options, words):
    with pytest.raises(SystemExit):
        main(["serve", *options.split()])
    assert words in capsys.readouterr().err


def test_pages_and_files_travel_compressed_and_are_cached(server):
    path = "/app?lesson=right-angle"
    page = request(server, path)
    assert page.headers["Cache-Control"] == "no-cache"
    assert request(server, path, If_None_Match=page.headers["Etag"]).status == 304
    script = "/" + re.search(r'src="([^"]+bokeh.min.js)"', page.body.decode())[1]
    for address in (path, script):
        packed = request(server, address, Accept_Encoding="gzip")
        assert packed.headers["Content-Encoding"] == "gzip"
        assert gzip.decompress(packed.body) == request(server, address).body
    assert "immutable" in packed.headers["Cache-Control"]
    assert packed.headers["Content-Type"].split(";")[0].endswith("/javascript")
    assert request(server, "/app/assets/old/bokeh.min.js").headers["Cache-Control"] == "no-cache"
    assert request(server, "/app/assets/0/../__init__.py").status == 404
