"""Money coming in: credits proposed from the facts, and money returned to the hotel."""

from datetime import date

from django.contrib.auth.models import User
from django.db import transaction

from cases.desk.corrections import correction
from cases.errors import Refused
from cases.formatting import money
from cases.history import require_reason
from cases.models.base import REFERENCE_LENGTH
from cases.register.changes import changing
from ladder.money import Money
from recovery.demands.demand_work import DemandChanged, chosen_items, record_on, start
from recovery.demands.following_up import close, require_since_sending, require_within, take_stock
from recovery.demands.reviewing import findings
from recovery.models import Demand, DemandItem, Recovery, Stage
from recovery.models.demand import AWAITING_PAYMENT


@transaction.atomic
def confirm_credit(
    *, demand: Demand, actor: User, today: date, item: DemandItem, amount: int
) -> None:
    """`amount` is the proposal as shown. It stands in for a version, so that confirming one
    case of a demand does not spoil the buttons beside the others."""
    start(demand, actor, None, AWAITING_PAYMENT)
    (item,) = chosen_items(demand, [item])
    finding = findings([item], today).get(item)
    if not (finding and finding.credit and finding.amount == Money(amount, demand.currency)):
        raise DemandChanged
    credit = finding.credit
    recovery = Recovery(
        destination=Recovery.Destination.GUEST,
        amount=amount,
        received_on=credit.credited_on or today,
        reference=credit.reference[:REFERENCE_LENGTH],
    )
    _add(recovery, item, actor, today, finding.words)
    if finding.instalments.stated:
        reason = f"An instalment, paid after {demand}."
        with changing(item.case, actor=actor, today=today) as change:
            change.describe("fact.corrected", "Marked the credits as instalments", reason)
            change.adds = [correction(item.case, actor, reason, finding.instalments)]


@transaction.atomic
def record_return(
    *,
    demand: Demand,
    actor: User,
    version: int,
    today: date,
    item: DemandItem,
    amount: Money,
    received_on: date,
    reference: str = "",
) -> None:
    """The money came back to the hotel. The guest is still owed, so the state stays as it is."""
    start(demand, actor, version, AWAITING_PAYMENT)
    (item,) = chosen_items(demand, [item])
    require_within(amount, item.outstanding, demand.currency)
    require_since_sending(demand, received_on, today)
    item.returned += amount.minor
    recovery = Recovery(
        destination=Recovery.Destination.HOTEL,
        amount=amount.minor,
        received_on=received_on,
        reference=reference,
    )
    _add(recovery, item, actor, today)


@transaction.atomic
def reverse_recovery(
    *, demand: Demand, actor: User, version: int, today: date, recovery: Recovery, reason: str
) -> None:
    """For a slip, or a credit that bounced. A case that it had settled is outstanding again."""
    start(demand, actor, version, Stage.values)
    require_reason(reason)
    standing = Recovery.objects.filter(pk=recovery.pk, item__demand=demand, reversed_on=None)
    if not standing.update(reversed_on=today):
        raise DemandChanged
    item = demand.items.get(pk=recovery.item_id)
    item.recovered -= recovery.amount
    if recovery.destination == Recovery.Destination.HOTEL:
        item.returned -= recovery.amount
    if item.status == DemandItem.Status.RECOVERED:
        if other := DemandItem.objects.live().filter(case=item.case_id).first():
            raise Refused(f"This would reopen {demand}. Take the case out of {other.demand} first.")
        item.status, item.closed_on = DemandItem.Status.LIVE, None
    item.save()
    demand.follow_up_on = today
    take_stock(demand)
    summary = f"Reversed the recovery of {money(recovery.amount, demand.currency)} on {demand}"
    record_on(demand, {item.case_id: summary}, "recovery-reversed", actor=actor, note=reason)


def _add(recovery: Recovery, item: DemandItem, actor: User, today: date, note: str = "") -> None:
    demand = item.demand
    recovery.item, recovery.recorded_by = item, actor
    recovery.save()
    item.recovered += recovery.amount
    item.save()
    if not item.outstanding:
        close(item, DemandItem.Status.RECOVERED, today)
    take_stock(demand)
    summary = (
        f"Recovered {money(recovery.amount, demand.currency)} on {demand}. "
        f"{recovery.get_destination_display()}"
    )
    record_on(demand, {item.case_id: summary}, "recovered", actor=actor, note=note)
