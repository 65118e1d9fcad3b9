"""What demands have taken off each case's claim.

Money that came back to the hotel, or was written off, is *settled*: nobody will ask for it again.
It never reached the guest, so the ladder goes on showing it as a shortfall.
"""

from collections.abc import Sequence
from typing import Any

from django.db import models
from django.db.models import (
    BigIntegerField,
    Expression,
    F,
    Max,
    OuterRef,
    QuerySet,
    Subquery,
    Sum,
    When,
)
from django.db.models.expressions import Combinable
from django.db.models.functions import Coalesce, Greatest, NullIf

from cases.models import Case
from recovery.models import DemandItem

SETTLED = F("returned") + F("written_off")
CONFIRMED = F("recovered") - F("returned")  # credits to the guest taken as a demand's recovery


def per_case(items: QuerySet[DemandItem], amount: Combinable) -> Expression:
    """For a query on cases: the sum over each one's items."""
    own = items.filter(case=OuterRef("pk")).values("case")
    total = own.annotate(total=Sum(amount, output_field=BigIntegerField())).values("total")
    # Most cases have none, and asking that first spares the database a sum for each.
    if_any = When(pk__in=items.values("case"), then=Subquery(total))
    return Coalesce(models.Case(if_any), 0, output_field=BigIntegerField())


def with_settled(cases: QuerySet[Case]) -> QuerySet[Any]:
    return cases.alias(settled=per_case(DemandItem.objects.all(), SETTLED))


def unsettled(cases: QuerySet[Case]) -> QuerySet[Any]:
    """Leaves out those whose whole claim is settled. With no claim, it goes by the screen."""
    claim = Coalesce(NullIf("claimable", 0), "figure_amount")
    return with_settled(cases).filter(settled__lt=Greatest(claim, 1))


def already_settled(case_ids: Sequence[int]) -> dict[int, int]:
    items = DemandItem.objects.filter(case__in=case_ids).values_list("case")
    return {case_id: int(settled) for case_id, settled in items.annotate(settled=Sum(SETTLED))}


def credits_counted(case_ids: Sequence[int]) -> dict[int, int]:
    """How much the guest must have been credited for the standing recoveries to be true."""
    items = DemandItem.objects.filter(case__in=case_ids, recovered__gt=F("returned"))
    return dict(items.values_list("case").annotate(total=Max(F("credited_before") + CONFIRMED)))
