"""How a page answers when a service refuses, or refers."""

from http import HTTPStatus

from django.contrib import messages
from django.http import HttpRequest

from cases.errors import NotAllowed, Refused
from cases.models import Referral


def explain(request: HttpRequest, refusal: Refused) -> int:
    """Put the reason at the top of the next page, and return the status to draw it with."""
    messages.error(request, str(refusal))
    return HTTPStatus.FORBIDDEN if isinstance(refusal, NotAllowed) else HTTPStatus.CONFLICT


def report(request: HttpRequest, result: object, done: str) -> None:
    """Say that it is `done`, unless the service's result is a referral."""
    if isinstance(result, Referral):
        messages.info(request, "Sent to the supervisors. It counts once one of them agrees.")
    else:
        messages.success(request, done)
