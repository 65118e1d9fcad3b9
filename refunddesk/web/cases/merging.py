"""Merging a case into another that is the same refund."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.timezone import localdate

from cases.access import require_supervisor
from cases.errors import Refused
from cases.imports.merging import merge_cases
from cases.models import Case
from cases.register import matching
from refunddesk.web.cases.page import find_case
from refunddesk.web.common.filters import SearchForm
from refunddesk.web.common.http import DeskRequest, ids_among
from refunddesk.web.common.refusals import explain
from refunddesk.web.inbox.line_forms import WhyForm

MOST_OFFERED = 10


def merge(request: DeskRequest, pk: int) -> HttpResponse:
    case = find_case(request, pk)
    require_supervisor(request.user, "merge two cases")
    if request.method != "POST":
        return _render(request, case, WhyForm())
    form = WhyForm(request.POST)
    into = Case.objects.filter(pk__in=ids_among(request.POST.getlist("into")[:1])).first()
    if not form.is_valid():
        return _render(request, case, form, 400)
    try:
        if into is None:
            raise Refused("Choose another case that is on the register.")
        reason = form.cleaned_data["reason"]
        merge_cases(case=case, into=into, actor=request.user, today=localdate(), reason=reason)
    except Refused as refusal:
        return _render(request, case, form, explain(request, refusal))
    messages.success(request, f"Merged {case} into this case.")
    return redirect(into)


def _render(request: DeskRequest, case: Case, form: WhyForm, status: int = 200) -> HttpResponse:
    search = SearchForm(request.GET)
    typed = search.cleaned_data["q"] if search.is_valid() else ""
    words = typed or case.guest_name or case.booking_reference
    others = Case.objects.filter(matching.search(words)).exclude(pk=case.pk).order_by("-pk")
    offered = others.select_related("property", "intermediary")[:MOST_OFFERED]
    context = {"case": case, "form": form, "words": words, "others": offered}
    return render(request, "cases/merge.html", context, status=status)
