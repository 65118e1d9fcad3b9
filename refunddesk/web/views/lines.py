"""The imported lines that wait for a person to find their case."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from cases.access import is_auditor, visible_cases
from cases.errors import Refused
from cases.imports import waiting as services
from cases.imports.lines import in_words
from cases.imports.models import Contents, Line
from cases.imports.resemblance import resemblances
from cases.imports.selectors import visible_lines
from cases.services.particulars import matching
from refunddesk.web.forms.filters import SearchForm
from refunddesk.web.forms.imports import SetAsideForm, UnmatchForm
from refunddesk.web.http import DeskRequest, page_of
from refunddesk.web.refusals import explain


class PickForm(forms.Form):
    case = forms.IntegerField()
    further = forms.BooleanField(required=False)


def waiting(request: DeskRequest) -> HttpResponse:
    lines, set_aside = visible_lines(request.user), request.GET.get("show") == "set-aside"
    lines = lines.current().filter(is_set_aside=True) if set_aside else lines.waiting()
    shown = lines.select_related("file", "intermediary", "settled_by")
    page = page_of(shown.defer("file__outline", "file__summary").order_by("pk"), request)
    context = {"page": page, "set_aside": set_aside}
    return render(request, "desk/imports/waiting.html", context)


def line(request: DeskRequest, pk: int) -> HttpResponse:
    return _render(request, _find(request, pk))


@require_POST
def match(request: DeskRequest, pk: int) -> HttpResponse:
    line, form = _find(request, pk), PickForm(request.POST)
    picked = form.cleaned_data if form.is_valid() else {}
    case = get_object_or_404(visible_cases(request.user), pk=picked.get("case"))
    try:
        services.match_line(
            line=line,
            case=case,
            actor=request.user,
            today=timezone.localdate(),
            is_further=picked["further"],
        )
    except Refused as refusal:
        return _render(request, line, status=explain(request, refusal))
    case = get_object_or_404(visible_cases(request.user), pk=line.case_id)
    messages.success(request, f"Matched to {case}, which is now: {case.get_state_display()}.")
    return _next(request, line)


@require_POST
def set_aside(request: DeskRequest, pk: int) -> HttpResponse:
    line, form = _find(request, pk), SetAsideForm(request.POST)
    if not form.is_valid():
        return _render(request, line, form, 400)
    try:
        services.set_aside(line=line, actor=request.user, reason=form.cleaned_data["reason"])
    except Refused as refusal:
        return _render(request, line, form, explain(request, refusal))
    messages.success(request, f"Set aside {line}.")
    return _next(request, line)


@require_POST
def unmatch(request: DeskRequest, pk: int) -> HttpResponse:
    line, form = _find(request, pk), UnmatchForm(request.POST)
    if not form.is_valid():
        return _render(request, line, form, 400)
    try:
        services.unmatch_line(
            line=line, actor=request.user, today=timezone.localdate(), **form.cleaned_data
        )
    except Refused as refusal:
        return _render(request, line, form, explain(request, refusal))
    messages.success(request, "The line is off that case, which has been decided again.")
    return redirect(line)


def _find(request: DeskRequest, pk: int) -> Line:
    lines = visible_lines(request.user).exclude(contents=Contents.REGISTER)
    return get_object_or_404(lines.select_related("file", "intermediary"), pk=pk)


def _next(request: DeskRequest, line: Line) -> HttpResponse:
    following = visible_lines(request.user).waiting().filter(pk__gt=line.pk).order_by("pk").first()
    return redirect(following or "lines")


def _render(
    request: DeskRequest, line: Line, form: forms.Form | None = None, status: int = 200
) -> HttpResponse:
    search = SearchForm(request.GET)
    words = search.cleaned_data["q"] if search.is_valid() else ""
    is_open = line.is_current and line.case_id is None
    if not is_open:
        found = []
    elif words:
        cases = services.eligible_cases(line, request.user).filter(matching(words))
        found = [(case, resemblances(line, case)) for case in cases[: services.MOST_CANDIDATES]]
    else:
        found = services.candidates(line, request.user)
    context = {
        "line": line,
        "says": in_words(line),
        "is_open": is_open,
        "may_act": not is_auditor(request.user),
        "words": words,
        "candidates": [(case, alike, services.may_be_further(line, case)) for case, alike in found],
        "form": form or (SetAsideForm() if is_open else UnmatchForm()),
    }
    return render(request, "desk/imports/line.html", context, status=status)
