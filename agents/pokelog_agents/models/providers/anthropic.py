"""Anthropic's Messages API."""

from typing import TYPE_CHECKING, Any, Final

import msgspec

from pokelog.harness import environment
from pokelog.harness.calls import Usage, Verdict
from pokelog_agents.models.providers.base import Provider, Question, Reply, Sender, count

if TYPE_CHECKING:
    from pokelog_agents.models.providers.wire import Wire

KEY_ENV: Final = "ANTHROPIC_API_KEY"

_ENDINGS: Final[dict[str | None, tuple[Verdict, str]]] = {
    "max_tokens": ("truncated", "the reply ran into the output limit"),
    "model_context_window_exceeded": ("truncated", "the reply ran into the context limit"),
    "refusal": ("refused", "the model declined to answer"),
    "schema_enforcement_failed": ("malformed", "the reply could not be held to the schema"),
    "pause_turn": ("truncated", "the reply was paused before its end"),
}


class _Block(msgspec.Struct):
    type: str
    text: str = ""


class _Message(msgspec.Struct):
    content: list[_Block]
    model: str | None = None
    stop_reason: str | None = None
    usage: Any = None


class AnthropicProvider(Provider):
    kind = "anthropic"
    default_url = "https://api.anthropic.com"
    path = "/v1/messages"

    def _find_key(self) -> str:
        token = environment.secret("ANTHROPIC_AUTH_TOKEN") if self.key_env == KEY_ENV else ""
        key = super()._find_key()
        self._credential = "auth_token" if token and not key else "api_key"
        return key or token

    def _sender(self, wire: "Wire", base_url: str, key: str) -> Sender:
        import anthropic

        credential: dict[str, Any] = {self._credential: key}
        # Without a time-out of its own, the SDK refuses a large output limit.
        client = anthropic.Anthropic(
            base_url=base_url, http_client=wire, max_retries=0, timeout=self.timeout, **credential
        )
        create = client.messages.create
        return lambda question: create(timeout=self.timeout, **self._body(question))

    def _body(self, question: Question) -> dict[str, Any]:
        body: dict[str, Any] = {
            "model": self.model.name,
            "max_tokens": self.options["max_tokens"],
            "messages": [{"role": "user", "content": question.text}],
        }
        if question.prefix:
            cached = {"type": "ephemeral"}
            body["system"] = [{"type": "text", "text": question.prefix, "cache_control": cached}]
        output: dict[str, Any] = {}
        if question.schema is not None:
            output["format"] = {"type": "json_schema", "schema": question.schema}
        if "effort" in self.options:
            output["effort"] = self.options["effort"]
        if output:
            body["output_config"] = output
        if self.options.get("thinking"):
            body["thinking"] = {"type": "adaptive", "display": "summarized"}
        return body

    def _parse(self, body: str, question: Question) -> Reply:
        message = msgspec.json.decode(body, type=_Message)
        verdict, detail = _ENDINGS.get(message.stop_reason, ("ok", ""))
        text = "".join(block.text for block in message.content if block.type == "text")
        return Reply(verdict, detail, text, message.model or "", _usage(message.usage))


def _usage(usage: object) -> Usage | None:
    uncached, output = count(usage, "input_tokens"), count(usage, "output_tokens")
    if uncached is None or output is None:
        return None
    read = count(usage, "cache_read_input_tokens") or 0
    written = count(usage, "cache_creation_input_tokens") or 0
    thinking = count(usage, "output_tokens_details", "thinking_tokens") or 0
    # Anthropic's `input_tokens` leaves the cached ones out.
    return Usage(uncached + read + written, read, written, output, thinking)
