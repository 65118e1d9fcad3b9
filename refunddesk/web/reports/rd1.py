"""RD-1: today's figures, the cases behind each, and the stored nights."""

from itertools import accumulate
from typing import Any

from django import forms
from django.conf import settings
from django.db.models import F, QuerySet
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.views.decorators.clickjacking import xframe_options_sameorigin

from cases.access import is_supervisor, sees_every_property, visible_cases
from cases.errors import NotAllowed
from cases.formatting import money
from cases.models import Case
from recovery.accounts.parts import PARTS
from recovery.models import NightlyReport
from recovery.reports.rd1.lines import APART, IN_TIME, LINES, UNASKED_PARTS
from recovery.reports.rd1.live import LAPSING_DAYS, LIVE_LINES, amounts_by_case, lapsing
from recovery.reports.rd1.report import WORKING_HEADER, build_report, working_rows
from recovery.reports.rd1.totals import Tally, Totals
from recovery.reports.rd1.undetermined import AGES
from refunddesk.web.common.http import DeskRequest, download, download_sheet, page_of

_CHARTED = [IN_TIME, *UNASKED_PARTS]


class ScopeForm(forms.Form):
    currency = forms.CharField(required=False)
    period = forms.CharField(required=False)
    intermediary = forms.IntegerField(required=False)

    def narrow(self, cases: QuerySet[Case]) -> QuerySet[Case]:
        """An empty `period` means the cases that have none. A demand has its own currency."""
        if not self.is_valid():
            return cases.none()
        given = {"period", "intermediary"}.intersection(self.data)
        return cases.filter(**{name: self.cleaned_data[name] for name in given})


def report(request: DeskRequest) -> HttpResponse:
    report = build_report(timezone.localdate(), request.user)
    context = {
        "report": report,
        "mail_is_off": is_supervisor(request.user) and not settings.MAIL_IS_ON,
    }
    if report.currencies:
        by_code = {each.overall.currency: each for each in report.currencies}
        busiest = max(report.currencies, key=lambda each: each.overall.cases)
        currency = by_code.get(request.GET.get("currency", ""), busiest)
        by_period = {totals.period: totals for totals in currency.periods}
        totals = by_period.get(request.GET.get("period"), currency.overall)
        context |= {
            "section": currency,
            "live_scale": max(tally.amount.minor for tally in currency.live),
            "ages": AGES.values(),
            "totals": totals,
            "scale": max(tally.amount.minor for tally in (*totals.figures, *totals.screen_costs)),
            "apart_scale": max(tally.amount.minor for tally in totals.apart),
            "charted": _CHARTED,
            "stacks": [(each, _stack(each)) for each in currency.periods],
            "stack_scale": max(_height(each) for each in currency.periods),
        }
    return render(request, "reports/rd1/report.html", context)


def line_cases(request: DeskRequest, key: str) -> HttpResponse:
    scope, today = ScopeForm(request.GET), timezone.localdate()
    cases = scope.narrow(visible_cases(request.user))
    context: dict[str, Any]
    if part := next((each for each in PARTS if each.key == key), None):
        owed = amounts_by_case(part, cases, scope.cleaned_data.get("currency"), today)
        page = page_of(owed, request)
        shown = Case.objects.in_bulk([pk for pk, _ in page])
        context = {"line": part, "rows": [(shown[pk], amount) for pk, amount in page]}
    elif line := LINES.get(key) or LIVE_LINES.get(key):
        if "currency" in request.GET:
            cases = cases.filter(currency=scope.cleaned_data.get("currency", ""))
        page = page_of(line.cases(cases, today).order_by(F("amount").desc(), "pk"), request)
        rows = [(case, money(case.amount, case.currency)) for case in page]
        context = {"line": line, "rows": rows, "shows_working": line not in APART}
    else:
        raise Http404
    return render(request, "reports/rd1/cases.html", {**context, "page": page})


def lapsing_cases(request: DeskRequest) -> HttpResponse:
    page = page_of(lapsing(visible_cases(request.user), timezone.localdate()), request)
    return render(request, "reports/rd1/lapsing.html", {"page": page, "lapsing_days": LAPSING_DAYS})


def export(request: DeskRequest, format: str) -> FileResponse:
    rows = working_rows(visible_cases(request.user), timezone.localdate())
    return download_sheet(f"rd1-{timezone.localdate()}", format, WORKING_HEADER, rows)


def nights(request: DeskRequest) -> HttpResponse:
    stored = _nights(request).select_related("mail").order_by("-as_of")
    page = page_of(stored.defer("figures", "mail__html", "mail__attachment"), request)
    return render(request, "reports/rd1/nights.html", {"page": page, "hour": settings.RD1_HOUR})


def night(request: DeskRequest, pk: int) -> HttpResponse:
    night = get_object_or_404(_nights(request), pk=pk)
    return render(request, "reports/rd1/night.html", {"night": night})


@xframe_options_sameorigin
def night_mail(request: DeskRequest, pk: int) -> HttpResponse:
    """The mail as it was written, for the frame on the night's page."""
    response = HttpResponse(get_object_or_404(_nights(request), pk=pk).mail.html)
    response["Content-Security-Policy"] = "default-src 'none'; style-src 'unsafe-inline'"
    return response


def night_attachment(request: DeskRequest, pk: int) -> FileResponse:
    mail = get_object_or_404(_nights(request), pk=pk).mail
    return download(mail.attachment_name, bytes(mail.attachment))


def _nights(request: DeskRequest) -> QuerySet[NightlyReport]:
    if not sees_every_property(request.user):
        raise NotAllowed("The nightly report covers every property. RD-1 shows you your own.")
    return NightlyReport.objects.all()


def _height(totals: Totals) -> int:
    return sum(tally.amount.minor for tally in totals.of(_CHARTED))


def _stack(totals: Totals) -> list[tuple[int, Tally]]:
    """Each figure with the amount to its left in the bar."""
    tallies = totals.of(_CHARTED)
    return list(
        zip(accumulate((each.amount.minor for each in tallies), initial=0), tallies, strict=False)
    )
