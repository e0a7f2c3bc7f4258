"""OpenAI's Chat Completions API, which local servers and gateways also speak.

Of OpenAI's two APIs it is the one under which llama.cpp enforces a schema.
"""

from typing import TYPE_CHECKING, Annotated, Any, Final

import msgspec

from pokelog.harness.calls import Usage, Verdict
from pokelog_agents.models.providers.base import Provider, Question, Reply, Sender, count

if TYPE_CHECKING:
    from pokelog_agents.models.providers.wire import Wire

KEY_ENV: Final = "OPENAI_API_KEY"

_FIELDS: Final = {"effort": "reasoning_effort", "temperature": "temperature", "seed": "seed"}
_ENDINGS: Final[dict[str | None, tuple[Verdict, str]]] = {
    "length": ("truncated", "the reply ran into the output limit"),
    "content_filter": ("refused", "the provider's filter stopped the reply"),
    "error": ("server_error", "the provider failed partway through the reply"),
}


class _Part(msgspec.Struct):
    type: str
    text: str = ""


class _Message(msgspec.Struct):
    content: str | list[_Part] | None = None
    refusal: str | None = None


class _Choice(msgspec.Struct):
    message: _Message | None = None  # some servers leave it out of a filtered reply
    finish_reason: str | None = None


class _Completion(msgspec.Struct):
    choices: Annotated[list[_Choice], msgspec.Meta(min_length=1)]
    model: str | None = None
    usage: Any = None


class OpenAIProvider(Provider):
    kind = "openai"
    default_url = "https://api.openai.com/v1"
    path = "/chat/completions"

    def _sender(self, wire: "Wire", base_url: str, key: str) -> Sender:
        import openai

        client = openai.OpenAI(api_key=key, base_url=base_url, http_client=wire, max_retries=0)
        create = client.chat.completions.create
        return lambda question: create(**self._body(question))

    def _body(self, question: Question) -> dict[str, Any]:
        messages = [{"role": "system", "content": question.prefix}] if question.prefix else []
        body: dict[str, Any] = {
            "model": self.model.name,
            "messages": [*messages, {"role": "user", "content": question.text}],
            str(self.options.get("cap_field", "max_completion_tokens")): self.options["max_tokens"],
        }
        body |= {
            field: self.options[name] for name, field in _FIELDS.items() if name in self.options
        }
        if question.schema is not None:
            schema = {"name": "answer", "strict": True, "schema": question.schema}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        return body

    def _parse(self, body: str, question: Question) -> Reply:
        completion = msgspec.json.decode(body, type=_Completion)
        choice = completion.choices[0]
        verdict, detail = _ENDINGS.get(choice.finish_reason, ("ok", ""))
        if choice.message is None and verdict == "ok":
            raise msgspec.DecodeError("a choice with no message")
        message = choice.message or _Message()
        if message.refusal:
            verdict, detail = "refused", "the model declined to answer"
        text = message.content or ""
        if not isinstance(text, str):
            text = "".join(part.text for part in text if part.type == "text")
        return Reply(verdict, detail, text, completion.model or "", _usage(completion.usage))


def _usage(usage: object) -> Usage | None:
    prompt, completion = count(usage, "prompt_tokens"), count(usage, "completion_tokens")
    if prompt is None or completion is None:
        return None
    # Some compatible servers count reasoning in the total alone, though they bill it as output.
    unlisted = max(0, (count(usage, "total_tokens") or 0) - prompt - completion)
    return Usage(
        prompt,
        count(usage, "prompt_tokens_details", "cached_tokens") or 0,
        count(usage, "prompt_tokens_details", "cache_write_tokens") or 0,
        completion + unlisted,
        count(usage, "completion_tokens_details", "reasoning_tokens") or unlisted,
    )
