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
        api_key=settings.OPENAI_API_KEY,
        deadline_seconds=settings.MODEL_DEADLINE_SECONDS,
        max_reply_tokens=settings.MODEL_MAX_REPLY_TOKENS,
        token_limit_parameter=settings.MODEL_TOKEN_LIMIT_PARAMETER,
        reasoning_effort=settings.MODEL_REASONING_EFFORT,
        server_name=settings.MODEL_SERVER,
    )


def prices() -> Prices:
    return Prices(
        input=settings.MODEL_PRICE_INPUT,
        cached_input=settings.MODEL_PRICE_CACHED_INPUT,
        cache_write=settings.MODEL_PRICE_CACHE_WRITE,
        output=settings.MODEL_PRICE_OUTPUT,
    )
