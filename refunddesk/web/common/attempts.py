"""How a page answers a form: done, referred, incomplete or refused."""

from dataclasses import dataclass
from http import HTTPStatus
from typing import Any, Self

from django.contrib import messages
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from cases.errors import NotAllowed, Refused
from cases.models import Referral

CHECK_THE_FORM = "Nothing was saved. Check the form."


class _Incomplete(Exception):
    pass


@dataclass
class Attempt:
    """A `with` block that calls a service, and is left early by a faulty form or a refusal.

    The view then draws its page again with `status`, and the reason is at the top of it.
    """

    request: HttpRequest
    status: int = HTTPStatus.OK

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> bool:
        if isinstance(error, Refused):
            messages.error(self.request, str(error))
            is_barred = isinstance(error, NotAllowed)
            self.status = HTTPStatus.FORBIDDEN if is_barred else HTTPStatus.CONFLICT
        return isinstance(error, Refused | _Incomplete)

    def cleaned(self, form: BaseForm, complaint: str = "") -> dict[str, Any]:
        """Leaves the block unless the form was sent and is valid."""
        if form.is_valid():
            return form.cleaned_data
        if form.is_bound:
            self.status = HTTPStatus.BAD_REQUEST
            if complaint:
                messages.error(self.request, complaint)
        raise _Incomplete

    def done(self, news: str, to: Any, *args: object, result: object = None) -> HttpResponse:
        """Give the news and redirect. If the service's `result` is a referral, say so instead."""
        if isinstance(result, Referral):
            return self.referred(to, *args)
        messages.success(self.request, news)
        return redirect(to, *args)

    def referred(self, to: Any, *args: object) -> HttpResponse:
        messages.info(self.request, "Sent to the supervisors. It counts once one of them agrees.")
        return redirect(to, *args)
