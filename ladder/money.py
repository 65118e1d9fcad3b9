"""Exact amounts of one currency."""

import tomllib
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from importlib.resources import files
from typing import Self

# Far above any refund, and low enough that a register's sums fit a 64-bit column.
LARGEST_AMOUNT = Decimal(10) ** 11

_TABLE = tomllib.loads(files("ladder").joinpath("currencies.toml").read_text(encoding="utf-8"))
CURRENCIES_IN_USE = frozenset(" ".join(_TABLE["in_use"].values()).split())
DECIMAL_PLACES = {
    code: int(places)
    for section in _TABLE.values()
    for places, codes in section.items()
    for code in codes.split()
}


def decimal_places(currency: str) -> int:
    if currency not in DECIMAL_PLACES:
        raise ValueError(f"{currency} is not an ISO currency code")
    return DECIMAL_PLACES[currency]


@dataclass(frozen=True, slots=True)
class Money:
    minor: int
    currency: str

    @classmethod
    def of(cls, amount: Decimal | str, currency: str) -> Self:
        """Convert from major units. Raises ValueError rather than round."""
        major = Decimal(amount)
        if not major.is_finite() or abs(major) >= LARGEST_AMOUNT:
            raise ValueError(f"{amount} is not a possible refund amount")
        minor = major.scaleb(decimal_places(currency))
        if minor != minor.to_integral_value():
            raise ValueError(f"{amount} has more decimals than {currency} allows")
        return cls(int(minor), currency)

    @property
    def amount(self) -> Decimal:
        return Decimal(self.minor).scaleb(-decimal_places(self.currency))

    def __add__(self, other: "Money") -> "Money":
        if other.currency != self.currency:
            raise ValueError(f"{self.currency} and {other.currency} cannot be combined")
        return Money(self.minor + other.minor, self.currency)

    def __neg__(self) -> "Money":
        return Money(-self.minor, self.currency)

    def __sub__(self, other: "Money") -> "Money":
        return self + -other

    def share(self, per_cent: Decimal) -> "Money":
        """Rounded half up."""
        minor = (self.minor * per_cent / 100).to_integral_value(ROUND_HALF_UP)
        return Money(int(minor), self.currency)

    def at_least_zero(self) -> "Money":
        return Money(max(self.minor, 0), self.currency)

    def __str__(self) -> str:
        return f"{self.amount:,} {self.currency}"
