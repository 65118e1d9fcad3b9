"""Merging a case into another that is the same refund."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone

from cases.access import require_supervisor
from cases.errors import Refused
from cases.imports.merging import merge_cases
from cases.models import Case
from cases.services.particulars import matching
from refunddesk.web.forms.filters import SearchForm
from refunddesk.web.forms.work import ReasonForm
from refunddesk.web.http import DeskRequest, ids_among
from refunddesk.web.refusals import explain
from refunddesk.web.views.cases import find_case

MOST_OFFERED = 10


def merge(request: DeskRequest, pk: int) -> HttpResponse:
    case = find_case(request, pk)
    require_supervisor(request.user, "merge two cases")
    form, status = ReasonForm(request.POST or None), 400 if request.POST else 200
    if form.is_valid():
        into = get_object_or_404(Case, pk__in=ids_among(request.POST.getlist("into")[:1]))
        try:
            merge_cases(
                case=case,
                into=into,
                actor=request.user,
                today=timezone.localdate(),
                **form.cleaned_data,
            )
        except Refused as refusal:
            status = explain(request, refusal)
        else:
            messages.success(request, f"Merged {case} into this case.")
            return redirect(into)
    search = SearchForm(request.GET)
    words = (
        (search.is_valid() and search.cleaned_data["q"])
        or case.guest_name
        or case.booking_reference
    )
    others = (
        Case.objects.filter(matching(words))
        .exclude(pk=pk)
        .select_related("property", "intermediary")
    )
    context = {
        "case": case,
        "form": form,
        "words": words,
        "others": others.order_by("-pk")[:MOST_OFFERED],
    }
    return render(request, "desk/case/merge.html", context, status=status)
