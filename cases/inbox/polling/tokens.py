"""OAuth access tokens for the mailbox. They are kept in memory only."""

import time

import httpx2
from django.conf import settings
from pydantic import BaseModel, Field, ValidationError

from cases.inbox.polling.arrivals import PollFailed

MICROSOFT_SCOPE = "https://outlook.office365.com/.default"
TIMEOUT_SECONDS = 30
RENEW_EARLY_SECONDS = 300

# By the error codes of RFC 6749, section 5.2.
_ADVICE = {
    "invalid_client": "Check IMAP_OAUTH_CLIENT_ID, and whether the client secret has expired.",
    "invalid_grant": "The refresh token has expired or was revoked. Get a new one.",
    "unauthorized_client": "The application is unknown there, or may not sign in this way.",
}

_current: tuple[str, float] = ("", 0)


class _Answer(BaseModel):
    access_token: str = Field(default="", pattern=r"^[!-~]*$")
    expires_in: int = 0
    error: str = ""


def access_token(*, renew: bool = False) -> str:
    global _current
    if renew or time.time() >= _current[1]:
        answer = _ask()
        _current = answer.access_token, time.time() + answer.expires_in - RENEW_EARLY_SECONDS
    return _current[0]


def _ask() -> _Answer:
    """Google signs in by a user's refresh token, and Microsoft 365 as the application itself."""
    url, refresh_token = settings.IMAP_OAUTH_TOKEN_URL, settings.IMAP_OAUTH_REFRESH_TOKEN
    form = {
        "client_id": settings.IMAP_OAUTH_CLIENT_ID,
        "client_secret": settings.IMAP_OAUTH_CLIENT_SECRET,
        **(
            {"grant_type": "refresh_token", "refresh_token": refresh_token}
            if refresh_token
            else {"grant_type": "client_credentials", "scope": MICROSOFT_SCOPE}
        ),
    }
    try:
        # Plain HTTP is for loopback only, and must not go through a proxy.
        trust_env = url.startswith("https://")
        response = httpx2.post(url, data=form, timeout=TIMEOUT_SECONDS, trust_env=trust_env)
    except httpx2.HTTPError:
        raise PollFailed(
            "The token server cannot be reached, or its certificate is not trusted. "
            "Check IMAP_OAUTH_TOKEN_URL."
        ) from None
    try:
        answer = _Answer.model_validate_json(response.content)
    except ValidationError:
        answer = _Answer()
    if not (response.is_success and answer.access_token):
        advice = _ADVICE.get(answer.error, "If this lasts, check the IMAP_OAUTH settings.")
        raise PollFailed(f"The token server gave no token (HTTP {response.status_code}). {advice}")
    return answer
