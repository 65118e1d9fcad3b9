"""Settings, in the shapes that the readers take."""

from django.conf import settings

from cases.reading.model.client import ModelSettings
from cases.reading.model.prices import Prices


def model_settings() -> ModelSettings | None:
    if not settings.OPENAI_MODEL:
        return None
    return ModelSettings(
        model=settings.OPENAI_MODEL,
        base_url=settings.OPENAI_BASE_URL,
        # Local servers need no key, but the client refuses an empty one.
        api_key=settings.OPENAI_API_KEY or "unset",
        deadline_seconds=settings.MODEL_DEADLINE_SECONDS,
        max_reply_tokens=settings.MODEL_MAX_REPLY_TOKENS or ModelSettings.max_reply_tokens,
        token_limit_parameter=settings.MODEL_TOKEN_LIMIT_PARAMETER,
    )


def prices() -> Prices:
    return Prices(
        input=settings.MODEL_PRICE_INPUT,
        cached_input=settings.MODEL_PRICE_CACHED_INPUT,
        output=settings.MODEL_PRICE_OUTPUT,
    )
