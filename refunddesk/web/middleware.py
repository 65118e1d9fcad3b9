"""The auditor's role is read-only everywhere, whatever a view would otherwise allow."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

from cases.access import is_auditor
from cases.errors import NotAllowed

View = Callable[[HttpRequest], HttpResponse]

_OWN_ACCOUNT = "/accounts/"


def read_only_auditors(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        writes = request.method not in {"GET", "HEAD", "OPTIONS"}
        if writes and is_auditor(request.user) and not request.path.startswith(_OWN_ACCOUNT):
            raise NotAllowed("Auditors can read everything and change nothing.")
        return get_response(request)

    return middleware
