"""Ask the model about one case."""

import time
from dataclasses import replace

from cases.reading.document import Document
from cases.reading.model.outcomes import CallFailed, Reply
from cases.reading.model.request import request_body
from cases.reading.model.settings import ModelSettings

__all__ = ["CallFailed", "ModelSettings", "Reply", "ask"]


def ask(settings: ModelSettings, document: Document) -> Reply:
    """Exactly one HTTP request, from any thread. Raises CallFailed when no reply comes."""
    # The openai package takes most of a second to load, which no other command should pay.
    from cases.reading.model.completion import read_completion
    from cases.reading.model.transport import post

    started = time.monotonic()
    raw = post(settings.parameters | request_body(document), settings)
    latency_ms = round((time.monotonic() - started) * 1000)
    return replace(read_completion(raw, document), latency_ms=latency_ms)
