"""What a server means by an error status, in words that a user can act on."""

import math
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from textwrap import shorten

import openai

from cases.reading.model.outcomes import CallFailed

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
# Only these say what is wrong with the request. A 401 quotes part of the key.
_EXPLAINED = {400, 404, 422}
_LONGEST_EXPLANATION = 300
# OpenAI, Azure, Gemini and Ollama nest a message under "error", and Mistral a list of details.
_EXPLAINING = ("error", "message", "detail", "loc", "msg")


def refusal(error: openai.APIStatusError, api_key: str) -> CallFailed:
    status, codes = error.status_code, (str(error.type), str(error.code))
    if status == 402 or any(code in _OUT_OF_QUOTA for code in codes):
        message = f"The model account has run out of credit or quota (HTTP {status})."
        return CallFailed(message, out_of_quota=True, status=status)
    general = "The model server failed" if status >= 500 else "The model server refused the request"
    meaning = next(filter(None, map(_MEANINGS_OF_CODES.get, codes)), _MEANINGS.get(status, general))
    explanation = _explanation(error.body, api_key) if status in _EXPLAINED else ""
    return CallFailed(
        f"{meaning} (HTTP {status})." + (f" It said: “{explanation}”" if explanation else ""),
        transient=status in {408, 409, 429} or status >= 500,
        retry_after=_wait_asked_for(error.response.headers),
        status=status,
    )


def is_secret(api_key: str) -> bool:
    """A local server's stand-in, such as "x" or "ollama", may well occur in an honest reply."""
    return len(api_key) >= 12


def _explanation(body: object, api_key: str) -> str:
    said = " ".join(_messages(body))
    if is_secret(api_key):
        # Some servers shorten the key to its two ends.
        ends = f"{re.escape(api_key[:8])}|{re.escape(api_key[-4:])}"
        said = " ".join("[key]" if re.search(ends, word) else word for word in said.split())
    printable = "".join(each if each.isprintable() else " " for each in said)
    return shorten(printable, _LONGEST_EXPLANATION, placeholder=" …")


def _messages(body: object) -> Iterator[str]:
    match body:
        case str():
            yield body
        case list():
            for item in body:
                yield from _messages(item)
        case dict():
            yield from _messages([body.get(name) for name in _EXPLAINING])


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
