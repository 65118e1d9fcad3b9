"""The policy's ceiling: one running total per intermediary and currency.

Demands, write-offs and corrections all add to it. Call this last, after locking the cases.
"""

from collections.abc import Mapping
from datetime import date, timedelta
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Max, Q, Sum

from cases.access import is_supervisor
from cases.errors import NotAllowed
from cases.models import CeilingAccount, CeilingEntry
from cases.models.policy import active_policy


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


def add_within_ceiling(
    *,
    type: CeilingEntry.Type,
    intermediary_id: int | None,
    currency: str,
    amounts: Mapping[int, int],
    actor: User,
    today: date,
) -> int:
    """Returns the new total. The account stays locked, so the next person sees this addition."""
    owner: dict[str, Any] = {"intermediary_id": intermediary_id, "currency": currency}
    account, _ = CeilingAccount.objects.select_for_update().get_or_create(**owner)
    CeilingEntry.objects.bulk_create(
        CeilingEntry(
            account=account, case_id=case_id, type=type, amount=amount, day=today, actor=actor
        )
        for case_id, amount in amounts.items()
    )
    total = rolling_total(intermediary_id, currency, today)
    controls = active_policy().policy.controls
    ceiling = controls.ceiling(currency)
    if total > ceiling.minor and not is_supervisor(actor):
        # The total itself may include other properties' money, so it is not shown.
        raise NotAllowed(
            f"This {type} needs a supervisor. With what was demanded of this intermediary or "
            f"given up in the last {controls.rolling_days} days, it is above {ceiling}."
        )
    return total
