"""The socket and the pages are no more open than Panel's own."""

from http.cookies import SimpleCookie

import pytest
from websockets.exceptions import InvalidStatus

from support.servers import panel_serve
from support.sockets import live, opens_a_lesson, request


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    setup = tmp_path_factory.mktemp("guarded") / "setup.py"
    setup.write_text(
        "import panel\npanel.config.authorize_callback = lambda info: panel.state.user != 'banned'"
    )
    login = ("--basic-auth", "sesame", "--cookie-secret", "only-for-this-test", "--setup", setup)
    with panel_serve(*login, "--allow-websocket-origin", "stats.example.edu") as server:
        yield server
        assert "Traceback" not in server.log


def log_in(server, user="ada", password="sesame"):
    cookies = SimpleCookie()
    form = request(server, "/login")
    for header in form.headers.get_all("Set-Cookie", []):
        cookies.load(header)
    token = cookies["_xsrf"].value if "_xsrf" in cookies else ""
    response = request(
        server,
        "/login",
        "POST",
        f"username={user}&password={password}&_xsrf={token}",
        Content_Type="application/x-www-form-urlencoded",
        Cookie=f"_xsrf={token}",
    )
    return "; ".join(cookie.split(";")[0] for cookie in response.headers.get_all("Set-Cookie", []))


def answer(server, cookie="", **options):
    try:
        with live(server, additional_headers={"Cookie": cookie}, **options) as link:
            return opens_a_lesson(link) and "a lesson"
    except InvalidStatus as refusal:
        return refusal.response.status_code


@pytest.mark.parametrize("name", ["127.0.0.1", "localhost"])
def test_the_servers_own_pages_may_connect(server, name):
    host = f"{name}:{server.port}"
    assert answer(server, host=host, origin=f"http://{host}") == "a lesson"


@pytest.mark.parametrize(
    "origin", ["https://foreign.example", "http://127.0.0.1:1", "null", "http://[", "http://a:b:c"]
)
def test_a_foreign_page_may_not(server, origin):
    assert answer(server, origin=origin) == 403


def test_nor_may_a_foreign_name_that_points_at_this_computer(server):
    host = f"foreign.example:{server.port}"
    assert answer(server, host=host, origin=f"http://{host}") == 403


def test_a_name_that_the_host_allows_may_connect(guarded):
    cookie = log_in(guarded)
    for name, expected in (("stats.example.edu", "a lesson"), ("other.example.edu", 403)):
        assert answer(guarded, cookie, host=name, origin=f"https://{name}") == expected


@pytest.mark.parametrize("path", ["/app", "/app?lesson=right-angle", "/app?lesson=unknown"])
def test_pages_ask_for_the_login(guarded, path):
    request(guarded, path, Cookie=log_in(guarded))  # So that the page is built and kept.
    for cookie in ("", "user=ada", log_in(guarded, password="wrong")):
        response = request(guarded, path, Cookie=cookie)
        assert (response.status, response.body) == (302, b"")
        assert "login" in response.headers["Location"]


def test_the_socket_asks_for_the_login(guarded):
    for cookie in ("", "user=ada", log_in(guarded, password="wrong")):
        assert answer(guarded, cookie) == 403
    assert answer(guarded, log_in(guarded)) == "a lesson"
    assert request(guarded, "/app?lesson=right-angle", Cookie=log_in(guarded)).status == 200


def test_both_honour_an_authorisation_callback(guarded):
    cookie = log_in(guarded, "banned")
    assert answer(guarded, cookie) == 403
    assert request(guarded, "/app", Cookie=cookie).status == 403
