"""Something for the demo's pages to show, left there by the real services."""

from datetime import date, timedelta

from django.contrib.auth.models import User
from django.db.models import Count, Q

from cases.models import Intermediary
from ladder.states import State
from recovery.requests.asking import open_cases, prepare_request, record_sent
from recovery.requests.checks import record_check
from recovery.requests.models import Check, Request, Topic
from recovery.requests.selectors import reply_time


def leave_requests(today: date) -> None:
    """One request that is overdue, one that is not, and a check. A second call adds nothing."""
    if Request.objects.exists():
        return
    actor = User.objects.get(username="recovery")
    long_ago = today - reply_time() - timedelta(days=3)
    old_enough = open_cases(actor).filter(remitted_on__lte=long_ago)
    # Silence matters most where no window is agreed: only an escalation can move those cases.
    no_window = Count("pk", filter=Q(state=State.UNDETERMINED, topic=Topic.PAYMENT))
    counts = old_enough.values_list("intermediary").annotate(no_window=no_window, all=Count("pk"))
    ranked = counts.order_by("-no_window", "-all", "intermediary")
    for (pk, *_), day in zip(ranked, (long_ago, today - timedelta(days=2)), strict=False):
        intermediary = Intermediary.objects.get(pk=pk)
        request = prepare_request(intermediary=intermediary, actor=actor, today=day)
        address = intermediary.email or "their partner portal"
        record_sent(request=request, actor=actor, sent_to=address, sent_on=day, today=today)
    if stuck := old_enough.filter(state=State.PAST_TERMS).order_by("pk").last():
        record_check(
            cases=[stuck],
            actor=actor,
            contact="the partner support line",
            checked_on=today,
            result=Check.Result.NOT_PAID,
            said="The refund is still in their payments queue. They could not say why.",
            today=today,
        )
