"""How much commission a refund bears: as a source states it, or by the agreement's rate."""

from dataclasses import dataclass

from ladder import kinds
from ladder.facts import Facts
from ladder.money import Money
from ladder.values import CommissionBase


@dataclass(frozen=True, slots=True)
class Commission:
    """A worked-out amount has `leeway`, in minor units, for the other side's rounding."""

    amount: Money
    leeway: int = 0
    lacks_its_base: bool = False

    def explains(self, gap: Money, leeway: int = 0) -> bool:
        return abs(gap.minor - self.amount.minor) <= max(self.leeway, leeway)


def commission_by_rate(facts: Facts, refund: Money) -> Commission | None:
    """Where the rate is on the booking's price and that is unknown, the refund stands in."""
    if not (rate := facts.agreed(kinds.COMMISSION_RATE)):
        return None
    if rate.base is CommissionBase.REFUND:
        return Commission(refund.share(rate.per_cent), 1)
    price = facts.agreed(kinds.GUEST_PAID)
    if price and price.currency == refund.currency:
        return Commission(price.share(rate.per_cent), 1)
    return Commission(refund.share(rate.per_cent), 1, lacks_its_base=True)


def known_commission(facts: Facts, refund: Money) -> Money | None:
    """None unless it is certain, and in the refund's currency."""
    if facts.of(kinds.COMMISSION) or facts.unread(kinds.COMMISSION):
        stated = facts.agreed(kinds.COMMISSION)
        return stated if stated and stated.currency == refund.currency else None
    by_rate = commission_by_rate(facts, refund)
    return by_rate.amount if by_rate and not by_rate.lacks_its_base else None
