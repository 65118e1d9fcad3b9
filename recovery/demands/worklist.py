"""What needs a person, across all the demands that someone may see."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date

from django.db.models import Count, F, Min, Q, QuerySet, Sum

from ladder.blockers import Blocker
from ladder.outcomes import Finding, Turn
from recovery.accounts.balances import open_on
from recovery.demands.assessing import Assessed, assess
from recovery.demands.reviewing import findings, worth_reviewing
from recovery.models import Demand, DemandItem
from recovery.models.demand import AWAITING_PAYMENT, UNSENT

# The gate runs on every case of these, so the rest wait their turn, by deadline.
MOST_UNSENT = 50


@dataclass(frozen=True, slots=True)
class Unsent:
    demand: Demand
    cases: list[Assessed]

    @property
    def amount(self) -> int:
        return sum(each.amount for each in self.cases)

    @property
    def deadline(self) -> date | None:
        days = (each.verdict.decision.claim_deadline for each in self.cases)
        return min(filter(None, days), default=None)

    @property
    def obstacle(self) -> Blocker | None:
        """The first thing that stands in the way of approving it."""
        return next((why for each in self.cases for why in each.verdict.before_approval), None)

    @property
    def is_ready(self) -> bool:
        return all(each.verdict.is_ready for each in self.cases)


@dataclass
class Worklist:
    to_follow_up: list[tuple[Demand, int]]  # each with what is open on it
    unsent_not_shown: int
    to_send: list[Unsent] = field(default_factory=list)
    to_approve: list[Unsent] = field(default_factory=list)
    blocked: list[Unsent] = field(default_factory=list)
    to_confirm: list[tuple[DemandItem, Finding]] = field(default_factory=list)
    to_withdraw: list[tuple[DemandItem, Finding]] = field(default_factory=list)
    to_check: list[tuple[DemandItem, Finding]] = field(default_factory=list)


def with_sums(demands: QuerySet[Demand]) -> QuerySet[Demand]:
    kept = ~Q(items__status=DemandItem.Status.DROPPED)
    return demands.select_related("intermediary", "property").annotate(
        case_count=Count("items", filter=kept),
        amount=Sum("items__amount", filter=kept, default=0),
        recovered=Sum("items__recovered", default=0),
        conceded=Sum("items__conceded", default=0),
        written_off=Sum("items__written_off", default=0),
    )


def worklist(demands: QuerySet[Demand], today: date) -> Worklist:
    unsent = demands.filter(stage__in=UNSENT)
    due = demands.filter(stage__in=AWAITING_PAYMENT, follow_up_on__lte=today)
    owed = dict.fromkeys(with_sums(due).order_by("follow_up_on", "pk"), 0)
    chased = DemandItem.objects.live().filter(demand__in=owed).select_related("demand")
    for item, amount in open_on(chased, today).items():
        owed[item.demand] += amount
    work = Worklist(
        to_follow_up=list(owed.items()),
        unsent_not_shown=max(unsent.count() - MOST_UNSENT, 0),
    )
    for each in _most_pressing(unsent, today):
        pile = work.to_send if each.is_ready else work.blocked if each.obstacle else work.to_approve
        pile.append(each)
    piles = {
        Turn.PAID: work.to_confirm,
        Turn.UNFOUNDED: work.to_withdraw,
        Turn.UNCLEAR: work.to_check,
    }
    for item, finding in findings(worth_reviewing(demands), today).items():
        piles[finding.turn].append((item, finding))
    return work


def _most_pressing(unsent: QuerySet[Demand], today: date) -> list[Unsent]:
    open_claim = Q(items__status=DemandItem.Status.LIVE, items__case__claim_deadline__gte=today)
    by_deadline = (
        unsent.alias(deadline=Min("items__case__claim_deadline", filter=open_claim))
        .select_related("intermediary", "property", "drafted_by")
        .prefetch_related("approved_by")
        .order_by(F("deadline").asc(nulls_last=True), "pk")
    )
    shown = {demand.pk: demand for demand in by_deadline[:MOST_UNSENT]}
    items = list(
        DemandItem.objects.live().filter(demand__in=shown).select_related("case__property")
    )
    for item in items:
        item.demand = shown[item.demand_id]
    cases = defaultdict(list)
    for each in assess(items, today):
        cases[each.item.demand_id].append(each)
    return [Unsent(demand, cases[pk]) for pk, demand in shown.items()]
