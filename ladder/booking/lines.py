"""What one row of a file says, and what a person has chosen about it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from enum import StrEnum
from functools import cached_property
from typing import Any

from ladder import kinds
from ladder.booking.references import key_of, keys_in
from ladder.kinds import Kind
from ladder.money import Money

REFERENCES = (
    kinds.CASE_REFERENCE,
    kinds.AUTHORISATION_REFERENCE,
    kinds.BOOKING_REFERENCE,
    kinds.CONFIRMATION_REFERENCE,
)


class Contents(StrEnum):
    """What a file lists. A case's own file and its corrections take part as lines, too."""

    REGISTER = "register"
    REMITTANCES = "remittances"
    STATEMENT = "statement"
    BOOKINGS = "bookings"
    CASE_FILE = "case-file"
    CORRECTION = "correction"


PAYMENTS = (Contents.REMITTANCES, Contents.STATEMENT)


class Says(StrEnum):
    """What a row says of the payment that its file is about."""

    PAID = "paid"
    NOT_PAID = "not-paid"
    REVERSED = "reversed"
    NOTHING = "nothing"
    # Money the other way: on a statement it is taken off, and at the hotel it may be a return.
    INCOMING = "incoming"
    COMMISSION = "commission"
    NOT_MONEY = "not-money"


class Route(StrEnum):
    """How a file's remittances travel."""

    TRANSFER = "transfer"
    BANK = "bank"  # an account's statement, which holds other business too
    SET_OFF = "set-off"
    CARD = "card"


class RateWay(StrEnum):
    """What to do with a credit and its rate, to get the case's currency."""

    MULTIPLY = "multiply"
    DIVIDE = "divide"


@dataclass(frozen=True, eq=False)
class File:
    """`order` is when it was first received. With no `properties` it may speak of any."""

    order: tuple[float, int]
    layout: str = ""
    route: Route = Route.TRANSFER
    properties: frozenset[int] = frozenset()
    is_reply: bool = False
    rate_way: RateWay | None = None

    def speaks_for(self, property: int | None) -> bool:
        return not self.properties or property in self.properties


@dataclass(frozen=True)
class Choice:
    """A person's word on a line. `shares` are cases, each with its minor units if it is split."""

    shares: tuple[tuple[int, int | None], ...] = ()
    is_same: bool = False
    is_further: bool = False
    is_set_aside: bool = False
    is_due: bool = False


@dataclass(eq=False, kw_only=True)
class Line:
    """`amount`, `day` and `payment_reference` are of a payment: on a register, its remittance.

    `intermediaries` are those that it may name: None where it names nobody, and empty where it
    names a stranger. `case` is where it last stood, which gives people's choices their meaning.
    """

    file: File
    row: int
    contents: Contents
    says: Says = Says.NOTHING
    stated: Mapping[Kind[Any], Any] = field(default_factory=dict)
    text: str = ""
    intermediaries: frozenset[int] | None = None
    property_id: int | None = None
    amount: Money | None = None
    day: date | None = None
    payment_reference: str = ""
    commission: Money | None = None
    rate: Decimal | None = None
    converted: Money | None = None
    has_unknown_word: bool = False
    case_number: int | None = None
    case: int | None = None
    choice: Choice = Choice()

    @property
    def order(self) -> tuple[float, int, int]:
        return *self.file.order, self.row

    @property
    def guest(self) -> str:
        return str(self.stated.get(kinds.GUEST_NAME, ""))

    @cached_property
    def references(self) -> dict[Kind[str], str]:
        return {kind: self.stated[kind] for kind in REFERENCES if key_of(self.stated.get(kind, ""))}

    @cached_property
    def own_keys(self) -> frozenset[str]:
        return frozenset(map(key_of, self.references.values()))

    @cached_property
    def quoted_keys(self) -> frozenset[str]:
        return keys_in(self.text) - self.own_keys if self.text else frozenset()

    @cached_property
    def content(self) -> tuple[object, ...]:
        """Equal for one row that two files list."""
        if self.contents is Contents.CASE_FILE:
            return (self.case,)
        whose = self.intermediaries, self.property_id, self.file.properties, self.file.is_reply
        about = self.own_keys, self.quoted_keys, self.case_number
        refund = self.stated.get(kinds.AUTHORISED), self.stated.get(kinds.AUTHORISED_ON)
        payment = self.says, self.amount, self.day, self.payment_reference
        return (
            self.contents,
            *whose,
            *about,
            *refund,
            *payment,
            self.commission,
            self.rate,
            self.converted,
        )
