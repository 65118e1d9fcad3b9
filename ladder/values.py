"""The values that a fact can hold, besides money, dates, periods and plain text."""

from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from enum import StrEnum
from operator import not_
from typing import Annotated

from pydantic import Field

from ladder.money import Money
from ladder.periods import spell_date

# Keeps a value as it is stored, and so the digest to which an approval of it is bound.
_UNLESS_EMPTY = Field(exclude_if=not_)


class BookingModel(StrEnum):
    PROPERTY_COLLECT = "property-collect"
    AGENCY_COLLECT = "agency-collect"


class CommissionTerm(StrEnum):
    """What becomes of the intermediary's commission when a booking is cancelled."""

    RETAINED = "retained"
    REBATED = "rebated"


class CommissionBase(StrEnum):
    REFUND = "refund"
    BOOKING = "booking"


@dataclass(frozen=True, slots=True)
class CommissionRate:
    per_cent: Decimal
    base: CommissionBase = CommissionBase.REFUND

    def __post_init__(self) -> None:
        if not 0 <= self.per_cent <= 100:
            raise ValueError("a commission rate must lie between 0 and 100 per cent")

    def __str__(self) -> str:
        base = "the refund" if self.base is CommissionBase.REFUND else "the booking's price"
        return f"{self.per_cent.normalize():f}% of {base}"


class Pricing(StrEnum):
    """Whether an intermediary earns commission on the hotel's price, or marks up a net rate."""

    COMMISSION = "commission"
    NET = "net"


class Flag(StrEnum):
    SAFETY = "safety"
    HARDSHIP = "hardship"
    LEGAL = "legal"
    FORBIDDEN_REQUEST = "forbidden-request"

    @property
    def is_urgent(self) -> bool:
        return self is not Flag.FORBIDDEN_REQUEST


@dataclass(frozen=True, slots=True)
class Credit:
    """One piece of evidence that an amount reached the guest or, as a reversal, was taken back.

    `trace` is the payment's own number, with which the guest's bank can find it. A statement's
    lines are separate payments, and `occurrence` tells identical ones apart. `converted` is the
    amount in the case's currency, by a rate that the line or a person gives.
    """

    amount: Money
    reference: str = ""
    credited_on: date | None = None
    on_guests_word: bool = False
    trace: str = ""
    is_reversal: bool = False
    is_line: Annotated[bool, _UNLESS_EMPTY] = field(default=False, compare=False)
    occurrence: Annotated[int, _UNLESS_EMPTY] = 0
    converted: Annotated[Money | None, _UNLESS_EMPTY] = None

    @property
    def worth(self) -> Money:
        return self.converted or self.amount

    @property
    def rate(self) -> str:
        if not (self.converted and self.converted.minor):
            return ""
        rate = (self.amount.amount / self.converted.amount).quantize(Decimal("0.0001")).normalize()
        return f"{rate:f} {self.amount.currency} to the {self.converted.currency}"

    def __str__(self) -> str:
        day = f" on {spell_date(self.credited_on)}" if self.credited_on else ""
        witness = "the guest's word" if self.on_guests_word else self.reference
        worth = f"{self.converted} at {self.rate}" if self.converted else ""
        details = ", ".join(filter(None, (worth, witness, self.trace and f"trace {self.trace}")))
        payment = f"{self.amount}{' reversed' if self.is_reversal else ''}{day}"
        return f"{payment} ({details})" if details else payment


@dataclass(frozen=True, slots=True)
class Demand:
    """The property's record of a demand on the intermediary. `approver` is a person's name."""

    approver: str = ""
    reason: str = ""
    raised_on: date | None = None
    withdrawn: bool = False
    is_exception: bool = False

    @property
    def lacks(self) -> tuple[str, ...]:
        needed = {"a named approver": self.approver, "a reason": self.reason}
        return tuple(name for name, given in needed.items() if not given.strip())

    def __str__(self) -> str:
        if self.withdrawn:
            return "withdrawn"
        if self.lacks:
            return f"raised without {' or '.join(self.lacks)}"
        return f"approved by {self.approver}: {self.reason}"
