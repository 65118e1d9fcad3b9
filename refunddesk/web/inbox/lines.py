"""The imported lines that need a person, and what a person can say about one."""

from collections.abc import Callable
from functools import partial

from django import forms
from django.contrib import messages
from django.db.models import Count
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from cases.access import is_auditor, visible_cases
from cases.errors import Refused
from cases.imports import choices
from cases.imports.selectors import MOST_CANDIDATES, candidates, eligible_cases, visible_lines
from cases.models.imports import Contents, Line, LineQuerySet
from cases.register import matching
from ladder.booking.outcome import Fate, Wait
from refunddesk.web.common.filters import SearchForm
from refunddesk.web.common.http import DeskRequest, ids_among, page_of
from refunddesk.web.common.refusals import explain, report
from refunddesk.web.inbox.line_forms import AuthorisationForm, PickForm, SplitForm, WhyForm

TABS = {
    Fate.WAITING: "Waiting",
    Fate.UNEXPLAINED: "Unexplained deductions",
    Fate.DUE: "Due to the property",
    Fate.SET_ASIDE: "Set aside",
    Fate.OTHER: "About no refund",
}


def waiting(request: DeskRequest) -> HttpResponse:
    """It opens on the first tab that has any."""
    counts = dict(_lines(request).unplaced(*TABS).values_list("fate").annotate(Count("pk")))
    wanted = request.GET.get("show", "")
    shown = Fate(wanted) if wanted in TABS else next(filter(counts.get, TABS), Fate.WAITING)
    tabs = [(fate, label, counts.get(fate, 0)) for fate, label in TABS.items()]
    page = page_of(_lines(request).unplaced(shown).defer("file__summary").order_by("pk"), request)
    return render(request, "inbox/lines.html", {"page": page, "shown": shown, "tabs": tabs})


def line(request: DeskRequest, pk: int) -> HttpResponse:
    return _render(request, _find(request, pk))


@require_POST
def match(request: DeskRequest, pk: int) -> HttpResponse:
    line, form = _find(request, pk), PickForm(request.POST)
    picked = form.cleaned_data if form.is_valid() else {}
    case = get_object_or_404(visible_cases(request.user), pk=picked.get("case"))
    how = {"is_further": picked["further"], "adds_alias": picked["alias"]}
    return _act(request, line, partial(choices.match_line, case=case, **how))


@require_POST
def split(request: DeskRequest, pk: int) -> HttpResponse:
    line = _find(request, pk)
    if not line.amount:
        raise Http404
    named = ids_among(name.removeprefix("share-") for name in request.POST)
    cases = eligible_cases(line, request.user).filter(pk__in=named)
    form = SplitForm(line, list(cases), request.POST)
    return _submit(request, line, choices.split_line, "split_form", form)


@require_POST
def authorise(request: DeskRequest, pk: int) -> HttpResponse:
    line = _find(request, pk)
    if not line.amount:
        raise Http404
    form = AuthorisationForm(line, request.user, request.POST)
    return _submit(request, line, choices.record_authorisation, "authorisation_form", form)


@require_POST
def make_due(request: DeskRequest, pk: int) -> HttpResponse:
    return _act_with_reason(request, pk, choices.make_due, "due_form")


@require_POST
def set_aside(request: DeskRequest, pk: int) -> HttpResponse:
    return _act_with_reason(request, pk, choices.set_aside, "aside_form")


@require_POST
def take_back(request: DeskRequest, pk: int) -> HttpResponse:
    return _act_with_reason(request, pk, choices.take_back, "back_form")


def _lines(request: DeskRequest) -> LineQuerySet:
    return visible_lines(request.user).select_related("file", "intermediary", "chosen_by")


def _find(request: DeskRequest, pk: int) -> Line:
    return get_object_or_404(_lines(request), pk=pk)


def _act_with_reason(
    request: DeskRequest, pk: int, service: Callable[..., object], name: str
) -> HttpResponse:
    form = WhyForm(request.POST, auto_id=f"{name}-%s")
    return _submit(request, _find(request, pk), service, name, form)


def _submit(
    request: DeskRequest, line: Line, service: Callable[..., object], name: str, form: forms.Form
) -> HttpResponse:
    if not form.is_valid():
        return _render(request, line, 400, **{name: form})
    return _act(request, line, partial(service, **form.cleaned_data), **{name: form})


def _act(
    request: DeskRequest, line: Line, service: Callable[..., object], **sent: forms.Form
) -> HttpResponse:
    try:
        referral = service(line=line, actor=request.user, today=timezone.localdate())
    except Refused as refusal:
        line.refresh_from_db()
        return _render(request, line, explain(request, refusal), **sent)
    line.refresh_from_db()
    if referral:
        report(request, referral, "")
    if referral or (line.stands and line.fate in (Fate.WAITING, Fate.UNEXPLAINED)):
        return redirect(line)
    messages.success(request, _where_it_is(line))
    following = visible_lines(request.user).waiting().filter(pk__gt=line.pk).order_by("pk").first()
    return redirect(following or "lines")


def _where_it_is(line: Line) -> str:
    if not line.stands:
        return f"{line} is unexplained again."
    if line.case:
        return f"{line} is on {line.case}, which is now: {line.case.get_state_display()}."
    return f"{line}: {TABS.get(Fate(line.fate), line.get_fate_display()).lower()}."


def _render(
    request: DeskRequest, line: Line, status: int = 200, **sent: forms.Form
) -> HttpResponse:
    search = SearchForm(request.GET)
    words = search.cleaned_data["q"] if search.is_valid() else ""
    if not line.is_open:
        found = []
    elif words:
        cases = eligible_cases(line, request.user).filter(matching.search(words))
        found = [
            matching.weigh(matching.Clues.in_line(line), case) for case in cases[:MOST_CANDIDATES]
        ]
    else:
        found = candidates(line, request.user)
    may_split = len(found) > 1 and line.amount and line.contents != Contents.REGISTER
    context = {
        "line": line,
        "referrals": line.referrals.waiting(),
        "may_act": not is_auditor(request.user),
        "words": words,
        "candidates": found,
        "is_either": choices.may_be_either(line) or line.contents == Contents.REGISTER,
        "offers_alias": line.is_open and choices.may_become_alias(line, request.user),
        "split_form": may_split and SplitForm(line, [each.case for each in found]),
        "wants_split": line.waits_because == Wait.SEVERAL_REFUNDS,
        "authorisation_form": AuthorisationForm(line, request.user),
        **{name: WhyForm(auto_id=f"{name}-%s") for name in ("due_form", "aside_form", "back_form")},
    }
    return render(request, "inbox/line.html", context | sent, status=status)
