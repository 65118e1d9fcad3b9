"""One HTTP request through the openai package, under a deadline that covers all of it."""

import asyncio
import ssl
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from typing import Any

import httpx2
import openai

from cases.reading.model.outcomes import CallFailed
from cases.reading.model.refusals import is_secret, refusal
from cases.reading.model.settings import ModelSettings

LARGEST_BODY = 1_000_000


def post(body: dict[str, Any], settings: ModelSettings) -> str:
    """The reply's body.

    The package's own time-out restarts with each byte received, so the request runs as a task
    that can be cancelled. It has its own thread, since the caller's may be running a loop.
    """
    api_key, deadline_seconds = settings.api_key.strip(), settings.deadline_seconds
    if not (api_key.isascii() and api_key.isprintable()):
        raise CallFailed("The API key holds a character that cannot be sent.")
    exchange = asyncio.wait_for(_exchange(body, settings, api_key), deadline_seconds)
    pool = ThreadPoolExecutor(1, thread_name_prefix="model-call")
    # Errors are raised from None: servers and proxies repeat the key in their messages.
    try:
        raw = pool.submit(asyncio.run, exchange).result(deadline_seconds)
    except TimeoutError:
        message = f"The model did not finish its reply within {deadline_seconds:g} seconds."
        raise CallFailed(message, transient=True) from None
    except openai.APIStatusError as error:
        raise refusal(error, api_key) from None
    except (openai.APIConnectionError, httpx2.HTTPError):
        message = "The model server could not be reached, or it dropped the connection."
        raise CallFailed(message, transient=True) from None
    finally:
        pool.shutdown(wait=False)
    return raw.replace(api_key, "[key]") if is_secret(api_key) else raw


async def _exchange(body: dict[str, Any], settings: ModelSettings, api_key: str) -> str:
    address, server = _address(settings.base_url), settings.server
    # Azure's portal gives the whole address of the call, with the API's version as its query.
    path = address.path.rstrip("/").removesuffix("/chat/completions") or server.path
    client = openai.AsyncOpenAI(
        base_url=address.copy_with(path=path, query=None, fragment=None),
        default_query=dict(address.params),
        default_headers={server.key_header: api_key} if server.key_header else None,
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


def _address(base_url: str) -> httpx2.URL:
    with suppress(httpx2.InvalidURL):
        address = httpx2.URL(base_url)
        if address.scheme in {"http", "https"} and address.host and (address.port or 0) < 2**16:
            return address
    raise CallFailed("The model server's address is not a valid http:// or https:// address.")


@cache
def _certificates() -> ssl.SSLContext:
    return httpx2.create_ssl_context()
