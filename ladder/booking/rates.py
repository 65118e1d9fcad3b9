"""Converting by a rate that a line states. No market rate is ever used."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from ladder.booking.lines import RateWay
from ladder.money import Money, decimal_places

NEAR_PER_CENT = Decimal(20)


def convert(amount: Money, rate: Decimal, way: RateWay, currency: str) -> Money:
    major = amount.amount * rate if way is RateWay.MULTIPLY else amount.amount / rate
    minor = major.scaleb(decimal_places(currency)).to_integral_value(ROUND_HALF_UP)
    return Money(int(minor), currency)


@dataclass(frozen=True)
class Trial:
    """One refund's credits with their rates, and the sums that the guest could be due."""

    credits: Sequence[tuple[Money, Decimal]]
    expected: Sequence[Money]

    def miss(self, way: RateWay) -> int:
        currency = self.expected[0].currency
        got = sum(convert(amount, rate, way, currency).minor for amount, rate in self.credits)
        return min(abs(got - each.minor) for each in self.expected)


def which_way(trials: Collection[Trial]) -> RateWay | None:
    """The only way that meets refunds exactly or, failing that, brings them near."""
    exact = [way for way in RateWay if any(trial.miss(way) <= 1 for trial in trials)]
    near = [
        way
        for way in RateWay
        if any(each.miss(way) <= each.expected[0].share(NEAR_PER_CENT).minor for each in trials)
    ]
    ways = exact or near
    return ways[0] if len(ways) == 1 else None
