"""One HTTP request through the openai package, under a deadline that covers all of it."""

import asyncio
import math
import ssl
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cache
from typing import Any

import httpx2
import openai

from cases.reading.model.outcomes import CallFailed

LARGEST_BODY = 1_000_000
LONGEST_WAIT_SECONDS = 24 * 60 * 60
_OUT_OF_QUOTA = (
    "insufficient_quota",
    "credit_balance_exhausted",
    "organization_spend_limit_exceeded",
    "organization_usage_limit_exceeded",
    "project_spend_limit_exceeded",
)
_MEANINGS = {
    401: "The model server did not accept the API key",
    403: "The API key may not use this model",
    404: "The model server knows no such model or address",
    408: "The model server timed out",
    413: "The file is too long for the model",
    429: "The model server asked us to slow down",
}
_MEANINGS_OF_CODES = {
    "content_filter": "The provider's content filter blocked the file",
    "context_length_exceeded": _MEANINGS[413],
    "exceed_context_size_error": _MEANINGS[413],
    "unsupported_parameter": "The model does not accept one of the request's parameters",
}


def post(body: dict[str, Any], base_url: str, api_key: str, deadline_seconds: float) -> str:
    """The reply's body.

    The package's own time-out restarts with each byte received, so the request runs as a task
    that can be cancelled. It has its own thread, since the caller's may be running a loop.
    """
    if not (api_key.isascii() and api_key.isprintable()):
        raise CallFailed("The API key holds a character that cannot be sent.")
    exchange = asyncio.wait_for(_exchange(body, base_url, api_key.strip()), deadline_seconds)
    pool = ThreadPoolExecutor(1, thread_name_prefix="model-call")
    # Errors are raised from None: servers and proxies repeat the key in their messages.
    try:
        raw = pool.submit(asyncio.run, exchange).result(deadline_seconds)
    except TimeoutError:
        message = f"The model did not finish its reply within {deadline_seconds:g} seconds."
        raise CallFailed(message, transient=True) from None
    except openai.APIStatusError as error:
        raise _turned_down(error) from None
    except (openai.APIConnectionError, httpx2.HTTPError):
        message = "The model server could not be reached, or it dropped the connection."
        raise CallFailed(message, transient=True) from None
    finally:
        pool.shutdown(wait=False)
    return raw.replace(api_key, "[key]") if _is_secret(api_key) else raw


async def _exchange(body: dict[str, Any], base_url: str, api_key: str) -> str:
    _check_address(base_url)
    client = openai.AsyncOpenAI(
        base_url=base_url,
        api_key=api_key or "none",  # local servers need no key, but the package insists on one
        max_retries=0,
        timeout=None,
        http_client=httpx2.AsyncClient(verify=_certificates(), follow_redirects=False),
    )
    received = bytearray()
    async with client, client.chat.completions.with_streaming_response.create(**body) as response:
        async for chunk in response.iter_bytes():
            received += chunk
            if len(received) > LARGEST_BODY:
                break
    return received[:LARGEST_BODY].decode(errors="replace")


def _check_address(base_url: str) -> None:
    with suppress(httpx2.InvalidURL):
        address = httpx2.URL(base_url)
        if address.scheme in {"http", "https"} and address.host and (address.port or 0) < 2**16:
            return
    raise CallFailed("The model server's address is not a valid http:// or https:// address.")


@cache
def _certificates() -> ssl.SSLContext:
    return httpx2.create_ssl_context()


def _is_secret(api_key: str) -> bool:
    """A local server's stand-in, such as "x" or "ollama", may well occur in an honest reply."""
    return len(api_key) >= 12


def _turned_down(error: openai.APIStatusError) -> CallFailed:
    status, codes = error.status_code, (str(error.type), str(error.code))
    if status == 402 or any(code in _OUT_OF_QUOTA for code in codes):
        message = f"The model account has run out of credit or quota (HTTP {status})."
        return CallFailed(message, out_of_quota=True)
    general = "The model server failed" if status >= 500 else "The model server refused the request"
    meaning = next(filter(None, map(_MEANINGS_OF_CODES.get, codes)), _MEANINGS.get(status, general))
    return CallFailed(
        f"{meaning} (HTTP {status}).",
        transient=status in {408, 409, 429} or status >= 500,
        retry_after=_wait_asked_for(error.response.headers),
    )


def _wait_asked_for(headers: Mapping[str, str]) -> float | None:
    for name, seconds_in in (
        ("retry-after-ms", lambda value: float(value) / 1000),
        ("retry-after", float),
        ("retry-after", _seconds_until),
    ):
        with suppress(KeyError, ValueError, TypeError):
            if math.isfinite(seconds := seconds_in(headers[name])):
                return min(max(seconds, 0.0), LONGEST_WAIT_SECONDS)
    return None


def _seconds_until(http_date: str) -> float:
    return (parsedate_to_datetime(http_date) - datetime.now(UTC)).total_seconds()
