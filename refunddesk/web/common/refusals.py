"""How a page answers when a service refuses."""

from http import HTTPStatus

from django.contrib import messages
from django.http import HttpRequest

from cases.errors import NotAllowed, Refused


def explain(request: HttpRequest, refusal: Refused) -> int:
    """Put the reason at the top of the next page, and return the status to draw it with."""
    messages.error(request, str(refusal))
    return HTTPStatus.FORBIDDEN if isinstance(refusal, NotAllowed) else HTTPStatus.CONFLICT
