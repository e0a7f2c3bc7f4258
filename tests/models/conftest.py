import os

import pytest

from pokelog.arenas.engine import entrants
from pokelog.harness import redaction
from support.standin import StandIn


@pytest.fixture(autouse=True)
def server(tmp_path, monkeypatch):
    """No test sees the user's keys or .env, and every default leads to the stand-in."""
    for name in list(os.environ):
        if name.startswith(("ANTHROPIC_", "OPENAI_", "JEV_", "TYPESAFE_", "POKELOG_PRICES")):
            monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(redaction, "_known", ())
    entrants._plugin.cache_clear()
    with StandIn() as server:
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setenv("ANTHROPIC_BASE_URL", server.options("anthropic")["base_url"])
        monkeypatch.setenv("OPENAI_BASE_URL", server.options("openai")["base_url"])
        monkeypatch.setenv("JEV_ENDPOINT", server.options("jev")["endpoint"])
        yield server


@pytest.fixture
def out(tmp_path):
    return tmp_path / "runs"
