"""Looking up any case. The board and RD-1 lead here too."""

from django.http import HttpResponse
from django.shortcuts import redirect, render

from cases.access import visible_cases
from refunddesk.web.common.filters import CaseFilter
from refunddesk.web.common.http import DeskRequest, page_by_keys


def search(request: DeskRequest) -> HttpResponse:
    cases = visible_cases(request.user).select_related("property", "intermediary").order_by("-pk")
    listing = CaseFilter(request.GET, cases, request=request)
    page = page_by_keys(listing.qs, request)
    if listing.form.changed_data == ["q"] and page.paginator.count == 1:
        return redirect(page[0])
    return render(request, "cases/search.html", {"page": page, "filter": listing.form})
