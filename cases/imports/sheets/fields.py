"""What a column can mean, in each sort of file."""

from dataclasses import dataclass
from enum import Enum, auto

from cases.models.imports import Contents


class Holds(Enum):
    TEXT = auto()
    NAME = auto()
    REFERENCE = auto()
    CURRENCY = auto()
    MONEY = auto()
    PER_CENT = auto()
    NUMBER = auto()
    DATE = auto()
    YES_OR_NO = auto()
    WORD = auto()


@dataclass(frozen=True)
class Field:
    label: str
    holds: Holds


# One that has the name of a kind of fact states that fact.
FIELDS = {
    "case_number": Field("Case number", Holds.REFERENCE),
    "case_reference": Field("Case reference", Holds.REFERENCE),
    "authorisation_reference": Field("Authorisation reference", Holds.REFERENCE),
    "booking_reference": Field("Booking reference", Holds.REFERENCE),
    "confirmation_reference": Field("Hotel's confirmation number", Holds.REFERENCE),
    "guest_name": Field("Guest", Holds.NAME),
    "property_name": Field("Property", Holds.NAME),
    "property_code": Field("Property code", Holds.TEXT),
    "intermediary_name": Field("Intermediary", Holds.NAME),
    "intermediary_code": Field("Intermediary code", Holds.TEXT),
    "payee": Field("Payee, as the bank writes it", Holds.NAME),
    "agreement_reference": Field("Agreement reference", Holds.TEXT),
    "booking_model": Field("Booking model", Holds.WORD),
    "type": Field("Type of row", Holds.WORD),
    "status": Field("Status of the refund", Holds.WORD),
    "currency": Field("Currency", Holds.CURRENCY),
    "guest_paid": Field("Amount the guest paid", Holds.MONEY),
    "kept": Field("Amount kept after cancelling", Holds.MONEY),
    "authorised": Field("Amount authorised", Holds.MONEY),
    "commission": Field("Commission amount", Holds.MONEY),
    "commission_rate": Field("Commission rate", Holds.PER_CENT),
    "booked_on": Field("Date booked", Holds.DATE),
    "authorised_on": Field("Date authorised", Holds.DATE),
    "money_left": Field("Remittance status", Holds.WORD),
    "remitted": Field("Amount remitted", Holds.MONEY),
    "remitted_on": Field("Date remitted", Holds.DATE),
    "settlement_reference": Field("Settlement reference", Holds.REFERENCE),
    "commission_returned": Field("Commission given back", Holds.MONEY),
    "before_commission": Field("Amount before commission", Holds.MONEY),
    "debit": Field("Debit amount", Holds.MONEY),
    "credit": Field("Credit amount", Holds.MONEY),
    "direction": Field("Debit or credit", Holds.WORD),
    "intake_on": Field("Date entered on the register", Holds.DATE),
    "period": Field("Period", Holds.TEXT),
    "demand_flagged": Field("Demand raised", Holds.YES_OR_NO),
    "credited": Field("Amount credited", Holds.MONEY),
    "credited_on": Field("Date credited", Holds.DATE),
    "trace": Field("Trace number", Holds.REFERENCE),
    "outcome": Field("Payment status", Holds.WORD),
    "method": Field("Paid by", Holds.WORD),
    "rate": Field("Exchange rate", Holds.NUMBER),
    "converted": Field("Amount in the refund's currency", Holds.MONEY),
    "not_paid": Field("Not paid yet", Holds.WORD),
    "comment": Field("Comment", Holds.TEXT),
}

REFERENCES = (
    *("authorisation_reference", "booking_reference", "confirmation_reference"),
    *("case_reference", "case_number"),
)
_WHICH_REFUND = (*REFERENCES[:3], "guest_name")
_REMITTANCE = ("remitted", "remitted_on", "settlement_reference", "money_left")

# The columns of each template, and then what else a file of that sort may have.
TEMPLATES = {
    Contents.REGISTER: (
        *("case_reference", *_WHICH_REFUND, "property_name", "property_code"),
        *("intermediary_name", "intermediary_code", "agreement_reference", "booking_model"),
        *("currency", "guest_paid", "authorised", "commission", "commission_rate"),
        *("booked_on", "authorised_on", *_REMITTANCE, "intake_on", "period", "demand_flagged"),
    ),
    Contents.REMITTANCES: (*_WHICH_REFUND, "intermediary_name", "currency", *_REMITTANCE),
    Contents.STATEMENT: (*_WHICH_REFUND, "currency", "credited", "credited_on", "trace", "outcome"),
}
FIELDS_OF = {
    Contents.REGISTER: (*TEMPLATES[Contents.REGISTER], "kept", "type", "status"),
    Contents.REMITTANCES: (
        *TEMPLATES[Contents.REMITTANCES],
        *("payee", "property_name", "type", "direction", "debit", "credit"),
        *("commission_returned", "before_commission"),
    ),
    Contents.STATEMENT: (
        *TEMPLATES[Contents.STATEMENT],
        *("intermediary_name", "type", "method", "direction", "debit", "rate", "converted"),
    ),
    Contents.BOOKINGS: (
        *("booking_reference", "confirmation_reference", "guest_name", "intermediary_name"),
        *("booking_model", "currency", "guest_paid", "booked_on"),
    ),
}


@dataclass(frozen=True)
class Main:
    """The fields that tell of the payment that a row is about."""

    amount: str
    day: str
    reference: str
    status: str


MAIN = {
    Contents.REGISTER: Main("authorised", "remitted_on", "settlement_reference", "money_left"),
    Contents.REMITTANCES: Main("remitted", "remitted_on", "settlement_reference", "money_left"),
    Contents.STATEMENT: Main("credited", "credited_on", "trace", "outcome"),
    Contents.BOOKINGS: Main("guest_paid", "", "", ""),
}


def template_header(contents: Contents) -> list[str]:
    return [FIELDS[name].label for name in TEMPLATES[contents]]
