"""The sums in a database of forints, which 0.1.0 counted without decimals."""

from django.db.models import Sum

from cases.models import Case, CeilingEntry
from cases.models.imports import Import, Line
from ladder import kinds
from ladder.money import Money
from recovery.models import Demand, DemandItem, Dispute, OtherPayment, Recovery


def sums():
    def forints(rows, column, **only):
        return str(Money(rows.objects.filter(**only).aggregate(sum=Sum(column))["sum"], "HUF"))

    def case(number):
        found = Case.objects.get(reference=f"RC-{number:04}")
        decided = found.current()
        stored = Money(found.shortfall, found.currency), decided.decision.shortfall
        return list(map(str, (decided.facts.agreed(kinds.AUTHORISED), *stored)))

    return {
        "cases": [case(31), case(32), case(33)],
        "demanded": forints(DemandItem, "amount", demand__currency="HUF"),
        "rolling totals": forints(Demand, "rolling_total", currency="HUF"),
        "ceiling": forints(CeilingEntry, "amount", account__currency="HUF"),
        "returned": [forints(DemandItem, "returned"), forints(Recovery, "amount")],
        "accepted": forints(Dispute, "accepted"),
        "paid otherwise": forints(OtherPayment, "amount"),
        "lines": sorted({str(line.amount) for line in Line.objects.all()}),
        "imported": [file.summary["totals"] for file in Import.objects.filter(stage="applied")],
    }
