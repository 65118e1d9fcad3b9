"""Where servers that speak OpenAI's protocol differ. Several reject what they do not know."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import urlsplit


@dataclass(frozen=True)
class Server:
    """`path` completes an address that has none. `sends` is added to every request."""

    addresses: tuple[str, ...] = ()
    path: str = ""
    token_limit_parameter: str | None = None
    sends: Mapping[str, object] = field(default_factory=dict)
    key_header: str | None = None


SERVERS = {
    # Reasoning models reject `max_tokens`, and any temperature.
    "openai": Server((".openai.com",), "/v1", "max_completion_tokens", {"store": False}),
    "azure": Server(
        (".openai.azure.com", ".cognitiveservices.azure.com", ".services.ai.azure.com"),
        "/openai/v1",
        "max_completion_tokens",
        key_header="api-key",
    ),
    "gemini": Server((".generativelanguage.googleapis.com",), "/v1beta/openai", "max_tokens"),
    "mistral": Server((".mistral.ai",), "/v1", "max_tokens"),
    # It takes a missing temperature for 1, whatever the model's own.
    "ollama": Server((":11434", ".ollama.com"), "/v1", "max_tokens", {"temperature": 0}),
    # No name for the limit suits all of them, so any other server is sent none.
    "other": Server(),
}


def server_at(base_url: str) -> str:
    address = urlsplit(base_url)
    ends = f".{address.hostname}", address.netloc
    known = (
        name
        for name, server in SERVERS.items()
        if any(end.endswith(server.addresses) for end in ends)
    )
    return next(known, "azure" if "api-version=" in address.query else "other")
