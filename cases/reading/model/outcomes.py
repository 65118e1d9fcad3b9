"""The two ways in which a call ends: the server answered, or it did not."""

from dataclasses import dataclass
from http import HTTPStatus


@dataclass(frozen=True)
class Reply:
    """`raw` is the body, fit to store. Either `content` can be read, or `fault` says why not."""

    raw: str
    content: str | None
    fault: str = ""
    prompt_tokens: int = 0
    cached_tokens: int = 0
    cache_write_tokens: int = 0
    completion_tokens: int = 0
    latency_ms: int = 0


class CallFailed(Exception):
    """No reply came. `retry_after` is the wait, in seconds, that the server asked for.

    A request that was `turned_down` cost nothing. Any other may have been read, and billed.
    """

    def __init__(
        self,
        message: str,
        *,
        transient: bool = False,
        retry_after: float | None = None,
        out_of_quota: bool = False,
        status: int | None = None,
    ) -> None:
        super().__init__(message)
        self.transient = transient
        self.retry_after = retry_after
        self.out_of_quota = out_of_quota
        self.too_fast = status == HTTPStatus.TOO_MANY_REQUESTS
        self.turned_down = status is not None and status < HTTPStatus.INTERNAL_SERVER_ERROR
