import base64
import json
from urllib.parse import quote

import pytest

from pokelog.harness import redaction
from pokelog.harness.redaction import keep_secret, public_url, scrub

KEY = "Zq7/long+key=42"


@pytest.fixture(autouse=True)
def no_known_secrets(monkeypatch):
    monkeypatch.setattr(redaction, "_known", ())


@pytest.mark.parametrize(
    "echo",
    [KEY, quote(KEY, safe=""), KEY.replace("/", "\\/"), base64.b64encode(KEY.encode()).decode()],
)
def test_a_known_secret_goes_however_it_is_spelled(echo):
    keep_secret(KEY)
    assert scrub(f"you sent {echo}!") == "you sent [redacted]!"


@pytest.mark.parametrize(
    "text",
    [
        "http://me:Zq7pass@127.0.0.1/v1",
        "http://127.0.0.1/v1?version=2&api_key=Zq7&x=1",
        '{"headers": {"Authorization": "Bearer Zq7", "x-api-key": "Zq7"}}',
        "act=login&password=Zq7",
        "Bearer Zq7abcdefgh",
        "Incorrect key sk-proj-Zq7aaaaaaaaaaaaaaaa.",
    ],
)
def test_a_credential_goes_by_its_name_or_shape_and_json_stays_json(text):
    assert "Zq7" not in scrub(text)
    assert json.loads(scrub(json.dumps(text))) == scrub(text)


def test_ordinary_text_is_left_alone():
    for placeholder in ("", "x", "move", "public"):
        keep_secret(placeholder)
    text = 'openai/x,key_env=MY_KEY,max_tokens=5 {"input_tokens": 3, "text": "a public move"}'
    assert scrub(text) == text


def test_a_url_loses_its_login_and_parameters_and_they_become_secrets():
    url = public_url("http://me:Zq7%40pass@127.0.0.1:9/v1/?api-version=2&code=Zq7code")
    assert url == "http://127.0.0.1:9/v1?api-version=2"
    assert scrub("Zq7@pass Zq7code") == "[redacted] [redacted]"
