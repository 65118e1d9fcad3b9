"""The supervisors' board."""

from datetime import datetime, timedelta

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils import timezone

from cases.access import require_whole_view
from cases.models import Queue
from recovery.reports import board as figures
from recovery.reports.month_end import month_end_workbook
from refunddesk.web.common.http import DeskRequest, download, page_of

SPANS = {"7": 7, "30": 30, "90": 90, "365": 365}


class MonthForm(forms.Form):
    month = forms.DateField(input_formats=["%Y-%m"])


def board(request: DeskRequest) -> HttpResponse:
    require_whole_view(request.user, "the board")
    today, (days, since) = timezone.localdate(), _span(request)
    desks, partners = figures.desk_figures(today, since), figures.partner_figures(today)
    most_owed: dict[str, int] = {}
    for each in partners:
        most_owed[each.currency] = max(
            most_owed.get(each.currency, 0), each.balance.open + each.balance.recovered
        )
    context = {
        "days": days,
        "spans": SPANS.values(),
        "desks": desks,
        "longest_queue": max(desk.open for desk in desks),
        "urgent": figures.urgent_figures(since),
        "spend": figures.model_spend(today, since),
        "model": settings.OPENAI_MODEL,
        "spend_currency": settings.MODEL_PRICE_CURRENCY,
        "daily_calls": settings.MODEL_DAILY_CALLS,
        "partners": [(each, most_owed[each.currency]) for each in partners],
    }
    return render(request, "reports/board/board.html", context)


def corrected(request: DeskRequest, queue: Queue) -> HttpResponse:
    require_whole_view(request.user, "the board")
    days, since = _span(request)
    tasks = figures.corrected_tasks(since).filter(queue=queue).for_display().order_by("-pk")
    context = {"page": page_of(tasks, request), "queue": queue, "days": days}
    return render(request, "reports/board/corrected.html", context)


def month_end(request: DeskRequest) -> HttpResponseBase:
    require_whole_view(request.user, "the board")
    form = MonthForm(request.GET)
    if not form.is_valid():
        messages.error(request, "Give the month as year and month, such as 2026-08.")
        return redirect("board")
    month = form.cleaned_data["month"]
    return download(
        f"month-end-{month:%Y-%m}.xlsx", month_end_workbook(month, timezone.localdate())
    )


def _span(request: DeskRequest) -> tuple[int, datetime]:
    days = SPANS.get(request.GET.get("days", ""), 30)
    return days, timezone.now() - timedelta(days=days)
