"""These only read the settings. Nothing here connects."""

import pytest
from poke_env import ShowdownServerConfiguration

from pokelog.arenas.showdown.settings import Server, find_server, read_settings
from pokelog.errors import WrongCall

PUBLIC = Server(*ShowdownServerConfiguration)


def test_the_default_is_the_public_server_encrypted(monkeypatch, tmp_path):
    monkeypatch.delenv("SHOWDOWN_SERVER_URL")
    (tmp_path / ".env").write_text("SHOWDOWN_USERNAME=My Bot\nSHOWDOWN_PASSWORD=hunter22\n")
    settings = read_settings()
    assert (settings.server, settings.format) == (PUBLIC, "gen9randombattle")
    assert settings.server.url.startswith("wss://") and "hunter22" not in repr(settings)


@pytest.mark.parametrize(
    ("address", "server"),
    [
        ("ws://sim3.psim.us:8000", PUBLIC),
        ("localhost", Server("ws://localhost:8000/showdown/websocket")),
        ("127.0.0.1:8123", Server("ws://127.0.0.1:8123/showdown/websocket")),
        ("http://[::1]:81/", Server("ws://[::1]:81/showdown/websocket")),
        ("localhost.test", Server("wss://localhost.test/showdown/websocket", PUBLIC.login_url)),
        ("ws://lab.test:8000", Server("ws://lab.test:8000/showdown/websocket")),
    ],
)
def test_addresses(address, server):
    assert find_server(address) == server


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"SHOWDOWN_SERVER_URL": "ws://lab.test:8000"}, "never travels unencrypted"),
        ({"SHOWDOWN_SERVER_URL": "lab.test", "SHOWDOWN_LOGIN_URL": "http://lab.test"}, "https://"),
        ({"SHOWDOWN_SERVER_URL": "lab.test", "SHOWDOWN_PASSWORD": ""}, "and SHOWDOWN_PASSWORD"),
        ({"SHOWDOWN_LOGIN_URL": "https://lab.test"}, "on this machine too"),
        ({"SHOWDOWN_SERVER_URL": "localhost:eighty"}, "not a server's address"),
        ({"SHOWDOWN_USERNAME": "a" * 19}, "at most 18"),
        ({"BATTLE_FORMAT": "gen9randomdoublesbattle"}, "only Gen 9 singles"),
        ({"BATTLE_FORMAT": "gen8randombattle"}, "only Gen 9 singles"),
    ],
)
def test_refusals(monkeypatch, changes, message):
    for name, value in ({"SHOWDOWN_USERNAME": "bot", "SHOWDOWN_PASSWORD": "pw"} | changes).items():
        monkeypatch.setenv(name, value)
    with pytest.raises(WrongCall, match=message):
        read_settings()
