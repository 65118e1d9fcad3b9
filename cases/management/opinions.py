"""Asking the model from a command that stores nothing."""

from collections.abc import Callable

from django.core.management.base import OutputWrapper

from cases.background.model_settings import model_settings
from cases.reading.document import Document
from cases.reading.model.client import CallFailed, ask


def second_opinion(
    errors: OutputWrapper, name: str, document: Callable[[], Document]
) -> str | None:
    """The content of the reply. With no model set, the document is not even made."""
    model = model_settings()
    if model is None or not (shown := document()).sentences:
        return None
    try:
        reply = ask(model, shown)
    except CallFailed as failure:
        content, fault = None, str(failure)
    else:
        content, fault = reply.content, reply.fault
    if content is None:
        errors.write(f"{name}: {fault} The built-in reading stands.")
    return content
