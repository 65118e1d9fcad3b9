"""A table's rows as values, and the rows that cannot or should not be read."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from hashlib import sha256

from cases.imports.models import Refusal, Says
from ladder.money import Money
from ladder.values import BookingModel


@dataclass(slots=True)
class Record:
    """One row. Whatever it does not state is unknown."""

    row: int
    case_number: str = ""
    case_reference: str = ""
    authorisation_reference: str = ""
    booking_reference: str = ""
    guest_name: str = ""
    property_name: str = ""
    property_code: str = ""
    intermediary_name: str = ""
    intermediary_code: str = ""
    agreement_reference: str = ""
    booking_model: BookingModel | None = None
    guest_paid: Money | None = None
    kept: Money | None = None
    authorised: Money | None = None
    commission: Money | None = None
    commission_rate: Decimal | None = None
    booked_on: date | None = None
    authorised_on: date | None = None
    money_left: bool | None = None
    remitted: Money | None = None
    remitted_on: date | None = None
    settlement_reference: str = ""
    intake_on: date | None = None
    intake_lag: int | None = None
    period: str = ""
    demand_flagged: bool | None = None
    credited: Money | None = None
    credited_on: date | None = None
    trace: str = ""
    outcome: Says | None = None
    not_paid: bool | None = None
    comment: str = ""

    @property
    def reference(self) -> str:
        """The reference that best says which refund this is."""
        return self.authorisation_reference or self.booking_reference or self.case_reference

    @property
    def amount(self) -> Money | None:
        return self.authorised or self.credited or self.remitted

    def refusal(self, cause: str, column: str = "") -> Refusal:
        reference = self.booking_reference or self.reference
        return Refusal(row=self.row, column=column, cause=cause, reference=reference)


@dataclass
class Records:
    """`left_out` counts, by reason, the rows that are sound but are not refunds."""

    accepted: list[Record] = field(default_factory=list)
    refusals: list[Refusal] = field(default_factory=list)
    left_out: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)


def fingerprint(*values: object) -> str:
    """Stored, so it must come out the same in every release: plain text goes in, never a repr."""
    return sha256("\x1f".join(map(str, values)).encode()).hexdigest()[:32]


class LeftOut(Exception):
    """Its text follows a count of rows: "with no amount"."""


class BadRow(Exception):
    def __init__(self, field: str, cause: str) -> None:
        super().__init__(cause)
        self.field = field
