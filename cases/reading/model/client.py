"""Ask the model about one case."""

import time
from dataclasses import dataclass, field, replace

from cases.reading.document import Document
from cases.reading.model.outcomes import CallFailed, Reply
from cases.reading.model.request import MAX_REPLY_TOKENS, request_body

__all__ = ["CallFailed", "ModelSettings", "Reply", "ask"]


@dataclass(frozen=True)
class ModelSettings:
    """Ollama ignores `max_completion_tokens`: give it `max_tokens` as the limit's parameter."""

    model: str
    base_url: str
    api_key: str = field(repr=False)
    deadline_seconds: float = 60
    max_reply_tokens: int = MAX_REPLY_TOKENS
    token_limit_parameter: str = "max_completion_tokens"


def ask(settings: ModelSettings, document: Document) -> Reply:
    """Exactly one HTTP request, from any thread. Raises CallFailed when no reply comes."""
    # The openai package takes most of a second to load, which no other command should pay.
    from cases.reading.model.completion import read_completion
    from cases.reading.model.transport import post

    body = {
        "model": settings.model,
        **request_body(document),
        settings.token_limit_parameter: settings.max_reply_tokens,
    }
    started = time.monotonic()
    raw = post(body, settings.base_url, settings.api_key, settings.deadline_seconds)
    latency_ms = round((time.monotonic() - started) * 1000)
    return replace(read_completion(raw, document), latency_ms=latency_ms)
