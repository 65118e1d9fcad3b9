"""Beside the projection, what really happened to the money."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from functools import partial

from django.db.models import Count, QuerySet, Sum

from cases.models import Case
from ladder.demands import DemandStatus
from ladder.facts import Json
from ladder.money import Money
from ladder.states import State
from recovery.models import DemandItem
from recovery.rd1.lines import RECOVERABLE

LAPSING_STEPS = (3, 7, 14)
LAPSING_DAYS = LAPSING_STEPS[-1]

Cases = QuerySet[Case]


def _undemanded(cases: Cases) -> Cases:
    """A silent demand may yet be withdrawn, so it does not count as one."""
    return cases.exclude(demand_status=DemandStatus.TRACKED)


def lapsing(cases: Cases, today: date, days: int = LAPSING_DAYS) -> Cases:
    """Claims whose last day is near, soonest first."""
    soon = _undemanded(cases).filter(
        state__in=[state for state in State if state.may_need_claim],
        claim_deadline__range=(today, today + timedelta(days=days)),
    )
    return soon.select_related("intermediary").order_by("claim_deadline", "pk")


def _lapsed(cases: Cases, today: date) -> Cases:
    lapsed = _undemanded(cases).filter(state__in=RECOVERABLE, claim_deadline__lt=today)
    return lapsed.exclude(pk__in=_standing_items().values("case"))


def _demanded_elsewhere(cases: Cases, today: date) -> Cases:
    on_file = cases.filter(demand_status__in=[DemandStatus.TRACKED, DemandStatus.SILENT])
    return on_file.exclude(pk__in=DemandItem.objects.sent().values("case"))


def _standing_items() -> QuerySet[DemandItem]:
    return DemandItem.objects.sent().exclude(status=DemandItem.Status.WITHDRAWN)


def _with_items(column: str) -> Callable[[Cases, date], Cases]:
    def select(cases: Cases, today: date) -> Cases:
        items = DemandItem.objects.sent().filter(**{f"{column}__gt": 0})
        return cases.filter(demand_items__in=items)

    return select


@dataclass(frozen=True)
class LiveLine:
    key: str
    label: str
    meaning: str
    select: Callable[[Cases, date], Cases]
    amount: str
    depth: int = 0

    shows_claimable = False

    def cases(self, cases: Cases, today: date) -> Cases:
        """Each with its `amount`."""
        return self.select(cases, today).annotate(amount=Sum(self.amount))


def _item_line(key: str, column: str, label: str, meaning: str, depth: int = 0) -> LiveLine:
    return LiveLine(key, label, meaning, _with_items(column), f"demand_items__{column}", depth)


LIVE_LINES = {
    line.key: line
    for line in (
        *(
            LiveLine(
                f"lapsing-{days}",
                f"Lapsing within {days} days",
                "Not yet demanded. Undetermined cases are included."
                if days == min(LAPSING_STEPS)
                else "",
                partial(lapsing, days=days),
                "figure_amount",
            )
            for days in LAPSING_STEPS
        ),
        LiveLine(
            "lapsed",
            "Lapsed unclaimed",
            "Recoverable, and the deadline passed with no demand.",
            _lapsed,
            "shortfall",
        ),
        _item_line("demanded", "amount", "Demanded", "What the letters sent from here asked for."),
        _item_line(
            "recovered",
            "recovered",
            "Recovered",
            "Credited to the guest, or returned to the hotel.",
        ),
        _item_line(
            "returned", "returned", "Returned to the hotel", "The guest is still owed this.", 1
        ),
        _item_line("written-off", "written_off", "Written off", "Demanded, and given up."),
        LiveLine(
            "demanded-elsewhere",
            "On demands raised elsewhere",
            "The shortfall on cases whose file or register shows a demand.",
            _demanded_elsewhere,
            "shortfall",
        ),
    )
}


@dataclass(frozen=True)
class LiveTally:
    line: LiveLine
    cases: int
    amount: Money


def live_figures(cases: Cases, currencies: list[str], today: date) -> dict[str, list[LiveTally]]:
    figures: dict[str, list[LiveTally]] = {currency: [] for currency in currencies}
    for line in LIVE_LINES.values():
        groups = line.select(cases, today).order_by().values_list("currency")
        sums = groups.annotate(Count("pk", distinct=True), Sum(line.amount))
        found = {currency: (count, minor) for currency, count, minor in sums}
        for currency, tallies in figures.items():
            count, minor = found.get(currency, (0, 0))
            tallies.append(LiveTally(line, count, Money(minor, currency)))
    return figures


def live_json(tallies: list[LiveTally]) -> Json:
    return {
        tally.line.key: {"cases": tally.cases, "amount": str(tally.amount.amount)}
        for tally in tallies
    }
