import itertools
import os
import socket

import pytest

from pokelog.arenas.showdown.local import install_folder
from pokelog.harness import redaction
from support.showdown import showdown_server
from support.standin import StandIn

_NUMBERS = itertools.count()


@pytest.fixture(autouse=True)
def loopback_only(tmp_path, monkeypatch):
    """No test sees the user's account, keys or .env, or can look up a host off this machine."""
    for name in list(os.environ):
        if name.startswith(("SHOWDOWN_", "BATTLE_", "JEV_", "TYPESAFE_", "POKELOG_PRICES")):
            monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(redaction, "_known", ())
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("SHOWDOWN_SERVER_URL", "127.0.0.1:9")
    monkeypatch.setenv("JEV_ENDPOINT", "http://127.0.0.1:9/v1/systemone")
    look_up = socket.getaddrinfo

    def only_loopback(host, *arguments, **options):
        assert host in ("127.0.0.1", b"127.0.0.1"), f"a test looked up {host}"
        return look_up(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", only_loopback)


@pytest.fixture(scope="session")
def servers():
    with showdown_server() as (server, login):
        yield server, login, install_folder()


@pytest.fixture
def showdown(servers, monkeypatch):
    """The server, with the environment set for a new account on it."""
    server, login, folder = servers
    monkeypatch.setenv("POKELOG_SHOWDOWN", str(folder))
    monkeypatch.setenv("SHOWDOWN_SERVER_URL", server.address)
    monkeypatch.setenv("SHOWDOWN_LOGIN_URL", login.url)
    monkeypatch.setenv("SHOWDOWN_USERNAME", f"Test Bot {next(_NUMBERS)}")
    return server


@pytest.fixture
def rival():
    return f"Rival {next(_NUMBERS)}"


@pytest.fixture
def jev(monkeypatch):
    with StandIn() as server:
        monkeypatch.setenv("JEV_ENDPOINT", server.options("jev")["endpoint"])
        monkeypatch.setenv("JEV_MODEL", "jev-1.13")
        yield server


@pytest.fixture
def out(tmp_path):
    return tmp_path / "runs"
