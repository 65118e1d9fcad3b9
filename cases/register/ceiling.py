"""The policy's ceiling: one running total per intermediary and currency.

Demands, write-offs and changes that cut a claim all add to it, once their cases are locked.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from datetime import date, timedelta
from operator import attrgetter
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Max, Q, Sum

from cases.access import is_supervisor
from cases.errors import NeedsSupervisor
from cases.models import Case, CeilingAccount, CeilingEntry, Determination, Line, Referral
from cases.models.policy import active_policy
from ladder.booking.outcome import Fate
from ladder.decide import decide
from ladder.decision import Decision
from ladder.money import Money

Account = tuple[int | None, str]
"""An intermediary, and a currency."""

_DOES = {
    CeilingEntry.Type.DEMAND: "This demands",
    CeilingEntry.Type.WRITE_OFF: "This writes off",
    CeilingEntry.Type.CORRECTION: "This cuts claims by",
}


def rolling_total(
    intermediary_id: int | None,
    currency: str,
    today: date,
    demanding: Mapping[int, int] | None = None,
) -> int:
    """`demanding` is what would be added, by case.

    A case counts once: approving it again, or writing off what was demanded, is the same money.
    """
    days = active_policy().policy.controls.rolling_days
    is_demand = Q(type=CeilingEntry.Type.DEMAND)
    sums = (
        CeilingEntry.objects.filter(
            account__intermediary=intermediary_id,
            account__currency=currency,
            day__gt=today - timedelta(days=days),
            listed_in=None,
        )
        .values_list("case")
        .annotate(
            demanded=Max("amount", filter=is_demand, default=0),
            given_up=Sum("amount", filter=~is_demand, default=0),
        )
    )
    by_case = dict(demanding or {})
    for case_id, demanded, given_up in sums:
        by_case[case_id] = max(by_case.get(case_id, 0), demanded, int(given_up))
    return sum(by_case.values())


@transaction.atomic
def add_within_ceiling(
    *,
    type: CeilingEntry.Type,
    intermediary_id: int | None,
    currency: str,
    amounts: Mapping[int, int],
    actor: User,
    today: date,
    listed_in: Referral | None = None,
) -> int:
    """Returns the new total. The account stays locked, so the next person sees this addition."""
    owner: dict[str, Any] = {"intermediary_id": intermediary_id, "currency": currency}
    account, _ = CeilingAccount.objects.select_for_update().get_or_create(**owner)
    shared = {"account": account, "type": type, "day": today, "actor": actor}
    CeilingEntry.objects.bulk_create(
        CeilingEntry(case_id=case_id, amount=amount, listed_in=listed_in, **shared)
        for case_id, amount in amounts.items()
    )
    total = rolling_total(intermediary_id, currency, today)
    controls = active_policy().policy.controls
    ceiling = controls.ceiling(currency)
    if total > ceiling.minor and not (listed_in or is_supervisor(actor)):
        # The total itself may include other properties' money, so it is not shown.
        raise NeedsSupervisor(
            f"{_DOES[type]} {Money(sum(amounts.values()), currency)}, which needs a supervisor. "
            "With what was demanded of this intermediary or given up in the last "
            f"{controls.rolling_days} days, it is above {ceiling}."
        )
    return total


def guard_deductions(lines: Iterable[Line]) -> None:
    """Those that were made due to the property are claims too, with no case to count them on."""
    due: Counter[str] = Counter()
    for line in lines:
        if line.fate == Fate.DUE:
            due[line.currency] += line.minor or 0
    for currency, minor in due.items():
        if minor > active_policy().policy.controls.ceiling(currency).minor:
            amount = Money(minor, currency)
            raise NeedsSupervisor(f"This gives up {amount} that is due to the property.")


def claims_cut(before: Iterable[Case], today: date) -> dict[Account, dict[int, int]]:
    """What these cases have lost since they were loaded: by account, and in it by case."""

    def is_stale(case: Case) -> bool:
        return case.changes_on is not None and case.changes_on <= today

    claims = {
        case.pk: case
        for case in before
        if not case.withdrawn_at and (case.shortfall or case.due_to_property or is_stale(case))
    }
    now = dict(Case.objects.filter(pk__in=claims).values_list("pk", "determination"))
    changed = [case for case in claims.values() if now.get(case.pk) != case.determination_id]
    wanted = [pk for case in changed for pk in (case.determination_id, now.get(case.pk)) if pk]
    decided = Determination.objects.defer("facts_json").in_bulk(wanted)
    cut: dict[Account, dict[int, int]] = defaultdict(dict)
    for case in changed:
        then, after = decided[case.determination_id], decided.get(now.get(case.pk))
        # A claim that has arisen since the last ageing run is a claim too.
        was = decide(then.facts, active_policy().policy, today) if is_stale(case) else then.decision
        if lost := _lost(was, after.decision if after else None, today):
            cut[case.intermediary_id, lost.currency][case.pk] = lost.minor
    return cut


def _lost(before: Decision, after: Decision | None, today: date) -> Money | None:
    """Shrinking counts, or a claim could go by steps. With no `after`, the case has gone."""
    if after and after.claim_deadline and today <= (deadline := before.claim_deadline or date.max):
        # A deadline brought too near for the desk to meet ends the claim as well.
        in_time = after.claim_deadline >= min(deadline, today + timedelta(days=after.service_days))
        after = after if in_time else replace(after, shortfall=None)

    def drop(amount: Callable[[Decision], Money | None]) -> int:
        was, left = amount(before), amount(after) if after else None
        if was is None:
            return 0
        return max(was.minor - (left.minor if left and left.currency == was.currency else 0), 0)

    guests = max(drop(attrgetter("shortfall")), drop(attrgetter("claimable")))
    minor = guests + drop(attrgetter("due_to_property"))
    return Money(minor, before.currency) if minor and before.currency else None
