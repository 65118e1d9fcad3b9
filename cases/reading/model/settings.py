"""Which model is asked, where, and within what limits."""

from dataclasses import dataclass, field

from cases.reading.model.servers import SERVERS, Server, server_at

# Facts take a few hundred tokens. The rest is room for a model that reasons first.
MAX_REPLY_TOKENS = 8000


@dataclass(frozen=True)
class ModelSettings:
    """What is left as None follows from the address."""

    model: str
    base_url: str
    api_key: str = field(repr=False)
    deadline_seconds: float = 120
    max_reply_tokens: int | None = None
    token_limit_parameter: str | None = None
    reasoning_effort: str | None = None
    server_name: str | None = None

    @property
    def server(self) -> Server:
        return SERVERS[self.server_name or server_at(self.base_url)]

    @property
    def reply_tokens(self) -> int:
        return self.max_reply_tokens or MAX_REPLY_TOKENS

    @property
    def parameters(self) -> dict[str, object]:
        parameters = {"model": self.model, **self.server.sends}
        limit = self.token_limit_parameter or self.server.token_limit_parameter
        if limit or self.max_reply_tokens:
            parameters[limit or "max_completion_tokens"] = self.reply_tokens
        if self.reasoning_effort:
            parameters["reasoning_effort"] = self.reasoning_effort
        return parameters
