"""The values that a fact can hold, besides money, dates, periods and plain text."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum

from ladder.money import Money
from ladder.periods import spell_date


class BookingModel(StrEnum):
    PROPERTY_COLLECT = "property-collect"
    AGENCY_COLLECT = "agency-collect"


class CommissionTerm(StrEnum):
    """What becomes of the intermediary's commission when a booking is cancelled."""

    RETAINED = "retained"
    REBATED = "rebated"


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

    `trace` is the payment's own number, with which the guest's bank can find it.
    """

    amount: Money
    reference: str = ""
    credited_on: date | None = None
    on_guests_word: bool = False
    trace: str = ""
    is_reversal: bool = False

    def __str__(self) -> str:
        day = f" on {spell_date(self.credited_on)}" if self.credited_on else ""
        witness = "the guest's word" if self.on_guests_word else self.reference
        details = ", ".join(filter(None, (witness, self.trace and f"trace {self.trace}")))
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
