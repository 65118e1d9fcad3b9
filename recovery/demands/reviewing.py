"""Reading sent demands against later facts. Nothing here writes."""

from collections.abc import Iterable
from datetime import date

from django.db.models import F, Q, QuerySet
from django.db.models.functions import Coalesce

from cases.models.policy import active_policy
from ladder.money import Money
from ladder.outcomes import Finding, Sent, review
from recovery.accounts.balances import CONFIRMED, already_settled
from recovery.demands.assessing import facts_as_they_stand
from recovery.models import Demand, DemandItem


def worth_reviewing(demands: QuerySet[Demand]) -> QuerySet[DemandItem]:
    """Outstanding cases that have changed since sending, and confirmed credits now missing."""
    changed = Q(status=DemandItem.Status.LIVE) & ~Q(determination=F("case__determination"))
    missing = Q(confirmed__gt=0, on_file__lt=F("credited_before") + F("confirmed"))
    return (
        DemandItem.objects.sent()
        .alias(confirmed=CONFIRMED, on_file=Coalesce("case__credited", 0))
        .filter(changed | missing, demand__in=demands)
        .select_related("case__property", "demand__intermediary")
        .order_by("pk")
    )


def findings(items: Iterable[DemandItem], today: date) -> dict[DemandItem, Finding]:
    """Worked out on every look, so no import or correction has to know that demands exist."""
    items = list(items)
    facts = facts_as_they_stand([item.case for item in items], today)
    settled, policy = already_settled(list(facts)), active_policy().policy
    found = {
        item: review(_sent(item, settled[item.case_id]), facts[item.case_id], policy, today)
        for item in items
    }
    return {item: finding for item, finding in found.items() if finding}


def _sent(item: DemandItem, settled_on_case: int) -> Sent:
    demand = item.demand
    assert demand.sent_on
    return Sent(
        sent_on=demand.sent_on,
        source=item.source_id,
        is_escalation=demand.is_escalation,
        is_misaddressed=item.case.intermediary_id not in (None, demand.intermediary_id),
        amount=Money(item.amount, demand.currency),
        outstanding=item.outstanding,
        credited_before=item.credited_before,
        confirmed=item.recovered - item.returned,
        returned=item.returned,
        settled_elsewhere=settled_on_case - item.returned - item.written_off,
    )
