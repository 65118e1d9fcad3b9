"""The lists of demands."""

import re

from django.contrib.auth.models import User
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone

from cases.access import visible_cases
from cases.register import matching
from recovery.demands.demand_work import visible_demands
from recovery.demands.worklist import with_sums, worklist
from recovery.models import DemandItem
from recovery.requests.access import require_follower
from refunddesk.web.common.http import PAGE_SIZE, DeskRequest, page_of
from refunddesk.web.demands.forms import DemandFilter


def needing_a_person(request: DeskRequest) -> HttpResponse:
    require_follower(request.user)
    context = {
        "work": worklist(visible_demands(request.user), timezone.localdate()),
        "shown": f":{PAGE_SIZE}",
    }
    return render(request, "demands/work.html", context)


def every_demand(request: DeskRequest) -> HttpResponse:
    require_follower(request.user)
    form, demands = DemandFilter(request.GET), visible_demands(request.user)
    wanted = form.cleaned_data if form.is_valid() else {}
    if stage := wanted.get("stage"):
        demands = demands.filter(stage=stage)
    if words := wanted.get("q"):
        demands = demands.filter(_naming(words, request.user))
    page = page_of(with_sums(demands).order_by("-pk"), request)
    return render(request, "demands/all.html", {"page": page, "filter": form})


def _naming(words: str, user: User) -> Q:
    if number := re.fullmatch(r"DM-?([0-9]{1,9})", words, re.IGNORECASE):
        return Q(pk=number[1])
    items = DemandItem.objects.filter(case__in=visible_cases(user).filter(matching.search(words)))
    return Q(pk__in=items.values("demand"))
