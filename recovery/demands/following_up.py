"""After a demand has gone: replies, follow-ups, and giving it up."""

import sys
from collections.abc import Collection, Mapping
from datetime import date

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from cases.access import may_work, visible_cases
from cases.errors import NeedsSupervisor, NotAllowed, Refused
from cases.formatting import money
from cases.history import record, require_reason
from cases.models import Case, CeilingEntry, Queue, Referral
from cases.register.ceiling import add_within_ceiling
from cases.register.locks import lock_cases
from cases.register.referring import overtake, refer
from ladder.money import Money
from ladder.outcomes import Finding, Turn
from ladder.periods import spell_date
from recovery.demands.approving import put_on_file, usual_follow_up
from recovery.demands.assessing import live_items
from recovery.demands.closing import add_up, take_stock
from recovery.demands.demand_work import chosen_items, each_of, record_on, start
from recovery.demands.reviewing import findings
from recovery.models import Demand, DemandItem, Dispute, OtherPayment, Recovery, Stage
from recovery.models.demand import AWAITING_PAYMENT

WRITTEN_OFF = "demand.written-off"


@transaction.atomic
def set_follow_up(
    *, demand: Demand, actor: User, version: int, today: date, follow_up_on: date, note: str = ""
) -> None:
    start(demand, actor, version, AWAITING_PAYMENT)
    if follow_up_on < today:
        raise Refused("The follow-up date cannot be in the past.")
    demand.follow_up_on = follow_up_on
    demand.save()
    summary = f"Set the follow-up of {demand} to {spell_date(follow_up_on)}"
    record_on(demand, each_of(live_items(demand), summary), "followed-up", actor=actor, note=note)


@transaction.atomic
def record_dispute(
    *,
    demand: Demand,
    actor: User,
    version: int,
    today: date,
    received_on: date,
    reply: str,
    reference: str = "",
    accepted: Money | None = None,
) -> None:
    start(demand, actor, version, AWAITING_PAYMENT)
    if not reply.strip():
        raise Refused("Say what they replied.")
    require_since_sending(demand, received_on, today)
    items = list(live_items(demand))
    summary = f"Recorded that {demand} is disputed"
    if accepted and accepted.minor:
        summary += f", with {accepted} of it accepted"
        require_within(accepted, sum(item.outstanding for item in items), demand.currency)
    Dispute.objects.create(
        demand=demand,
        received_on=received_on,
        reply=reply.strip(),
        reference=reference,
        accepted=accepted.minor if accepted else 0,
        recorded_by=actor,
    )
    demand.stage, demand.follow_up_on = Stage.DISPUTED, usual_follow_up(today)
    demand.save()
    record_on(demand, each_of(items, summary), "disputed", actor=actor, note=reply)


@transaction.atomic
def withdraw(
    *,
    demand: Demand,
    actor: User,
    version: int,
    today: date,
    items: Collection[DemandItem],
    reason: str,
) -> None:
    """It gives no money up: a case that is still recoverable can be drafted again."""
    start(demand, actor, version, AWAITING_PAYMENT)
    require_reason(reason)
    items = chosen_items(live_items(demand), items)
    _require_none(findings(items, today), Turn.PAID)
    for item in items:
        item.status, item.closed_on = DemandItem.Status.WITHDRAWN, today
        item.save()
    record_on(demand, each_of(items, f"Withdrew {demand}"), "withdrawn", actor=actor, note=reason)
    put_on_file(demand, items, today, withdrawn=True)
    take_stock(demand)


@transaction.atomic
def write_off(
    *,
    demand: Demand,
    actor: User,
    version: int,
    today: date,
    items: Collection[DemandItem],
    reason: str,
    is_conceded: bool = False,
    at_most: int | None = None,
) -> Referral | None:
    """Give up what is outstanding on these cases, short of what the intermediary has accepted."""
    start(demand, actor, version, AWAITING_PAYMENT)
    require_reason(reason)
    items = chosen_items(live_items(demand), items)
    _require_none(findings(items, today), Turn.PAID, Turn.UNFOUNDED)
    amounts, left = {}, min(most_to_write_off(demand), at_most or sys.maxsize)
    for item in items:
        if amount := min(item.outstanding, left):
            amounts[item], left = amount, left - amount
    summaries, verb = {}, "Conceded" if is_conceded else "Wrote off"
    case_ids = [item.case_id for item in items]
    overtake(referred_write_offs(demand).filter(holds__in=case_ids).distinct())
    try:
        add_within_ceiling(
            type=CeilingEntry.Type.WRITE_OFF,
            intermediary_id=demand.intermediary_id,
            currency=demand.currency,
            amounts={item.case_id: amount for item, amount in amounts.items()},
            actor=actor,
            today=today,
        )
    except NeedsSupervisor as need:
        total = sum(amounts.values())
        asked = {"items": [item.pk for item in amounts], "is_conceded": is_conceded}
        referral = Referral(
            author=actor,
            case=items[0].case,
            action=WRITTEN_OFF,
            summary=f"{verb} {money(total, demand.currency)} of {demand}",
            note=reason.strip(),
            grounds=str(need),
            details={"demand": demand.pk, "at_most": total, **asked},
        )
        return refer(referral, case_ids)
    for item, amount in amounts.items():
        item.write_offs.create(amount=amount, is_conceded=is_conceded, made_on=today)
        add_up(item, today)
        summaries[item.case_id] = f"{verb} {money(amount, demand.currency)} of {demand}"
    record_on(demand, summaries, "written-off", actor=actor, note=reason)
    take_stock(demand)
    return None


def referred_write_offs(demand: Demand) -> QuerySet[Referral]:
    return Referral.objects.waiting().filter(action=WRITTEN_OFF, details__demand=demand.pk)


def write_off_as_referred(*, referral: Referral, actor: User, today: date) -> None:
    asked = dict(referral.details)
    demand = Demand.objects.get(pk=asked.pop("demand"))
    asked |= {"items": demand.items.filter(pk__in=asked["items"]), "reason": referral.note}
    write_off(demand=demand, actor=actor, version=demand.version, today=today, **asked)


def most_to_write_off(demand: Demand) -> int:
    """What their last reply accepts, and they have yet to pay, is kept until it is all there is."""
    outstanding = sum(item.outstanding for item in live_items(demand))
    if not (reply := demand.disputes.order_by("pk").last()):
        return outstanding
    since = Recovery.objects.filter(
        item__demand=demand, created_at__gte=reply.created_at, reversed_on=None
    )
    promised = max(reply.accepted - sum(each.amount for each in since), 0)
    return outstanding - promised if outstanding > promised else outstanding


@transaction.atomic
def note_other_payment(
    *, case: Case, actor: User, today: date, road: str, amount: Money, paid_on: date, note: str
) -> None:
    """It moves no state, but voids an approval and brings a sent demand's follow-up forward."""
    if not (may_note_payment(actor) and visible_cases(actor).filter(pk=case.pk).exists()):
        raise NotAllowed("Only someone on a desk at this property may note a payment.")
    require_reason(note)
    if amount.minor <= 0 or paid_on > today:
        raise Refused("Give an amount above zero, and a day that is not in the future.")
    holding = DemandItem.objects.live().filter(case=case).values("demand")
    Demand.objects.filter(pk__in=holding, follow_up_on__gt=today).update(follow_up_on=today)
    lock_cases([case.pk])
    payment = OtherPayment.objects.create(
        case=case,
        road=road,
        amount=amount.minor,
        currency=amount.currency,
        paid_on=paid_on,
        note=note.strip(),
        recorded_by=actor,
    )
    summary = f"Noted a {payment.get_road_display().lower()}: {amount} on {spell_date(paid_on)}"
    record(case, "payment.noted", summary, actor=actor, note=note)


def may_note_payment(user: User) -> bool:
    """Whichever desk hears of it."""
    return any(may_work(user, queue) for queue in Queue)


def require_since_sending(demand: Demand, day: date, today: date) -> None:
    assert demand.sent_on
    if not demand.sent_on <= day <= today:
        raise Refused(f"Give a day from {spell_date(demand.sent_on)}, when it was sent, to today.")


def require_within(amount: Money, most: int, currency: str) -> None:
    if amount.currency != currency or not 0 < amount.minor <= most:
        raise Refused(f"The amount must be above zero, and at most {money(most, currency)}.")


def _require_none(found: Mapping[DemandItem, Finding], *turns: Turn) -> None:
    """Money that has come is not given up, and what was never owed is no loss."""
    for item, finding in found.items():
        if finding.turn in turns:
            raise Refused(
                f"{finding.amount} has been credited on {item.case}. Confirm it as recovered first."
                if finding.amount
                else f"Withdraw the demand on {item.case} instead. {finding.words}"
            )
