"""Choosing cases to demand, and the buttons of the case page's panel."""

from datetime import date
from functools import partial

from django.contrib import messages
from django.db.models import BooleanField, Count, F, Min, Q, QuerySet, Sum
from django.db.models.expressions import ExpressionWrapper
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from cases.access import visible_cases
from cases.desk import silent_demands
from cases.errors import Refused
from cases.models import Case, Intermediary
from ladder.demands import DemandStatus
from recovery.demands.drafting import MOST_CASES, draft, undemanded
from recovery.demands.following_up import note_other_payment
from recovery.models import Demand, LetterKind
from recovery.requests.models import Check, Question
from recovery.requests.selectors import escalation_grounds
from refunddesk.web.cases.page import find_case, render_case
from refunddesk.web.cases.work import act
from refunddesk.web.common.http import DeskRequest, ids_among, page_of
from refunddesk.web.common.refusals import explain
from refunddesk.web.demands.forms import CloseImportedForm, OtherPaymentForm
from refunddesk.web.demands.lists import viewer


def intermediaries(request: DeskRequest) -> HttpResponse:
    context, today = viewer(request.user), timezone.localdate()
    kind = _kind(request)
    rows = (
        _candidates(visible_cases(request.user), kind, today)[0]
        .values("intermediary", "intermediary__name", "currency")
        .annotate(
            cases=Count("pk"),
            lapsed=Count("pk", filter=Q(claim_deadline__lt=today)),
            total=Sum("amount"),
            deadline=Min("claim_deadline", filter=Q(claim_deadline__gte=today)),
        )
        .order_by(F("deadline").asc(nulls_last=True), "intermediary__name", "currency")
    )
    page = page_of(rows, request)
    return render(request, "demands/intermediaries.html", {**context, "page": page, "kind": kind})


def choose_cases(request: DeskRequest, pk: int) -> HttpResponse:
    context, today = viewer(request.user), timezone.localdate()
    intermediary, kind = get_object_or_404(Intermediary, pk=pk), _kind(request)
    theirs = visible_cases(request.user).filter(intermediary=intermediary)
    ticked, status = None, 200
    if request.method == "POST":
        ticked = ids_among(request.POST.getlist("case"))
        try:
            cases = list(theirs.filter(pk__in=ticked))
            return _drafted(request, draft(cases=cases, actor=request.user, today=today, kind=kind))
        except Refused as refusal:
            status = explain(request, refusal)
    candidates, grounds = _candidates(theirs, kind, today)
    lapsed = Q(claim_deadline__lt=today, claim_deadline__isnull=False)
    ordered = (
        candidates.annotate(has_lapsed=ExpressionWrapper(lapsed, BooleanField()))
        .select_related("property")
        .order_by("has_lapsed", F("claim_deadline").asc(nulls_last=True), "pk")
    )
    rows = [
        (
            case,
            _looks_clear(case, today) if ticked is None else case.pk in ticked,
            grounds.get(case.pk),
        )
        for case in ordered[:MOST_CASES]
    ]
    more = {"intermediary": intermediary, "kind": kind, "rows": rows, "count": candidates.count()}
    return render(request, "demands/choose.html", {**context, **more}, status=status)


@require_POST
def draft_one(request: DeskRequest, pk: int) -> HttpResponse:
    case = find_case(request, pk)
    try:
        demands = draft(
            cases=[case], actor=request.user, today=timezone.localdate(), kind=_kind(request)
        )
    except Refused as refusal:
        return render_case(request, pk, explain(request, refusal))
    return _drafted(request, demands)


@require_POST
def close_imported(request: DeskRequest, pk: int) -> HttpResponse:
    service = partial(silent_demands.close_imported, today=timezone.localdate())
    form = CloseImportedForm(request.POST, auto_id="close-%s")
    return act(request, find_case(request, pk), service, "That demand is closed.", close_form=form)


@require_POST
def note_payment(request: DeskRequest, pk: int) -> HttpResponse:
    case = find_case(request, pk)
    service = partial(note_other_payment, today=timezone.localdate())
    form = OtherPaymentForm(case.currency, request.POST, auto_id="payment-%s")
    return act(request, case, service, "The payment is noted.", payment_form=form)


def _kind(request: DeskRequest) -> LetterKind:
    return LetterKind.ESCALATION if "escalate" in request.GET else LetterKind.DEMAND


def _candidates(
    cases: QuerySet[Case], kind: LetterKind, today: date
) -> tuple[QuerySet[Case], dict[int, str]]:
    """With each one's grounds, for an escalation."""
    candidates = undemanded(cases, kind)
    if kind is LetterKind.DEMAND:
        return candidates, {}
    approached = Q(pk__in=Question.objects.values("case")) | Q(pk__in=Check.objects.values("case"))
    grounds = escalation_grounds(
        list(candidates.filter(approached).values_list("pk", flat=True)), today
    )
    return candidates.filter(pk__in=grounds), grounds


def _looks_clear(case: Case, today: date) -> bool:
    """One blocked case holds up a whole letter, so those plainly blocked start unticked."""
    has_lapsed = case.claim_deadline is not None and case.claim_deadline < today
    was_demanded = case.demand_status != DemandStatus.NONE
    return not (has_lapsed or was_demanded or case.requires_human or case.claimable is None)


def _drafted(request: DeskRequest, demands: list[Demand]) -> HttpResponse:
    if len(demands) == 1:
        messages.success(request, f"Drafted {demands[0]}.")
        return redirect(demands[0])
    names = ", ".join(map(str, demands))
    messages.success(request, f"Drafted {names}: one for each property and currency.")
    return redirect("demands")
