"""What the views share."""

from collections.abc import Iterable
from io import BytesIO
from typing import Any

from django.contrib.auth.models import User
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import FileResponse, HttpRequest
from django_htmx.middleware import HtmxDetails

from cases.spreadsheets import Row, csv_file

PAGE_SIZE = 50


class DeskRequest(HttpRequest):
    """A request that has passed the sign-in middleware."""

    user: User
    htmx: HtmxDetails


def page_of(rows: QuerySet[Any], request: HttpRequest) -> Page[Any]:
    return Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))


def download(name: str, content: bytes) -> FileResponse:
    """Always an attachment: a browser must never render an upload as one of our pages."""
    return FileResponse(
        BytesIO(content), as_attachment=True, filename=name, content_type="application/octet-stream"
    )


def download_csv(name: str, header: Row, rows: Iterable[Row]) -> FileResponse:
    response = download(f"{name}.csv", csv_file(header, rows))
    response["Content-Type"] = "text/csv; charset=utf-8"
    return response
