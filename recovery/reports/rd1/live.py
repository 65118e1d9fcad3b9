"""Beside the projection, what really happened to the money."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from functools import partial
from typing import Any

from django.db import models
from django.db.models import Count, Expression, F, Q, QuerySet, Sum, When

from cases.models import Case
from ladder.demands import DemandStatus
from ladder.facts import Json
from ladder.money import Money
from ladder.states import State
from recovery.accounts.balances import per_case, unsettled
from recovery.models import DemandItem
from recovery.reports.rd1.lines import DUE_TO_PROPERTY, RECOVERABLE, Line

LAPSING_STEPS = (3, 7, 14)
LAPSING_DAYS = LAPSING_STEPS[-1]

Cases = QuerySet[Case]
WithAmounts = QuerySet[Any]  # cases, each with the `amount` that it adds to a line

# What a closed demand neither brought in nor gave up can be asked for again, and counts then.
_DEMANDED = models.Case(
    When(status=DemandItem.Status.LIVE, then="amount"),
    default=F("recovered") + F("written_off"),
    output_field=models.BigIntegerField(),
)


def lapsing(cases: Cases, today: date, days: int = LAPSING_DAYS) -> WithAmounts:
    """Claims whose last day is near, soonest first."""
    soon = cases.filter(
        state__in=[state for state in State if state.may_need_claim],
        claim_deadline__range=(today, today + timedelta(days=days)),
        is_watched=False,
    )
    return _undemanded(soon).select_related("intermediary").order_by("claim_deadline", "pk")


def _lapsed(cases: Cases, today: date) -> WithAmounts:
    return _undemanded(cases.filter(state__in=RECOVERABLE, claim_deadline__lt=today))


def _undemanded(cases: Cases) -> WithAmounts:
    """A silent demand may yet be withdrawn, so it does not count as one.

    A demand of ours stays on file once it has closed, but covers no more than it settled.
    """
    sent = DemandItem.objects.sent()
    finished = sent.closed().exclude(status=DemandItem.Status.WITHDRAWN)
    uncovered = cases.exclude(pk__in=sent.live().values("case")).filter(
        ~Q(demand_status=DemandStatus.TRACKED) | Q(pk__in=finished.values("case"))
    )
    left: WithAmounts = unsettled(uncovered).annotate(amount=F("figure_amount") - F("settled"))
    return left


def _demanded_elsewhere(cases: Cases, today: date) -> WithAmounts:
    on_file = cases.filter(demand_status__in=[DemandStatus.TRACKED, DemandStatus.SILENT])
    not_ours = on_file.exclude(pk__in=DemandItem.objects.sent().values("case"))
    return not_ours.annotate(amount=F("shortfall"))


@dataclass(frozen=True)
class LiveLine:
    key: str
    label: str
    meaning: str
    cases: Callable[[Cases, date], WithAmounts]
    depth: int = 0
    sums_demands: bool = False

    shows_claimable = False


def _item_line(
    key: str, label: str, meaning: str, amount: F | Expression, depth: int = 0
) -> LiveLine:
    def select(cases: Cases, today: date) -> WithAmounts:
        items = DemandItem.objects.sent().alias(counted=amount).filter(counted__gt=0)
        return cases.filter(pk__in=items.values("case")).annotate(amount=per_case(items, amount))

    return LiveLine(key, label, meaning, select, depth, sums_demands=True)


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
            )
            for days in LAPSING_STEPS
        ),
        LiveLine(
            "lapsed",
            "Lapsed unclaimed",
            "Recoverable, and the deadline passed with no demand.",
            _lapsed,
        ),
        _item_line(
            "demanded",
            "Demanded",
            "What the letters sent from here asked for, less what was withdrawn.",
            _DEMANDED,
        ),
        _item_line(
            "recovered",
            "Recovered",
            "Credited to the guest, or returned to the hotel.",
            F("recovered"),
        ),
        _item_line(
            "returned", "Returned to the hotel", "The guest is still owed this.", F("returned"), 1
        ),
        _item_line("written-off", "Written off", "Demanded, and given up.", F("written_off")),
        LiveLine(
            "demanded-elsewhere",
            "On demands raised elsewhere",
            "The shortfall on cases whose file or register shows a demand.",
            _demanded_elsewhere,
        ),
    )
}


@dataclass(frozen=True)
class LiveTally:
    line: Line | LiveLine
    cases: int
    amount: Money


def live_figures(cases: Cases, currencies: list[str], today: date) -> dict[str, list[LiveTally]]:
    figures: dict[str, list[LiveTally]] = {currency: [] for currency in currencies}
    for line in LIVE_LINES.values():
        groups = line.cases(cases, today).order_by().values_list("currency")
        sums = groups.annotate(Count("pk"), Sum("amount"))
        found = {currency: (count, minor) for currency, count, minor in sums}
        for currency, tallies in figures.items():
            count, minor = found.get(currency, (0, 0))
            tallies.append(LiveTally(line, count, Money(int(minor), currency)))
    return figures


def due_to_property(cases: Cases) -> list[LiveTally]:
    """Per currency, without adding up the rest of the register."""
    sums = cases.filter(due_to_property__gt=0).order_by("currency").values_list("currency")
    return [
        LiveTally(DUE_TO_PROPERTY, count, Money(int(minor), currency))
        for currency, count, minor in sums.annotate(Count("pk"), Sum("due_to_property"))
    ]


def live_json(tallies: list[LiveTally]) -> Json:
    return {
        tally.line.key: {"cases": tally.cases, "amount": str(tally.amount.amount)}
        for tally in tallies
    }
