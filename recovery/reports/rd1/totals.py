"""Summing what the ladder computed, per currency and period. Currencies are never added."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from django.db.models import Count, Q, QuerySet, Sum

from cases.models import Case
from ladder.facts import Json
from ladder.money import Money
from recovery.accounts.balances import Entry
from recovery.reports.rd1.lines import APART, DERIVED, FIGURES, LINES, SCREEN_COSTS, Line

_GROUPED_BY = sorted({column for line in LINES.values() for column in line.where})
_SUMMED = sorted({line.amount for line in LINES.values()} | {"claimable"})


@cache
def _lines_counting(values: tuple[object, ...]) -> list[str]:
    columns = dict(zip(_GROUPED_BY, values, strict=True))
    return [key for key, line in LINES.items() if line.counts(columns)]


@dataclass
class Tally:
    line: Line
    amount: Money
    claimable: Money
    open: Money
    cases: int = 0
    claimable_unknown: int = 0

    def add(self, group: Mapping[str, Any]) -> None:
        self.cases += group["cases"]
        self.amount += Money(group[f"sum_{self.line.amount}"], self.amount.currency)
        self.claimable += Money(group["sum_claimable"], self.amount.currency)
        self.claimable_unknown += group["claimable_unknown"]


@dataclass
class Totals:
    """One currency's figures for one period or, with None, for all periods."""

    currency: str
    period: str | None
    cases: int = 0
    by_line: dict[str, Tally] = field(init=False)

    def __post_init__(self) -> None:
        zero = Money(0, self.currency)
        self.by_line = {key: Tally(line, zero, zero, zero) for key, line in LINES.items()}

    def add(self, group: Mapping[str, Any]) -> None:
        self.cases += group["cases"]
        for key in _lines_counting(tuple(group[column] for column in _GROUPED_BY)):
            self.by_line[key].add(group)

    def of(self, lines: Iterable[Line]) -> list[Tally]:
        return [self.by_line[line.key] for line in lines]

    @property
    def figures(self) -> list[Tally]:
        """Of the by-state lines, only those with cases."""
        return [tally for tally in self.of(FIGURES) if tally.cases or tally.line.depth < 2]

    @property
    def screen_costs(self) -> list[Tally]:
        return self.of(SCREEN_COSTS)

    @property
    def apart(self) -> list[Tally]:
        """Money that is no guest's shortfall."""
        return self.of(APART)

    def to_json(self) -> Json:
        return {
            "currency": self.currency,
            "period": self.period,
            "cases": self.cases,
            "figures": {
                key: {
                    "cases": tally.cases,
                    "amount": str(tally.amount.amount),
                    "claimable": str(tally.claimable.amount),
                    "claimable_unknown": tally.claimable_unknown,
                    "open": str(tally.open.amount) if tally.line.shows_claimable else None,
                }
                for key, tally in self.by_line.items()
            },
        }


def add_up(cases: QuerySet[Case], entries: Iterable[Entry]) -> dict[str, list[Totals]]:
    """Per currency: all periods together, then each. `entries` go by period and figure."""
    groups = (
        cases.exclude(currency="")
        .order_by()
        .annotate(**DERIVED)
        .values("currency", "period", *_GROUPED_BY)
        .annotate(
            cases=Count("*"),
            claimable_unknown=Count("pk", filter=Q(claimable=None)),
            **{f"sum_{column}": Sum(column, default=0) for column in _SUMMED},
        )
    )
    totals: dict[str, dict[str | None, Totals]] = defaultdict(dict)

    def holding(currency: str, period: str) -> Iterator[Totals]:
        for each in (None, period):
            if each not in totals[currency]:
                totals[currency][each] = Totals(currency, each)
            yield totals[currency][each]

    for group in groups:
        for each in holding(group["currency"], group["period"]):
            each.add(group)
    for (currency, period, figure), _, balance in entries:
        for each in holding(currency, period) if currency else ():
            if figure and balance.open:
                each.by_line[figure].open += Money(balance.open, currency)
    return {
        currency: sorted(
            by_period.values(), key=lambda each: (each.period is not None, each.period)
        )
        for currency, by_period in sorted(totals.items())
    }
