"""Guests' mail: pasting one in, and saying which case each one is about."""

from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from cases.access import visible_cases
from cases.inbox import guest_mail
from cases.inbox.guest_mail import MOST_SUGGESTED, suggest_cases
from cases.models import Case, GuestMail, Original
from cases.reading.letters import Offer, offers_in
from cases.register import matching
from ladder.facts import Facts
from refunddesk.web.common.attempts import Attempt
from refunddesk.web.common.filters import words_sought
from refunddesk.web.common.http import DeskRequest, page_of, posted, reading_progress
from refunddesk.web.documents.forms import FileMailForm, PastedMailForm, SetAsideForm
from refunddesk.web.documents.statements import marked

Status = GuestMail.Status

PASTED = "Pasted mail.txt"


def inbox(request: DeskRequest) -> HttpResponse:
    pasted = PastedMailForm(posted(request))
    if pasted.is_valid():
        return _paste(request, pasted.cleaned_data["text"])
    shown = request.GET.get("show", "")
    status = Status(shown) if shown in Status.values else Status.WAITING
    mails = _mails(request).filter(status=status).prefetch_related("alerts")
    page = page_of(mails.order_by("-pk"), request)
    waiting = [mail for mail in page if mail.status == Status.WAITING]
    suggested = suggest_cases(waiting, visible_cases(request.user))
    context = {
        "page": page,
        "rows": [(mail, suggested.get(mail.pk)) for mail in page],
        "is_reading": any(mail.is_pending for mail in page),
        "status": status,
        "statuses": list(Status),
        "pasted": pasted,
    }
    template = (
        "documents/guest_mail/rows.html" if request.htmx else "documents/guest_mail/inbox.html"
    )
    return render(request, template, context, status=400 if pasted.is_bound else 200)


def _paste(request: DeskRequest, text: str) -> HttpResponse:
    original = Original.keep(PASTED, text.encode())
    mail = guest_mail.take_in(name=PASTED, original=original, actor=request.user)
    return redirect(_mails(request).filter(pk=mail.pk).first() or "guest-mail")


def letter(request: DeskRequest, pk: int, status: int = 200, **sent: Any) -> HttpResponse:
    mail = _find(request, pk)
    offers, reading = _offers(mail), mail.reading
    context = {
        "mail": mail,
        "stretches": reading and marked(reading.text, Facts.from_json(reading.facts), offers),
        "alerts": mail.alerts.select_related("acknowledged_by"),
        "file_form": FileMailForm(offers),
        "aside_form": SetAsideForm(),
        **({} if mail.case else _candidates(request, mail)),
        **sent,
    }
    return render(request, "documents/guest_mail/letter.html", context, status=status)


def reading(request: DeskRequest, pk: int) -> HttpResponse:
    """Polled while the mail is read."""
    return reading_progress(GuestMail.objects.filter(pk=_find(request, pk).pk))


@require_POST
def file(request: DeskRequest, pk: int) -> HttpResponse:
    mail, case = _find(request, pk), _named_case(request)
    if case is None:
        raise Http404
    form = FileMailForm(_offers(mail), request.POST)
    with Attempt(request) as attempt:
        today, given = timezone.localdate(), attempt.cleaned(form)
        referral = guest_mail.file_mail(
            mail=mail, case=case, actor=request.user, today=today, **given
        )
        case.refresh_from_db()
        news = f"Mail added. The case is now: {case.get_state_display()}."
        return attempt.done(news, case, result=referral)
    return letter(request, pk, attempt.status, file_form=form)


@require_POST
def set_aside(request: DeskRequest, pk: int) -> HttpResponse:
    mail, form = _find(request, pk), SetAsideForm(request.POST)
    with Attempt(request) as attempt:
        guest_mail.set_aside(mail=mail, actor=request.user, **attempt.cleaned(form))
        return attempt.done("The mail is set aside.", "guest-mail")
    return letter(request, pk, attempt.status, aside_form=form)


def _mails(request: DeskRequest) -> QuerySet[GuestMail]:
    return guest_mail.visible_mail(request.user).select_related("case")


def _find(request: DeskRequest, pk: int) -> GuestMail:
    return get_object_or_404(_mails(request), pk=pk)


def _offers(mail: GuestMail) -> list[Offer]:
    return offers_in(mail.reading.text) if mail.reading else []


def _named_case(request: DeskRequest) -> Case | None:
    named = request.GET.get("case", "")
    return visible_cases(request.user).filter(pk=named).first() if named.isdecimal() else None


def _candidates(request: DeskRequest, mail: GuestMail) -> dict[str, Any]:
    """The cases searched for, or else those suggested. A lone one is offered at once."""
    cases = visible_cases(request.user)
    if words := words_sought(request):
        found = cases.filter(matching.search(words)).order_by("-pk")[:MOST_SUGGESTED]
        matches = [matching.Match(case) for case in found]
    else:
        matches = suggest_cases([mail], cases)[mail.pk]
    case = _named_case(request) or (matches[0].case if len(matches) == 1 else None)
    return {
        "words": words,
        "matches": matches,
        "case": case,
        "may_file": case and guest_mail.may_file(request.user, mail, case),
    }
