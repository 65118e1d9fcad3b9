"""Choosing cases to demand, and the buttons of the case page's panel."""

from datetime import date
from functools import partial

from django.db.models import BooleanField, Count, F, Min, Q, QuerySet, Sum
from django.db.models.expressions import ExpressionWrapper
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from cases.access import visible_cases
from cases.desk import silent_demands
from cases.models import Case, Intermediary
from ladder.demands import DemandStatus
from recovery.demands.drafting import MOST_CASES, draft, undemanded
from recovery.demands.following_up import note_other_payment
from recovery.models import LetterKind
from recovery.requests.access import require_follower
from recovery.requests.models import Check, Question
from recovery.requests.selectors import escalation_grounds
from refunddesk.web.cases.page import find_case, render_case
from refunddesk.web.cases.work import act
from refunddesk.web.common.attempts import Attempt
from refunddesk.web.common.http import DeskRequest, ids_among, page_of
from refunddesk.web.demands.forms import CloseImportedForm, OtherPaymentForm


def intermediaries(request: DeskRequest) -> HttpResponse:
    require_follower(request.user)
    kind, today = _kind(request), timezone.localdate()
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
    return render(request, "demands/intermediaries.html", {"page": page, "kind": kind})


def choose_cases(request: DeskRequest, pk: int) -> HttpResponse:
    require_follower(request.user)
    intermediary = get_object_or_404(Intermediary, pk=pk)
    theirs = visible_cases(request.user).filter(intermediary=intermediary)
    kind, today, ticked = _kind(request), timezone.localdate(), None
    with Attempt(request) as attempt:
        if request.method == "POST":
            ticked = ids_among(request.POST.getlist("case"))
            return _draft(request, attempt, list(theirs.filter(pk__in=ticked)))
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
    context = {
        "intermediary": intermediary,
        "kind": kind,
        "rows": rows,
        "count": candidates.count(),
    }
    return render(request, "demands/choose.html", context, status=attempt.status)


@require_POST
def draft_one(request: DeskRequest, pk: int) -> HttpResponse:
    case = find_case(request, pk)
    with Attempt(request) as attempt:
        return _draft(request, attempt, [case])
    return render_case(request, pk, attempt.status)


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


def _draft(request: DeskRequest, attempt: Attempt, cases: list[Case]) -> HttpResponse:
    demands = draft(
        cases=cases, actor=request.user, today=timezone.localdate(), kind=_kind(request)
    )
    if len(demands) == 1:
        return attempt.done(f"Drafted {demands[0]}.", demands[0])
    names = ", ".join(map(str, demands))
    return attempt.done(f"Drafted {names}: one for each property and currency.", "demands")
