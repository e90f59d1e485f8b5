import pytest

pytest.register_assert_rewrite("support")


@pytest.fixture(scope="session")
def server():
    """Plain `panel serve app`, which must log no traceback whatever the tests do."""
    from support.servers import panel_serve

    with panel_serve() as running:
        yield running
        assert "Traceback" not in running.log
