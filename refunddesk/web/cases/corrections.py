"""Adding, correcting or removing one fact."""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from cases.access import is_supervisor, require_desk, require_supervisor
from cases.desk.corrections import correct_fact
from refunddesk.web.cases.fact_sheet import CORRECTABLE, entry_for
from refunddesk.web.cases.page import find_case
from refunddesk.web.common.attempts import Attempt
from refunddesk.web.common.fact_forms import value_form
from refunddesk.web.common.forms import ReasonForm
from refunddesk.web.common.highlights import highlighted
from refunddesk.web.common.http import DeskRequest


def correct(request: DeskRequest, pk: int, name: str, position: int | None = None) -> HttpResponse:
    """`position` picks one value of a kind that repeats; without it, one is added."""
    case = find_case(request, pk)
    require_desk(request.user, case.tasks.latest().queue)
    if name not in CORRECTABLE:
        raise Http404
    kind, determination = CORRECTABLE[name], case.current()
    sources = list(case.sources.filter(retracted_at=None).select_related("reading"))
    labels = {source.pk: source.label for source in sources}
    entry = entry_for(kind, determination.facts, labels, is_supervisor(request.user))
    if entry.locked:
        require_supervisor(request.user, f"correct the {kind.label}")
    values = [statement.fact.value for statement in entry.statements]
    if position is not None and position >= len(values):
        messages.error(request, f"That {kind.label} is no longer on the case.")
        return redirect(case)
    chosen = None if position is None else values[position]
    current = chosen if kind.repeats or len(values) != 1 else values[0]

    removing = "remove" in request.POST
    data = request.POST or None
    form = value_form(kind, None if removing else data, current=current, currency=case.currency)
    why = ReasonForm(data)
    with Attempt(request) as attempt:
        reasons = attempt.cleaned(why)
        if not removing:
            attempt.cleaned(form)
        referral = correct_fact(
            case=case,
            actor=request.user,
            today=timezone.localdate(),
            kind=kind,
            value=None if removing else form.value(),
            instead_of=chosen,
            **reasons,
        )
        news = f"Saved. The case is now: {case.get_state_display()}."
        return attempt.done(news, case, result=referral)
    context = {
        "case": find_case(request, pk) if data else case,  # a refusal may have found it changed
        "entry": entry,
        "position": position,
        "form": form,
        "why": why,
        "is_new": current is None and (kind.repeats or not values),
        "can_remove": bool(chosen or entry.doubts or (values and not kind.repeats)),
        "documents": highlighted(sources, determination),
    }
    return render(request, "cases/correct.html", context, status=attempt.status)
