"""Drafting demands, and changing one that has not been sent."""

from collections import defaultdict
from collections.abc import Collection
from datetime import date

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from cases.access import require_desk, require_supervisor, visible_cases
from cases.errors import NotAllowed, Refused
from cases.history import require_reason
from cases.models import Case, Queue
from ladder.blockers import Block
from ladder.periods import spell_date
from ladder.states import State
from recovery.accounts.balances import left_to_ask
from recovery.demands.assessing import assess, live_items, parties
from recovery.demands.demand_work import chosen_items, each_of, record_on, start
from recovery.models import Demand, DemandItem, LetterKind, Stage
from recovery.models.demand import UNSENT

MOST_CASES = 200

# Nothing that a drafter could go on to clear.
_NOT_WORTH_DRAFTING = {
    Block.NOT_RECOVERABLE,
    Block.NO_GROUNDS,
    Block.NOTHING_TO_CLAIM,
    Block.OTHER_DEMAND_LIVE,
    Block.RECOVERY_UNDONE,
    Block.WINDOW_STILL_OPEN,
}


def undemanded(cases: QuerySet[Case], kind: str = LetterKind.DEMAND) -> QuerySet[Case]:
    """Those that could be drafted, by their stored state. An escalation needs grounds too."""
    escalating = kind == LetterKind.ESCALATION
    states = [
        each for each in State if (each.may_need_claim if escalating else each.is_recoverable)
    ]
    in_hand = DemandItem.objects.live().filter(case=OuterRef("pk"))
    free = cases.filter(~Exists(in_hand), state__in=states, intermediary__isnull=False)
    return left_to_ask(free)


@transaction.atomic
def draft(
    *, cases: Collection[Case], actor: User, today: date, kind: str = LetterKind.DEMAND
) -> list[Demand]:
    """One intermediary's cases make one demand for each property and currency among them."""
    require_desk(actor, Queue.AGENCY_RECOVERY)
    groups = defaultdict(list)
    for case in _lock(cases, actor):
        groups[parties(case)].append(case)
    if len({intermediary_id for _, intermediary_id, _ in groups}) > 1:
        raise Refused("A demand goes to one intermediary.")
    return [_draft_one(group, actor, today, kind) for group in groups.values()]


@transaction.atomic
def take_out(
    *, demand: Demand, actor: User, version: int, today: date, items: Collection[DemandItem]
) -> None:
    """The letter changes, so it needs approving again. With no case left, it is discarded."""
    start(demand, actor, version, UNSENT)
    items = chosen_items(live_items(demand), items)
    demand.items.filter(pk__in=[item.pk for item in items]).update(
        status=DemandItem.Status.DROPPED, closed_on=today
    )
    _back_to(demand, Stage.DRAFT if live_items(demand).exists() else Stage.DISCARDED)
    record_on(demand, each_of(items, f"Taken out of {demand}, unsent"), "dropped", actor=actor)


@transaction.atomic
def pass_missed_window(
    *, demand: Demand, actor: User, version: int, today: date, reason: str
) -> None:
    """A supervisor's exception, for each case that is late today and for that deadline only."""
    require_supervisor(actor, "pass a missed claim window")
    require_reason(reason)
    start(demand, actor, version, UNSENT)
    summaries = {}
    for each in assess(list(live_items(demand)), today):
        item, deadline = each.item, each.verdict.decision.claim_deadline
        if deadline and Block.CLAIM_WINDOW_PASSED.code in each.verdict.codes:
            item.passed_deadline, item.passed_by = deadline, actor
            item.passed_reason = reason.strip()
            item.save()
            summaries[item.case_id] = (
                f"Passed the missed claim deadline of {spell_date(deadline)} "
                f"for {demand}, as an exception"
            )
    if not summaries:
        raise Refused("No case in this demand has missed its claim window.")
    _back_to(demand, Stage.DRAFT)
    record_on(demand, summaries, "deadline-passed", actor=actor, note=reason)


def _lock(cases: Collection[Case], actor: User) -> list[Case]:
    wanted = {case.pk for case in cases}
    if not 0 < len(wanted) <= MOST_CASES:
        raise Refused(f"Choose from 1 to {MOST_CASES} cases.")
    rows = visible_cases(actor).select_for_update(of=["self"], no_key=True).filter(pk__in=wanted)
    locked = list(rows.select_related("property").order_by("pk"))
    if len(locked) < len(wanted):
        raise NotAllowed("You can draft only for the cases of your own properties.")
    for case in locked:
        if not (case.intermediary_id and case.currency):
            raise Refused(f"{case} needs an intermediary and an amount on file first.")
    return sorted(locked, key=lambda case: case.claim_deadline or date.max)


def _draft_one(cases: list[Case], actor: User, today: date, kind: str) -> Demand:
    property_id, intermediary_id, currency = parties(cases[0])
    assert intermediary_id
    demand = Demand.objects.create(
        kind=kind,
        property_id=property_id,
        intermediary_id=intermediary_id,
        currency=currency,
        drafted_by=actor,
    )
    assessed = assess([DemandItem(demand=demand, case=case) for case in cases], today)
    for each in assessed:
        for blocker in each.verdict.blockers:
            if blocker.block in _NOT_WORTH_DRAFTING:
                raise Refused(f"{each.case} cannot be drafted. {blocker.problem}")
        each.item.amount = each.amount
    items = DemandItem.objects.bulk_create(each.item for each in assessed)
    record_on(demand, each_of(items, f"Drafted {kind} {demand}"), "drafted", actor=actor)
    return demand


def _back_to(demand: Demand, stage: Stage) -> None:
    demand.stage = stage
    demand.approved_by = demand.approved_on = demand.letter = None
    demand.approval_reason = ""
    demand.save()
